# frozen_string_literal: true

require 'blindspot_fields'
require 'blindspot_pattern'
require 'blindspot_viaq'

module Blindspot
  # A pipeline's filters, worked out once for one origin and one output.
  class Way
    Condition = Struct.new(:path, :pattern, :matches)
    WRITER = JSON::State.new # JSON.generate would make one for each line
    VARYING_BYTES = 100
    # Every container's record has these, unless a filter has pruned them.
    ALWAYS_THERE = %w[namespace_name pod_name pod_id container_name container_iostream].freeze
    SOURCES = { 'kubernetes' => 'container', 'structured' => 'container', 'systemd' => 'node', 'file' => 'node' }.freeze

    # `stored` has the origin's fields as they are stored, and `sent` those that no filter has pruned.
    # `addresses` is the output's cache, and `bytesize` about the size of the last record whose pieces were asked for.
    attr_reader :stored, :sent, :addresses, :bytesize
    # `unsure` says why the filters cannot judge its records, and `doubt` why they cannot be sent, for that reason or
    # another.
    attr_accessor :unsure, :doubt
    # The most records of its container in a second, if there is a limit.
    attr_accessor :rate_limit

    def initialize(origin, model, filters)
      @model = model
      @origin = origin
      @fields = origin.fields
      @sent = @stored = model.document(@fields).merge('message' => Viaq::TEXT)
      @tests = []
      @prunes = []
      filters.each { |filter| apply(filter) }
      @layout = Layout.new(@sent)
      @addresses = {}
      @by_level = {} if @tests.flatten.all? { |condition| condition.path == ['level'] }
      @prunes_structured = @prunes.any? { |filter| filter['only'] || filter['without'].assoc('structured') }
    end

    # A field as filters and templates see it: before any pruning.
    def field(record, path)
      case path.first
      when 'message' then record.message if path.size == 1
      when 'level' then record.level
      when 'structured' then Fields.dig(structured(record) || @fields['structured'], path.drop(1))
      when '@timestamp', 'timestamp' then @model.timestamp(record.time)
      when 'viaq_msg_id' then record.id
      else path == %w[openshift sequence] ? record.sequence : Fields.dig(@fields, path)
      end
    end

    # True or false, or nil if that hangs on a pattern that cannot tell.
    def drops?(record)
      return any_test(record) unless @by_level

      verdict = @by_level[record.level]
      verdict.nil? ? @by_level[record.level] = any_test(record) : verdict
    end

    # Of its JSON and a line end, until the next call.
    def pieces(record)
      return fill(@layout, record, WRITER.generate(record.message)) unless @parses && structured(record)

      text = record.structured_json
      text = pruned('structured' => record.structured)['structured']&.then { JSON.generate(_1) } if @prunes_structured
      return fill(@bare_layout ||= Layout.new(@sent.except('message')), record, '') unless text

      fill(@parsed_layout ||= Layout.new(@sent.transform_keys('message' => 'structured')), record, text)
    end

    def json(record)
      pieces(record).join
    end

    def labels
      @stored.dig('openshift', 'labels')
    end

    # Whether the filters would change nothing in a StoredRecord.
    def leaves?(stored, record)
      document = stored.document
      labels == stored.labels && document['log_type'] == @fields['log_type'] && pruned(document) == document &&
        document.key?('message') == structured(record).nil?
    end

    # Whether a stored record may have had this field before a filter pruned it.
    def forgot?(path)
      return false unless SOURCES[path.first] == @fields['log_source'] && Fields.dig(@fields, path).nil?
      return prunes?(path) unless path.first == 'kubernetes'

      ALWAYS_THERE.include?(path[1]) || (@origin.description.state != :known && prunes?(path))
    end

    private

    def fill(layout, record, text)
      @bytesize = layout.bytesize + text.bytesize + VARYING_BYTES
      @model.fill(layout, record, text)
    end

    def any_test(record)
      verdict = false
      @tests.each do |conditions|
        holds = all_hold(conditions, record)
        return true if holds

        verdict = nil if holds.nil?
      end
      verdict
    end

    def prunes?(path)
      path = [*path.take(2), *path.drop(2).map { |key| Viaq.stored_key(key) }] if Viaq::LABELS.include?(path[1])
      Fields.dig(pruned(path.reverse.reduce(true) { |value, key| { key => value } }), path).nil?
    end

    def apply(filter)
      case filter['type']
      when 'parse' then @parses = @fields['log_source'] == 'container'
      when 'labels' then label(filter['labels'])
      when 'drop' then filter['tests'].each { |conditions| add_test(conditions) }
      when 'prune'
        @sent = prune(@sent, filter)
        @prunes << filter
      end
    end

    def label(labels)
      add = ->(fields, own) { fields.merge('openshift' => fields.fetch('openshift', {}).merge('labels' => own)) }
      @fields = add.call(@fields, labels)
      stored = labels.transform_keys { |key| Viaq.stored_key(key) }
      @stored, @sent = [@stored, @sent].map { |fields| add.call(fields, stored) }
    end

    # What is the same for all of the origin's records is decided now.
    def add_test(conditions)
      all = conditions.map { |condition| Condition.new(*condition) }
      varying, fixed = all.partition { |condition| Fields.varies?(condition.path) }
      holds = all_hold(fixed, nil)
      @tests << varying if holds
      @unsure = Pattern::UNDECIDED if holds.nil?
    end

    def all_hold(conditions, record)
      verdict = true
      conditions.each do |condition|
        found = condition.pattern.match(Fields.text(field(record, condition.path)), @origin.source)
        next verdict = nil if found.nil?
        return false unless found == condition.matches
      end
      verdict
    end

    def pruned(fields)
      @prunes.reduce(fields) { |left, filter| prune(left, filter) }
    end

    def prune(fields, filter)
      Fields.without(filter['only'] ? Fields.only(fields, filter['only']) : fields, filter['without'])
    end

    def structured(record)
      return unless @parses

      record.structured = parse(record) if record.structured.nil?
      record.structured || nil
    end

    # JSON that could not be written again, such as half a surrogate pair, stays text.
    def parse(record)
      return false unless record.message.match?(/\A\s*\{/)

      JSON.parse(record.message).tap { |parsed| record.structured_json = JSON.generate(parsed) }
    rescue JSON::JSONError, EncodingError
      false
    end
  end
end
