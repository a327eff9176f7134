# frozen_string_literal: true

require 'blindspot_fields'
require 'blindspot_viaq'

module Blindspot
  # One pipeline of a forwarder, as the controller has translated it.
  class Pipeline
    attr_reader :outputs

    def initialize(model:, inputs:, filters:, outputs:)
      @model = model
      @inputs = inputs
      @filters = filters
      @outputs = outputs
      # Compiling them now lets --dry-run find a pattern that this Ruby refuses.
      filters.flat_map { |filter| filter.fetch('tests', []) }.flatten(1).each { |test| test[1] = Regexp.new(test[1]) }
    end

    def joins_traces?
      @filters.any? { |filter| filter['type'] == 'traces' }
    end

    # The way of an origin's records through this pipeline, or nil if it does not take them.
    def way(origin)
      origin.ways.fetch(self) do
        inputs = @inputs.select { |input| fits?(input, origin.fields) }
        unsure = unsure?(origin, inputs)
        raise NotYet, "the labels of #{place(origin.fields)} decide on its lines, but the API does not answer" if
          unsure && origin.description.state == :unknown

        taken = unsure || inputs.any? { |input| selects?(input, origin.fields) }
        origin.ways[self] = taken ? Way.new(origin, @model, @filters, unsure) : nil
      end
    end

    private

    def place(fields)
      fields['kubernetes'].values_at('namespace_name', 'pod_name', 'container_name').join('/')
    end

    def fits?(input, fields)
      return input['source'] == fields['log_source'] unless input['source'] == 'container' && fields['kubernetes']

      named = ->(glob) { File.fnmatch?(glob, place(fields), File::FNM_PATHNAME) }
      input['includes'].any?(&named) && input['excludes'].none?(&named)
    end

    def unsure?(origin, inputs)
      return false if inputs.empty? || origin.description.nil? || origin.description.state == :known

      inputs.all? { |input| input['selector'].any? } || @filters.any? { |filter| filter['asks_api'] }
    end

    def selects?(input, fields)
      input.fetch('selector', []).all? do |key, operator, values|
        value = Fields.dig(fields, ['kubernetes', 'labels', key])
        (operator.end_with?('In') ? values.include?(value) : !value.nil?) == %w[In Exists].include?(operator)
      end
    end
  end

  # A pipeline's filters, worked out once for one origin.
  class Way
    Condition = Struct.new(:path, :pattern, :matches)

    # `stored` has the origin's fields as they are stored, and `sent` those that no filter has pruned.
    # If it is `unsure`, the filters depend on a pod that was gone before we could ask for it.
    attr_reader :stored, :sent, :unsure, :addresses

    def initialize(origin, model, filters, unsure)
      @model = model
      @unsure = unsure
      @fields = origin.fields
      @sent = @stored = model.document(@fields).merge('message' => Viaq::TEXT)
      @tests = []
      @prunes = []
      @addresses = {}.compare_by_identity
      filters.each { |filter| apply(filter) }
      @pattern = Viaq.pattern(@sent)
      @parsed_pattern = Viaq.pattern(@sent.transform_keys('message' => 'structured')) if @parses
    end

    # A field as filters and templates see it: before any pruning.
    def field(record, path)
      case path.first
      when 'message' then record.message if path.size == 1
      when 'level' then record.level
      when 'structured' then Fields.dig(structured(record), path.drop(1))
      when '@timestamp', 'timestamp' then @model.timestamp(record.time)
      when 'viaq_msg_id' then record.id
      else path == %w[openshift sequence] ? record.sequence : Fields.dig(@fields, path)
      end
    end

    def drops?(record)
      @tests.any? { |conditions| conditions.all? { |condition| holds?(condition, record) } }
    end

    def json(record)
      return @model.json(@pattern, record, Blindspot.json_string(record.message)) unless (parsed = structured(record))

      kept = @prunes.reduce({ 'structured' => parsed }) { |left, filter| prune(left, filter) }['structured']
      return @model.json(@parsed_pattern, record, JSON.generate(kept)) if kept

      @model.json(@bare_pattern ||= Viaq.pattern(@sent.except('message')), record, nil)
    end

    private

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
      @stored, @sent = [@stored, @sent].map { |fields| add.call(fields, labels) }
    end

    # What is the same for all of the origin's records is decided now.
    def add_test(conditions)
      all = conditions.map { |condition| Condition.new(*condition) }
      varying, fixed = all.partition { |condition| Fields.varies?(condition.path) }
      @tests << varying if fixed.all? { |condition| holds?(condition, nil) }
    end

    def holds?(condition, record)
      condition.pattern.match?(Fields.text(field(record, condition.path))) == condition.matches
    end

    def prune(fields, filter)
      Fields.without(filter['only'] ? Fields.only(fields, filter['only']) : fields, filter['without'])
    end

    def structured(record)
      return unless @parses

      record.structured = parse(record.message) if record.structured.nil?
      record.structured || nil
    end

    # JSON that could not be written again, such as half a surrogate pair, stays text.
    def parse(message)
      message.match?(/\A\s*\{/) && JSON.parse(message).tap { |parsed| JSON.generate(parsed) }
    rescue JSON::JSONError, EncodingError
      false
    end
  end
end
