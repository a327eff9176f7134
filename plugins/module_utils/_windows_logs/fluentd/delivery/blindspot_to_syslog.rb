# frozen_string_literal: true

require 'io/wait'
require 'socket'
require 'timeout'
require 'blindspot_destination'
require 'blindspot_splitting'

module Blindspot
  # RFC 5424 or 3164, a message on each line, over TCP, TLS or UDP.
  class ToSyslog < Destination
    kind 'syslog'

    MAX_DATAGRAM_BYTES = 60_000
    MAX_REQUEST_BYTES = 4 * 1024 * 1024
    GRACE_SECONDS = 0.3
    ESCAPES = { "\n" => '#012', "\r" => '#015', "\0" => '#000' }.freeze # as rsyslog writes them
    ENRICHMENT = %w[namespace_name container_name pod_name].freeze
    FACILITIES = %w[kern user mail daemon auth syslog lpr news uucp cron authpriv ftp ntp security console solaris-cron
                    local0 local1 local2 local3 local4 local5 local6 local7].freeze
    SEVERITIES = %w[emerg alert crit err warning notice info debug].freeze
    SPELLINGS = { 'emergency' => 'emerg', 'critical' => 'crit', 'error' => 'err', 'warn' => 'warning',
                  'informational' => 'info', 'trace' => 'debug' }.freeze

    def initialize(*)
      super
      @by_level = true # the severity follows it
    end

    def prepare(lines, &)
      udp? ? lines.flat_map { |line| Splitting.split(line, MAX_DATAGRAM_BYTES, &) } : lines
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

    def body(lines)
      headers = Hash.new { |known, address| known[address] = header(JSON.parse(address)) }
      second = clock = nil
      lines.map do |line|
        address, stamp, json = line.split("\t")
        now, fraction = stamp.to_i.divmod(NANOSECONDS)
        clock = Time.at(second = now).utc.strftime(rfc5424? ? '%FT%T' : '%b %e %T') unless now == second
        before, after = headers[address]
        "#{before}#{clock}#{format('.%06dZ', fraction / 1000) if rfc5424?}#{after}#{payload(json)}"
      end
    end

    # What stands before the time, and what after it.
    def header(address)
      name, process, id = address.values_at('appName', 'procId', 'msgId').map { |word| word.to_s.gsub(/[^!-~]/, '_') }
      start = "<#{address['priority']}>"
      return [start, " #{address['host']} #{name[0, 32]}#{"[#{process}]" unless process.empty?}: "] unless rfc5424?

      words = [name[0, 48], process[0, 128], id[0, 32]].map { |word| word.empty? ? '-' : word }
      ["#{start}1 ", " #{address['host']} #{words.join(' ')} - "]
    end

    # With its line end. A receiver may take any of the escaped characters for the end of the message.
    def payload(json)
      return json unless @settings['payload'] || @settings['enriches']

      record = Fields.parse(json)
      text = Fields.text((@settings['payload'] && Fields.dig(record, @settings['payload'])) || record)
      pod = record.fetch('kubernetes', {}).slice(*ENRICHMENT)
      text = [*pod, ['message', text]].map { |pair| pair.join('=') }.join(', ') if @settings['enriches'] && pod.any?
      text.b.gsub(/[\n\r\0]/, ESCAPES) << "\n"
    end

    def reach
      udp? ? Verdict::STORED : transmit([], [])
    end

    def transmit(messages, _lines)
      Timeout.timeout(@server.timeout, Timeout::Error, "the receiver has not read the messages in #{@server.timeout} s") do
        udp? ? send_datagrams(messages) : send_stream(messages.join)
      end
      Verdict::STORED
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
        expect_open(stream)
        stream.equal?(socket) ? socket.close_write : stream.close
        nil while socket.read(4096)
        error = socket.getsockopt(:SOCKET, :ERROR).int
        raise SystemCallError.new('after the receiver had closed', error) unless error.zero?
      end
    end

    # A balancer without a server behind it accepts a connection, and closes it soon after.
    def expect_open(stream)
      deadline = Blindspot.clock + GRACE_SECONDS
      while (left = deadline - Blindspot.clock).positive? && stream.to_io.wait_readable(left)
        raise 'the receiver has closed the connection before we did' unless stream.read_nonblock(4096, exception: false)
      end
    end

    def secure(socket)
      stream = OpenSSL::SSL::SSLSocket.new(socket, @server.tls.configure(OpenSSL::SSL::SSLContext.new))
      stream.hostname = @server.url.hostname
      stream.connect
    end
  end
end
