# frozen_string_literal: true

require 'digest/sha2'
require 'blindspot_batch'
require 'blindspot_joiner'
require 'blindspot_pipeline'
require 'blindspot_records'
require 'blindspot_traces'

module Blindspot
  # The pipelines that lead to one output. Each output has its own, because each may be at another place in a file.
  class Feed
    FULL = 'the buffer was full'

    attr_reader :outlet

    # `new_records` makes a Records. Each follows one sequence of entries: with joined traces, without, or stored.
    def initialize(outlet, pipelines, traces_file, &new_records)
      @outlet = outlet
      @pipelines = pipelines
      @joining, @plain = pipelines.partition(&:joins_traces?)
      @records = Hash.new { |known, kind| known[kind] = new_records.call }
      @rates = Rates.new
      @traces = Joiner.new(Traces.new(nil), traces_file)
    end

    # Of all that decides which records this output gets, and with which fields.
    def digest
      Digest::SHA256.hexdigest(@pipelines.map(&:definition).join + MASKS.definition)[0, 8]
    end

    def wants?(entry)
      fields = Records.plain_fields(entry)
      @pipelines.any? { |pipeline| pipeline.wants?(fields) }
    end

    def room?(entry)
      @outlet.drops? || @outlet.room?(Records.source_name(entry))
    end

    # Returns whether it has buffered any. If it raises Full, NotYet or an error of the disk, it has taken none.
    def take(entries)
      refuse(Records.source_name(entries.first)) if entries.any? && !room?(entries.first) && wants?(entries.first)
      @rates.counting do
        batch = route(@plain, :plain, entries, new_batch)
        next store(batch) if @joining.empty?

        @traces.step { |traces| store(route(@joining, :joined, traces.join(entries), batch)) }
      end
    end

    # Their lines have left the files' positions behind, so they need no room. A trace that an earlier configuration
    # held goes to whichever pipelines there are.
    def flush_traces
      return unless @traces.overdue?

      @traces.step do |traces|
        pipelines = @joining.empty? ? @plain : @joining
        @rates.counting { @outlet.store(route(pipelines, :joined, traces.take_overdue, new_batch)) }
      end
    end

    # A StoredRecord's records of today, each with the ways that take it.
    def ways_of(stored)
      @records[:stored].of([stored.entry]).map do |record|
        ways = @pipelines.filter_map { |pipeline| way(pipeline, record.origin) }
        alike = ways.select { |way| way.labels == stored.labels }
        [record, alike.empty? ? ways : alike]
      end
    end

    private

    def new_batch
      Batch.new(@outlet.destination, @rates)
    end

    def way(pipeline, origin)
      pipeline.way(origin, @outlet.destination)
    end

    def route(pipelines, kind, entries, batch)
      return batch if pipelines.empty?

      records = @records[kind].of(entries)
      pipelines.each do |pipeline|
        origin = way = nil
        records.each do |record|
          way = way(pipeline, origin = record.origin) unless record.origin.equal?(origin)
          batch.add(way, record) if way
        end
      end
      batch
    end

    def store(batch)
      batch.sources.each do |source|
        next if @outlet.room?(source)

        @outlet.drops? ? batch.discard(source, FULL) : refuse(source)
      end
      @outlet.store(batch)
      batch.lines.any?
    end

    def refuse(source)
      raise Full, "the buffer of #{@outlet.name} has no room for #{source}"
    end
  end
end
