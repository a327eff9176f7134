# frozen_string_literal: true

require 'blindspot_buffer'

module Blindspot
  # Chooses the chunks that an output sends next, and how long a stream waits before that.
  #
  # Quiet streams collect their lines for longer the more of them there are, which bounds the rate of requests.
  class Schedule
    FIRST_LINE_SECONDS = 0.2
    WORTH_A_REQUEST = 64 * 1024
    ACTIVE_SECONDS = 10
    # How many quiet streams get their turn in a second, and the longest wait. Streams that share requests only save
    # files by waiting.
    ALONE = [25.0, 6].freeze
    TOGETHER = [100.0, 3].freeze

    attr_writer :hurries

    def initialize(buffer, backoff, request_bytes, senders)
      @buffer = buffer
      @backoff = backoff
      @request_bytes = @most_bytes = request_bytes
      @senders = senders
      @busy = {}.compare_by_identity # the first stream of each shipment under way, by its chunks
      @active = @counted_at = 0
    end

    # Marks them as busy. Nil if nothing is due.
    def next_chunks(now)
      count_active(now)
      return if @backoff.paused?(now) || (@backoff.unreachable? && @busy.any?)

      due = @buffer.waiting.select { |stream| due?(stream, now) }
      return if due.empty?

      first = due.min_by { |stream| [@backoff.broken? ? stream.strikes : 0, stream.served_at] }
      start(first.needs_witness ? [first.chunks.last] : fill(first), first, now)
    end

    def release(chunks)
      chunks.each { |chunk| chunk.busy = false }
      @busy.delete(chunks)
    end

    def idle?
      @busy.empty?
    end

    def request_bytes(stream)
      [@request_bytes, stream.request_bytes].min
    end

    # Requests halve when they are too large, and grow back slowly.
    def fit(bytes)
      @request_bytes = (bytes || (@request_bytes * 1.1)).clamp([Stream::LEAST_REQUEST_BYTES, @most_bytes].min,
                                                               @most_bytes)
    end

    private

    def count_active(now)
      return if now < @counted_at + (@buffer.records.zero? ? ACTIVE_SECONDS : 0.5)

      @counted_at = now
      @buffer.tidy(now)
      @active = @buffer.streams.count { |stream| stream.written_at + ACTIVE_SECONDS > now }
    end

    def due?(stream, now)
      return overtakes?(stream, now) if stream.chunks.any?(&:busy)
      return retries?(stream, now) if stream.failed_since
      return true if @hurries || stream.chunks.size > 1
      return false if now < stream.waiting_since + FIRST_LINE_SECONDS

      rate, longest = stream.company ? TOGETHER : ALONE
      stream.bytes >= WORTH_A_REQUEST || now >= stream.lingers_from + (@active / rate).clamp(1, longest)
    end

    # A store that mixes streams does not mind their order, so a busy one may have several requests under way.
    def overtakes?(stream, now)
      stream.company && !stream.failed_since && stream.taken_at + 1 > now && stream.chunks.count { !_1.busy } > 1
    end

    # One sender stays free, because the store may leave a refused stream's requests unanswered.
    def retries?(stream, now)
      now >= stream.retry_at && (!stream.struck? || (@backoff.may_retry?(now) && retrying < [@senders - 1, 1].max))
    end

    def retrying
      @busy.each_value.count(&:struck?)
    end

    def fill(first)
      room = request_bytes(first)
      chunks = [first, *companions(first)].flat_map(&:chunks).reject(&:busy)
      fitting = chunks.take_while { |chunk| (room -= chunk.bytes) >= 0 }
      fitting.empty? ? chunks.take(1) : fitting
    end

    def companions(first)
      return [] if first.company.nil? || first.failed_since

      others = @buffer.waiting.select do |stream|
        stream.company == first.company && !stream.equal?(first) && !stream.failed_since && stream.chunks.none?(&:busy)
      end
      others.sort_by(&:served_at)
    end

    def start(chunks, first, now)
      chunks.each do |chunk|
        chunk.busy = true
        chunk.stream.served_at = now
        # The last lines of a backlog have waited long enough.
        chunk.stream.lingers_from = chunk.bytes < WORTH_A_REQUEST ? now : Stream::NEVER
      end
      @busy[chunks] = first
      chunks
    end
  end
end
