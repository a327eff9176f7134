# frozen_string_literal: true

require 'io/wait'
require 'socket'
require 'timeout'
require 'blindspot_destination'

module Blindspot
  # RFC 5424 or 3164, a message on each line, over TCP, TLS or UDP.
  class ToSyslog < Destination
    kind 'syslog'

    MAX_DATAGRAM_BYTES = 60_000
    CLOSING_SECONDS = 2
    FACILITIES = %w[kern user mail daemon auth syslog lpr news uucp cron authpriv ftp ntp security console solaris-cron
                    local0 local1 local2 local3 local4 local5 local6 local7].freeze
    SEVERITIES = %w[emerg alert crit err warning notice info debug].freeze
    SPELLINGS = { 'emergency' => 'emerg', 'critical' => 'crit', 'error' => 'err', 'warn' => 'warning',
                  'informational' => 'info', 'trace' => 'debug' }.freeze

    def initialize(*)
      super
      @varies = true # the severity follows the level
    end

    private

    def address(way, record)
      given = filled(way, record)
      priority = (8 * code(FACILITIES, given['facility'], 1)) + code(SEVERITIES, given['severity'] || record.level, 6)
      JSON.generate({ **defaults(way.stored), **given, 'priority' => priority })
    end

    def defaults(fields)
      own = { 'host' => fields['hostname'], 'msgId' => fields['log_source'] }
      unless (pod = fields['kubernetes'])
        return own.merge('appName' => fields.dig('systemd', 'u', 'SYSLOG_IDENTIFIER'),
                         'procId' => fields.dig('systemd', 't', 'PID'))
      end
      name = pod.values_at('namespace_name', 'pod_name', 'container_name').join('_')
      own.merge('appName' => rfc5424? ? name : name.delete('^a-zA-Z0-9'), 'procId' => pod['pod_id'])
    end

    def code(names, word, default)
      word = word.to_s.downcase
      word.match?(/\A\d+\z/) && word.to_i < names.size ? word.to_i : names.index(SPELLINGS[word] || word) || default
    end

    def rfc5424?
      @settings['rfc'] == 'RFC5424'
    end

    def udp?
      @server.url.scheme == 'udp'
    end

    def group(lines)
      [udp? ? lines.flat_map { |line| split(line, MAX_DATAGRAM_BYTES) } : lines.dup]
    end

    def message(line)
      address, stamp, record = parts(line)
      time = Time.at(0, stamp, :nanosecond).utc
      name, process, id = address.values_at('appName', 'procId', 'msgId').map { |word| word.to_s.gsub(/[^!-~]/, '_') }
      header = if rfc5424?
                 words = [name[0, 48], process[0, 128], id[0, 32]].map { |word| word.empty? ? '-' : word }
                 "1 #{time.strftime('%FT%T.%6NZ')} #{address['host']} #{words.join(' ')} -"
               else
                 "#{time.strftime('%b %e %T')} #{address['host']} #{name[0, 32]}#{"[#{process}]" unless process.empty?}:"
               end
      "<#{address['priority']}>#{header} #{payload(record).gsub("\n", '#012')}\n" # as rsyslog writes a newline
    end

    def payload(record)
      text = Fields.text((@settings['payload'] && Fields.dig(record, @settings['payload'])) || record)
      pod = record.fetch('kubernetes', {}).slice('namespace_name', 'container_name', 'pod_name')
      @settings['enriches'] && pod.any? ? [*pod, ['message', text]].map { |pair| pair.join('=') }.join(', ') : text
    end

    def reach
      send_lines([]) unless udp?
    end

    def send_lines(lines)
      messages = lines.map { |line| message(line) }
      Timeout.timeout(@server.timeout) { udp? ? send_datagrams(messages) : send_stream(messages.join) }
    end

    def send_datagrams(messages)
      Addrinfo.udp(@server.url.hostname, @server.url.port).connect do |socket|
        messages.each { |text| socket.send(text.chomp, 0) }
      end
    end

    # Syslog confirms nothing, but a receiver closes its side in good order only once it has read all of ours.
    def send_stream(text)
      Socket.tcp(@server.url.hostname, @server.url.port) do |socket|
        stream = @server.url.scheme == 'tls' ? secure(socket) : socket
        stream.write(text)
        stream.equal?(socket) ? socket.close_write : stream.close
        socket.readpartial(4096) while socket.wait_readable(CLOSING_SECONDS)
      rescue EOFError
        nil
      end
    end

    def secure(socket)
      stream = OpenSSL::SSL::SSLSocket.new(socket, @server.tls.configure(OpenSSL::SSL::SSLContext.new))
      stream.hostname = @server.url.hostname
      stream.connect
    end
  end
end
