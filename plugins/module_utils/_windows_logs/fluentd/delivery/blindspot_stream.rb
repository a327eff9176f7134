# frozen_string_literal: true

module Blindspot
  # One file of a stream's buffered lines. `busy` says that it is being sent, and `inherited` that an earlier process
  # wrote it. `lines` are what is left of it, for as long as the file cannot be rewritten. `has_meta` says that it
  # has fluentd's .meta file.
  class Chunk
    attr_reader :path, :stream
    attr_accessor :bytes, :records, :busy, :inherited, :lines, :has_meta, :begun_at

    def initialize(path, stream)
      @path = path
      @stream = stream
      @bytes = @records = 0
      @begun_at = Time.now
    end
  end

  # The records of one container, file or channel that go to one index or tenant. It is the unit of retry: whatever the
  # store has against one stream, the others go on. Times are those of Blindspot.clock.
  class Stream
    LEAST_REQUEST_BYTES = 16 * 1024
    NEVER = -Float::INFINITY

    attr_reader :source, :partition, :company, :chunks, :strikes, :failed_since, :failed_at, :refusal, :request_bytes
    # `taken_at` is when the store last took one of its records, and `blamed` counts the records that were set aside
    # since. `needs_witness` asks for its newest record to be sent alone.
    attr_accessor :name, :bytes, :records, :waiting_since, :written_at, :served_at, :lingers_from, :retry_at, :taken_at,
                  :blamed, :needs_witness

    def initialize(source, partition, company)
      @source = source
      @partition = partition
      @company = company
      @chunks = []
      @bytes = @records = @blamed = 0
      @waiting_since = @written_at = @served_at = @lingers_from = @taken_at = NEVER
      @request_bytes = Float::INFINITY
      recover
    end

    def struck?
      @strikes.positive?
    end

    def recover
      @strikes = 0
      @retry_at = NEVER
      @failed_since = @failed_at = @refusal = nil
    end

    # From now on it gets requests of its own, which show whether it was the cause.
    def doubt(verdict, since, now)
      @failed_since ||= since
      @failed_at = now
      @refusal = verdict
    end

    # A request that is larger than a limit's burst, or than the store can take in time, never passes.
    def strike(refused_bytes)
      @strikes += 1
      shrinks = @refusal.slow || (@refusal.kind == :later && !@refusal.named)
      @request_bytes = [refused_bytes / 2, LEAST_REQUEST_BYTES].max if shrinks
    end

    def taken(time)
      @taken_at = time
      @blamed = 0
      @request_bytes *= 1.25
    end
  end
end
