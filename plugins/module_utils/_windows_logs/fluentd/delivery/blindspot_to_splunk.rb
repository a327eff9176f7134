# frozen_string_literal: true

require 'blindspot_destination'

module Blindspot
  # Splunk's HTTP Event Collector.
  class ToSplunk < Destination
    kind 'splunk'

    PATH = '/services/collector/event'
    ACK_PATH = '/services/collector/ack'
    MAX_REQUEST_BYTES = 512 * 1024 # older versions refuse over a million bytes
    EVENT_FAULTS = [6, 12, 13, 15].freeze # Splunk's other codes are about the token, the index or the channel
    WRONG_INDEX = 7
    ACK_SECONDS = 120

    def initialize(*)
      super
      # A token with indexer acknowledgement takes nothing without a channel, and any other ignores it.
      @headers = { **JSON_BODY, 'X-Splunk-Request-Channel' => SecureRandom.uuid }
    end

    def partition(address)
      JSON.parse(address)['index'].to_s
    end

    # With one index in a request, a wrong index means that none of its events was kept.
    def company(partition)
      partition
    end

    private

    def address(way, record)
      pod = way.stored['kubernetes']&.values_at('namespace_name', 'pod_name', 'container_name')
      source = pod&.join('_') || way.stored.dig('systemd', 'u', 'SYSLOG_IDENTIFIER')
      JSON.generate({ 'host' => way.stored['hostname'], 'source' => source, **filled(way, record) }.compact)
    end

    def body(lines)
      addresses = Hash.new { |known, text| known[text] = JSON.parse(text) }
      whole = @settings['payload'].nil? && @settings['indexed'].empty?
      lines.each_with_object(''.b) do |line, body|
        address, stamp, json = line.split("\t")
        time = (stamp.to_i / 1_000_000) / 1000.0
        next body << %(#{address.chop},"time":#{time},"sourcetype":"_json","fields":{},"event":#{json.chop}}) if
          whole && !@templates.key?('sourcetype')

        body << Fields.text(event(addresses[address], time, Fields.parse(json))).b
      end
    end

    def event(address, time, record)
      fields = @settings['indexed'].filter_map do |path|
        value = Fields.dig(record, path)
        [path.join('_').tr('./', '__'), Fields.text(value)] unless value.nil?
      end
      payload = @settings['payload'] && Fields.dig(record, @settings['payload'])
      type = if payload.nil?
               '_json'
             else
               address['sourcetype'] || (payload.is_a?(Hash) ? '_json' : 'generic_single_line')
             end
      record = payload.nil? ? Fields.without(record, @settings['indexed']) : Fields.only(record, [@settings['payload']])
      { **address, 'time' => time, 'sourcetype' => type, 'fields' => fields.to_h, 'event' => record.merge(fields.to_h) }
    end

    def transmit(body, lines)
      response = @server.request('POST', PATH, body, @headers)
      answer = answer_of(response)
      return acknowledged(answer['ackId']) if response.code.start_with?('2') && answer['ackId']
      return Verdict.of_status(response) unless response.code == '400' && answer['code']
      return event_fault(response, answer['invalid-event-number'], lines.size) if EVENT_FAULTS.include?(answer['code'])

      Verdict.of_status(response, answer['code'] == WRONG_INDEX ? :later : :broken)
    end

    # Splunk keeps the events before the one that it names, and does not read those after it.
    def event_fault(response, number, count)
      verdict = Verdict.of_status(response)
      return verdict unless number.is_a?(Integer) && number.between?(0, count - 1)

      [*[Verdict::STORED] * number, Verdict.new(:suspect, verdict.reason, named: true),
       *[Verdict::AGAIN] * (count - number - 1)]
    end

    def acknowledged(id)
      began = Blindspot.clock
      until (waited = Blindspot.clock - began) > ACK_SECONDS
        sleep waited.clamp(0.05, 2)
        response = @server.request('POST', ACK_PATH, JSON.generate(acks: [id]), @headers)
        # Where nobody can be asked, as behind a proxy that passes only events on, the first answer has to do.
        return Verdict::STORED if %w[400 404 405].include?(response.code)
        next unless response.code == '200'

        acks = answer_of(response)['acks']
        return Verdict::STORED if acks.nil? || acks[id.to_s]
      end
      Verdict.new(:broken, "no indexer has acknowledged the events within #{ACK_SECONDS} s")
    end
  end
end
