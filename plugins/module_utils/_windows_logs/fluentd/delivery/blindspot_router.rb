# frozen_string_literal: true

require 'blindspot_joiner'
require 'blindspot_pipeline'
require 'blindspot_records'
require 'blindspot_traces'

module Blindspot
  # Sends entries through the pipelines into the outputs' buffers.
  #
  # An outlet is one output with its buffer. It has `name`, `destination`, `pauses?` (it is full, and must not drop),
  # `working?`, `crowded?` (enough waits to keep it busy), `store(lines)` and `send_now`.
  class Router
    UNSURE = 'the pod was gone before its labels were known, and a filter depends on them'

    attr_reader :pipelines, :outlets

    # `new_records` makes a Records. Each follows one sequence of entries: with joined traces, without, or left over.
    def initialize(pipelines, outlets, traces_file, &new_records)
      @pipelines = pipelines
      @outlets = outlets.to_h { |outlet| [outlet.name, outlet] }
      @joining, @plain = pipelines.partition(&:joins_traces?)
      @records = Hash.new { |known, kind| known[kind] = new_records.call }
      @traces = Joiner.new(Traces.new(nil), traces_file)
    end

    # Returns the outlets that got something. After Full or NotYet, none has.
    def take(entries)
      step do |traces, lines|
        route(@plain, :plain, entries, lines)
        route(@joining, :joined, traces.join(entries), lines) if @joining.any?
      end
    end

    # A trace that an earlier configuration held goes to whichever pipelines there are.
    def flush_traces
      return unless @traces.overdue?

      step { |traces, lines| route(@joining.empty? ? @plain : @joining, :joined, traces.take_overdue, lines) }
    end

    # Hands entries to the outputs `heirs`. Returns whether, for each, a pipeline to one of the `audience` takes it.
    def hand_down(entries, audience, heirs)
      pipelines = @pipelines.select { |pipeline| (pipeline.outputs & audience).any? }
      taken = nil
      step do |_traces, lines|
        taken = entries.map { |entry| entry && takes?(pipelines, @records[:left].origin_of(entry)) }
        route(pipelines, :left, entries.select.with_index { |_entry, index| taken[index] }, lines)
        lines.select! { |outlet, _lines| heirs.include?(outlet.name) }
      end
      taken
    end

    private

    def takes?(pipelines, origin)
      pipelines.any? { |pipeline| (way = pipeline.way(origin)) && !way.unsure }
    end

    def step
      full = @outlets.each_value.find(&:pauses?)
      raise Full, "the buffer of #{full.name} is full" if full

      @traces.step do |traces|
        lines = Hash.new { |all, outlet| all[outlet] = [] }.compare_by_identity
        yield traces, lines
        lines.select { |_outlet, own| own.any? }.each { |outlet, own| outlet.store(own) }.keys
      end
    end

    def route(pipelines, kind, entries, lines)
      return if pipelines.empty?

      records = @records[kind].of(entries)
      pipelines.each do |pipeline|
        targets = @outlets.values_at(*pipeline.outputs).map { |outlet| [outlet.destination, lines[outlet]] }
        origin = way = nil
        records.each do |record|
          way = pipeline.way(origin = record.origin) unless record.origin.equal?(origin)
          send_on(way, record, targets) if way && (way.unsure || !way.drops?(record))
        end
      end
    end

    def send_on(way, record, targets)
      json = way.json(record)
      targets.each do |destination, lines|
        way.unsure ? destination.reject(json, UNSURE) : lines << destination.line(way, record, json)
      end
    end
  end
end
