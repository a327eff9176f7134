# frozen_string_literal: true

require 'socket'
require 'timeout'
require 'blindspot_gate'
require 'blindspot_identity'

module Blindspot
  # The status as Prometheus reads it.
  class Metrics
    CLIENT_SECONDS = 2
    MAX_REQUEST_BYTES = 8192
    SET_ASIDE = %i[rejected overwritten resent].freeze # a counter must not fall when they leave the file
    # By name: the help text, and the value from an output's status and the node's.
    BY_OUTPUT = {
      'received_total' => ['Records that were meant for the output.', ->(own, _) { own[:received] + own[:resent] }],
      'dropped_total' => ['Records that a filter has dropped.', ->(own, _) { own[:dropped] }],
      'waiting_records' => ['Records that wait for the output.', ->(own, _) { own[:waiting] }],
      'refused_streams' => ['Streams that the store keeps refusing.', ->(own, _) { own[:refused_streams] }],
      'delivered_total' => ['Records that the output has confirmed.', ->(own, _) { own[:delivered] }],
      'failing' => ['Whether the store takes no records.', ->(own, _) { own[:failing] ? 1 : 0 }],
      'buffer_bytes' => ['What waits for the output.', ->(own, _) { own[:buffered_bytes] }],
      'buffer_limit_bytes' => ["The size of the output's buffer.", ->(own, _) { own[:buffer_limit_bytes] }],
      'rejected_total' => ['Records that were set aside.', ->(own, _) { own.values_at(*SET_ASIDE).sum }],
      'lost_total' => ['Records that will not arrive: unread, dropped or set aside.',
                       ->(own, node) { own[:lost] + own[:rejected] + own[:resent] + node[:lost] }]
    }.freeze

    def initialize(outlets, gate = nil)
      @outlets = outlets
      @gate = gate
    end

    def text
      node = HEALTH.to_h
      outputs = @outlets.to_h { |outlet| [%({output="#{outlet.name}"}), outlet.status] }
      families = BY_OUTPUT.map do |name, (help, value)|
        family(name, help, outputs.transform_values { |own| value.call(own, node) })
      end
      families << family('paused', 'Whether reading is paused.', '' => PAUSES.lasting.any? ? 1 : 0)
      families << family('unreadable_files', 'Files that cannot be read.', '' => UNREADABLE.lasting.uniq.size)
      families << family('credential_expiry_timestamp_seconds', 'When a certificate expires.', expiries)
      families << family('token_state', "The state of the node's token.", token_states(node[:token]))
      families.join
    end

    # One request on each connection, of a few seconds at most, so that no client can hold up the next.
    def answer(client)
      Timeout.timeout(CLIENT_SECONDS) do
        stream = @gate ? @gate.enter(client) : client
        status, body = response(stream.gets("\r\n\r\n", MAX_REQUEST_BYTES).to_s)
        stream.write("HTTP/1.1 #{status}\r\nContent-Type: text/plain; version=0.0.4\r\n" \
                     "Content-Length: #{body.bytesize}\r\nConnection: close\r\n\r\n#{body}")
        stream.close
      end
    rescue Timeout::Error, SystemCallError, IOError, OpenSSL::SSL::SSLError
      nil
    ensure
      client.close
    end

    private

    def response(request)
      return ["401 Unauthorized\r\nWWW-Authenticate: Basic", ''] if @gate && !@gate.admits?(request)

      request.match?(%r{\AGET /metrics[ ?]}) ? ['200 OK', text] : ['404 Not Found', '']
    end

    def token_states(token)
      (token ? Identity::STATES : []).to_h { |state| [%({state="#{state}"}), token[:state] == state ? 1 : 0] }
    end

    def expiries
      @outlets.flat_map do |outlet|
        outlet.destination.server.tls.expiries.map { |credential, time| [%({output="#{outlet.name}",credential="#{credential}"}), time.to_i] }
      end
    end

    def family(name, help, samples)
      name = "blindspot_logs_#{name}"
      "# HELP #{name} #{help}\n# TYPE #{name} #{name.end_with?('_total') ? 'counter' : 'gauge'}\n" +
        samples.map { |labels, value| "#{name}#{labels} #{value}\n" }.join
    end
  end
end
