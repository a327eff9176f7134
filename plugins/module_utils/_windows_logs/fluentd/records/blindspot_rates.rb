# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # So many records in a second. `owner` is the pipeline or the output that has the limit.
  RateLimit = Struct.new(:owner, :records)

  # Counts one output's records against the forwarder's rate limits. It goes by their own times, so that catching up
  # after an outage drops no more than keeping up would have.
  class Rates
    REMEMBERED = 20_000 # seconds of sources

    def initialize
      @counts = {}
      @pending = {}
    end

    def admit?(limit, source, record)
      key = [limit.owner.object_id, source, record.time / NANOSECONDS]
      (@pending[key] = (@pending[key] || @counts.fetch(key, 0)) + 1) <= limit.records
    end

    # If the block raises, its records will come again, and do not count.
    def counting
      result = yield
      @counts.merge!(@pending)
      @counts.shift while @counts.size > REMEMBERED
      result
    ensure
      @pending.clear
    end
  end
end
