# frozen_string_literal: true

require 'cgi'
require 'blindspot_format'

module Blindspot
  # What windows_eventlog2 emits: an event's XML, which alone has the names of its data, and its description.
  # Windows writes that XML itself, always in one form, and escapes each `<` in a value.
  class EventLogFormat < Format
    LEVELS = { '1' => 'critical', '2' => 'error', '3' => 'warn', '5' => 'debug' }.freeze
    OUTCOMES = { 1 << 52 => 'failure', 1 << 53 => 'success' }.freeze # bits of its keywords
    LEAF = %r{<([\w:.-]++)([^<>]*?)(?:/>|>([^<]*+)</\1>)}
    ATTRIBUTE = /(\w++)=(?:'([^']*+)'|"([^"]*+)")/

    def convert(time, event)
      system, _, data = Blindspot.utf8(event['message'].to_s).partition('</System>')
      field = system_fields(system)
      named = named_data(data)
      text = text_of(Blindspot.utf8(event['Description'].to_s), named.values)
      time = created(field['TimeCreated.SystemTime']) || time
      entry = { 'message' => text.b.gsub("\r\n", "\n"), 'time' => time, 'level' => LEVELS.fetch(field['Level'], 'info'),
                'pid' => field['Execution.ProcessID'], 'identifier' => field['Provider.Name'],
                'channel' => field['Channel'], 'event_id' => field['EventID'], 'fields' => own_fields(field, named) }
      [identify(entry, time, field['Channel'], field['EventRecordID'].to_i, text)].tap { give_ids }
    end

    private

    def created(text)
      RFC3339.match(text)&.then { |match| time_of(*match.captures) }
    end

    # Each with its name, its attributes and its text.
    def leaves(xml)
      xml.scan(LEAF).map do |name, attributes, text|
        pairs = attributes.scan(ATTRIBUTE).to_h { |key, *value| [key, CGI.unescapeHTML(value.join)] }
        [name, pairs, CGI.unescapeHTML(text.to_s)]
      end
    end

    def system_fields(xml)
      leaves(xml).each_with_object(Hash.new('')) do |(name, attributes, text), fields|
        fields.merge!(attributes.transform_keys { |key| "#{name}.#{key}" }, name => text)
      end
    end

    # Event Viewer calls data without a name param1, param2 and so on. A store would read a dot as nesting.
    def named_data(xml)
      found = leaves(xml.partition('<RenderingInfo').first).reject { |name, *| %w[EventData Binary].include?(name) }
      found.each_with_index.with_object({}) do |((name, attributes, text), index), named|
        key = (name == 'Data' ? attributes['Name'] || "param#{index + 1}" : name).tr('.', '_')
        key = "#{key}_#{index + 1}" if key.empty? || named.key?(key)
        named[key] = text
      end
    end

    def own_fields(field, named)
      outcome = OUTCOMES.find { |bit, _word| field['Keywords'].hex.anybits?(bit) }&.last
      own = { 'record_number' => field['EventRecordID'], 'task' => field['Task'], 'keywords' => field['Keywords'],
              'outcome' => outcome.to_s, 'user_sid' => field['Security.UserID'], 'data' => named }
      { 'windows_event' => own.reject { |_name, value| value.empty? } }
    end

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
