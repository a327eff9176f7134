# frozen_string_literal: true

require 'blindspot_loki_destination'

module Blindspot
  # Loki's push API. Each line is a whole ViaQ record.
  class ToLoki < LokiDestination
    kind 'loki'

    PATH = '/loki/api/v1/push'
    EMPTY = '{"streams":[]}'
    MAX_LABEL_BYTES = 2048

    def initialize(*)
      super
      @varies ||= @settings['labels'].each_value.flat_map(&:values).any? { |path| Fields.varies?(path) }
    end

    private

    # `labels` has the path of each label's field, by log type. Audit logs may have the same as the node's.
    def address(way, record)
      paths = @settings['labels'][way.stored['log_type']] || @settings['labels']['infrastructure']
      labels = paths.filter_map do |name, path|
        value = Fields.text(Fields.varies?(path) ? way.field(record, path) : Fields.dig(way.stored, path))
        [name, Splitting.cut(value, 0, MAX_LABEL_BYTES)] unless value.empty?
      end
      JSON.generate([tenant(way, record), labels.to_h])
    end

    def own_path
      PATH
    end

    def body(lines)
      labels = JSON.parse(address_in(lines.first)).last
      start = lines.first.index("\t") + 1
      values = lines.map do |line|
        middle = line.index("\t", start)
        record = line.byteslice(middle + 1, line.bytesize - middle - 2) # a range would be one more object
        [line.byteslice(start, middle - start), record.force_encoding(Encoding::UTF_8)]
      end
      JSON.generate(streams: [{ stream: labels, values: values }]).tap { values.each { |value| value.last.clear } }
    end
  end
end
