# frozen_string_literal: true

require 'blindspot_cri_format'
require 'blindspot_node_format'

module Blindspot
  # Users' files: one entry a line.
  class PlainFormat < Format
    BYTE_ORDER_MARK = "\uFEFF".b

    def read(lines, path, _offset)
      identifier = File.basename(Format.family(path), '.*')
      lines.map do |line|
        text = line.chomp.force_encoding(Encoding::BINARY)
        text.delete_prefix!(BYTE_ORDER_MARK)
        { 'message' => text, 'path' => path, 'identifier' => identifier }
      end
    end
  end

  # What Docker's fluentd log driver sends.
  class DockerFormat < Format
    # The kubelet's name for a container: k8s_CONTAINER_POD_NAMESPACE_UID_RESTARTS.
    NAME = /\Ak8s_([\w-]+?)_([a-z0-9.-]+)_([a-z0-9-]+)_([a-z0-9-]+)_(\d+)/

    def convert(time, record)
      container, stream, name = record.values_at('container_id', 'source', 'container_name').map do |value|
        Blindspot.utf8(value.to_s).delete_prefix('/')
      end
      last = record['partial_message'].to_s != 'true' || record['partial_last'].to_s == 'true'
      entries = []
      join_piece("#{container} #{stream}", record['log'].to_s.b, last, entries) do |text|
        match = NAME.match(name)
        pod = match && %w[container name namespace uid restarts].zip(match.captures).to_h
        { 'message' => text, 'time' => time, 'container_id' => container, 'identifier' => name, 'pod' => pod,
          'stream' => stream }
      end
      entries
    end
  end

  # What windows_eventlog2 emits.
  class EventLogFormat < Format
    LEVELS = { '1' => 'critical', '2' => 'error', '3' => 'warn', '5' => 'debug' }.freeze
    # In UTC. What follows the point is a count of nanoseconds, without leading zeros.
    CREATED = %r{\A(\d{4})/(\d\d)/(\d\d) (\d\d):(\d\d):(\d\d)\.(\d{1,9})\z}

    def convert(time, event)
      field = ->(name) { Blindspot.utf8(event[name].to_s) }
      *second, fraction = CREATED.match(field['TimeCreated'])&.captures&.map(&:to_i)
      text = text_of(field['Description'], Array(event['EventData']).map { |value| Blindspot.utf8(value.to_s) })
      time = Time.utc(*second).to_i * NANOSECONDS + fraction if fraction
      entry = { 'message' => text.b.gsub("\r\n", "\n"), 'time' => time,
                'level' => LEVELS.fetch(field['Level'], 'info'), 'pid' => field['ProcessID'],
                'identifier' => field['ProviderName'], 'channel' => field['Channel'], 'event_id' => field['EventID'] }
      [identify(entry, time, field['Channel'], field['EventRecordID'].to_i, text)].tap { give_ids }
    end

    private

    # Without its provider's message resource, an event's description is empty, or Windows' own error in the system's
    # language. So the sign is that it quotes none of the event's data.
    def text_of(description, data)
      data = data.reject { |value| value.strip.empty? }
      words = description.scan(/[[:alnum:]]+/)
      quoted = data.any? { |value| description.include?(value.strip) && (value.scan(/[[:alnum:]]+/) - words).empty? }
      quoted ? description : [description.strip, *data].reject(&:empty?).join("\n")
    end
  end
end
