# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # Passes records through the sections of fluentd's record_transformer. The plugin sees a flat record, in which each
  # field that a placeholder may name is text. What it sets or removes there is then done to the real one.
  class Transformer
    NAMED = %w[hostname log_type log_source file].freeze
    REMOVABLE = %w[systemd w3c windows_event].freeze
    # These go where a Linux node's journal has them.
    JOURNAL = { 'SYSTEMD_UNIT' => 't', 'SYSLOG_IDENTIFIER' => 'u' }.freeze

    # The block takes a kind of source and its flat records, and returns what the sections have made of them.
    def initialize(kinds, &sections)
      @kinds = kinds
      @sections = sections
    end

    def apply(records)
      origin = wanted = nil
      chosen = records.select do |record|
        wanted = @kinds.include?((origin = record.origin).kind) unless record.origin.equal?(origin)
        wanted
      end
      chosen.group_by { |record| record.origin.kind }.each { |kind, own| transform(kind, own) }
    end

    private

    def transform(kind, records)
      flat = records.map { |record| flat(record) }
      results = @sections.call(kind, flat)
      raise "record_transformer has kept #{results.size} of #{flat.size} records" unless results.size == flat.size

      records.zip(flat, results) do |record, before, after|
        record.message = Blindspot.utf8(after['message']) unless after['message'].equal?(record.message)
        set = after.reject { |name, value| name == 'message' || before[name] == value }
        record.origin = derived(record.origin, set, before.keys - after.keys)
      end
    end

    def flat(record)
      fields = record.origin.fields
      flat = NAMED.to_h { |name| [name, fields[name].to_s] }
      REMOVABLE.each { |name| flat[name] = '' if fields.key?(name) }
      flat.merge!('message' => record.message, 'level' => record.level)
    end

    # An origin that is used again keeps what the pipelines have worked out for it.
    def derived(origin, set, removed)
      change, known = origin.ways[self]
      return known if change == [set, removed]

      known = origin.dup
      known.fields = changed(origin.fields, set.transform_values { |text| Blindspot.utf8(text) }).except(*removed)
      known.ways = {}.compare_by_identity
      origin.ways[self] = [[set, removed], known]
      known
    end

    def changed(fields, set)
      set.slice(*JOURNAL.keys).reduce(fields.merge(set.except(*JOURNAL.keys))) do |all, (name, value)|
        part = JOURNAL[name]
        all.merge('systemd' => all['systemd'].merge(part => all['systemd'][part].merge(name => value)))
      end
    end
  end
end
