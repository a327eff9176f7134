# frozen_string_literal: true

require 'blindspot_destination'

module Blindspot
  # Splunk's HTTP Event Collector.
  class ToSplunk < Destination
    kind 'splunk'

    PATH = '/services/collector/event'
    MAX_REQUEST_BYTES = 512 * 1024 # older versions refuse over a million bytes

    private

    def address(way, record)
      pod = way.stored['kubernetes']&.values_at('namespace_name', 'pod_name', 'container_name')
      source = pod&.join('_') || way.stored.dig('systemd', 'u', 'SYSLOG_IDENTIFIER')
      JSON.generate({ 'host' => way.stored['hostname'], 'source' => source, **filled(way, record) }.compact)
    end

    def send_lines(lines)
      check(@server.request('POST', PATH, lines.map { |line| JSON.generate(event(*parts(line))) }.join, JSON_BODY))
    end

    def event(address, stamp, record)
      fields = @settings['indexed'].filter_map do |path|
        value = Fields.dig(record, path)
        [path.join('_').tr('./', '__'), Fields.text(value)] unless value.nil?
      end
      payload = @settings['payload'] && Fields.dig(record, @settings['payload'])
      type = payload.nil? ? '_json' : address['sourcetype'] || (payload.is_a?(Hash) ? '_json' : 'generic_single_line')
      record = payload.nil? ? Fields.without(record, @settings['indexed']) : Fields.only(record, [@settings['payload']])
      { **address, 'time' => (stamp / 1_000_000) / 1000.0, 'sourcetype' => type, 'fields' => fields.to_h,
        'event' => record.merge(fields.to_h) }
    end
  end
end
