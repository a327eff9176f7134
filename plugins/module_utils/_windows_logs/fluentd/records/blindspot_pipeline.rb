# frozen_string_literal: true

require 'blindspot_rates'
require 'blindspot_way'

module Blindspot
  # One pipeline of a forwarder, as the controller has translated it.
  class Pipeline
    GONE = 'the pod was gone before its labels were known, and %s depends on them'
    PRUNED = 'a field that %s depends on was pruned before'
    PLACE = %w[namespace_name pod_name container_name].freeze

    attr_reader :outputs, :definition

    def initialize(model:, inputs:, filters:, outputs:)
      @definition = JSON.generate([inputs, filters])
      @model = model
      @inputs = inputs
      @filters = filters
      @outputs = outputs
      # Compiling them now lets --dry-run find a pattern that this Ruby refuses.
      @conditions = filters.flat_map { |filter| filter.fetch('tests', []) }.flatten(1)
      @conditions.each { |condition| condition[1] = Pattern.new(condition[1]) }
    end

    def joins_traces?
      @filters.any? { |filter| filter['type'] == 'traces' }
    end

    def wants?(fields)
      @inputs.any? { |input| fits?(input, fields) }
    end

    # The way of an origin's records through this pipeline to its output, or nil if it does not take them.
    def way(origin, destination)
      origin.ways.fetch(self) do
        inputs = @inputs.select { |input| fits?(input, origin.fields) }
        blind = lacks_labels?(origin, inputs.any? && asks_api?(inputs))
        taken = blind || inputs.any? { |input| selects?(input, origin.fields) }
        origin.ways[self] = taken ? new_way(origin, inputs, blind, destination) : nil
      end
    end

    private

    def new_way(origin, inputs, blind, destination)
      way = Way.new(origin, @model, @filters)
      way.rate_limit = rate_limit(inputs.select { |input| selects?(input, origin.fields) })
      way.unsure = format(GONE, 'a filter') if blind
      way.unsure ||= format(PRUNED, 'a filter') if origin.stored && deciding_paths(inputs).any? { way.forgot?(_1) }
      way.doubt = way.unsure || unrouted(way, origin, destination)
      way
    end

    def rate_limit(inputs)
      limits = inputs.map { |input| input['rate_limit'] }
      RateLimit.new(self, limits.max) if limits.any? && limits.all?
    end

    def unrouted(way, origin, destination)
      return format(GONE, 'its tenant or index') if lacks_labels?(origin, destination.asks_api?)

      format(PRUNED, 'its tenant or index') if origin.stored && destination.routing_paths.any? { way.forgot?(_1) }
    end

    def deciding_paths(inputs)
      names = inputs.all? { |input| input['named'] } ? %w[namespace_name container_name] : []
      labels = inputs.flat_map { |input| input.fetch('selector', []) }.map { |key, *| ['kubernetes', 'labels', key] }
      @conditions.map(&:first) + names.map { |name| ['kubernetes', name] } + labels
    end

    # A stored record may have lost its names, but its type still tells the platform's namespaces from the others.
    def place(fields)
      namespace, *rest = fields['kubernetes'].values_at(*PLACE)
      namespace ||= 'openshift' if fields['log_type'] == 'infrastructure'
      [namespace, *rest].map { |name| name || '?' }.join('/')
    end

    def fits?(input, fields)
      return input['source'] == fields['log_source'] unless input['source'] == 'container' && fields['kubernetes']

      named = ->(glob) { File.fnmatch?(glob, place(fields), File::FNM_PATHNAME) }
      input['includes'].any?(&named) && input['excludes'].none?(&named)
    end

    def asks_api?(inputs)
      inputs.all? { |input| input['selector']&.any? } || @filters.any? { |filter| filter['asks_api'] }
    end

    def lacks_labels?(origin, needed)
      return false unless needed && origin.description
      return origin.description.state == :gone unless origin.description.state == :unknown

      raise NotYet, "the labels of #{place(origin.fields)} decide on its lines, but the API does not answer"
    end

    def selects?(input, fields)
      input.fetch('selector', []).all? do |key, operator, values|
        value = Fields.dig(fields, ['kubernetes', 'labels', key])
        (operator.end_with?('In') ? values.include?(value) : !value.nil?) == %w[In Exists].include?(operator)
      end
    end
  end
end
