# frozen_string_literal: true

require 'blindspot_stream'

module Blindspot
  # What an output has learnt from its store's refusals: whether the store is failing, who waits for how long, and
  # whether a refused record is to blame.
  class Backoff
    EVIDENCE_SECONDS = 5
    FEW = 3 # records
    ABANDONED_SECONDS = 120
    ABANDONED_BYTES = 1024 * 1024
    LASTING_SECONDS = 3

    # `seconds` are the shortest and the longest wait.
    def initialize(seconds)
      @shortest, @longest = seconds
      @troubled = {}.compare_by_identity
      @partitions = {} # when the store last took a record of each that has a troubled stream
      @broken = 0 # failures of the store itself in a row
      @paused_until = @retries_from = @taken_at = Stream::NEVER
    end

    def failing? = @unreachable || (@failing && !@troubled.empty?) || false
    def unreachable? = @unreachable
    def broken? = @broken.positive?
    def paused?(now) = now < @paused_until
    def may_retry?(now) = now >= @retries_from
    def struck_bytes = @troubled.each_key.sum { |stream| stream.struck? ? stream.bytes : 0 }

    def refused_streams(now)
      @troubled.keys.select { |stream| stream.struck? && stream.failed_since + LASTING_SECONDS < now }
    end

    # The store has taken records of these streams, in a request that began at `time`.
    def taken(streams, time)
      @failing = @unreachable = false
      @broken = 0
      @retries_from = Stream::NEVER
      @taken_at = [@taken_at, time].max
      @partitions.clear if @troubled.empty?
      streams.each { |stream| stream.taken(@partitions[stream.partition] = time) }
      hasten_all(time, streams.any?(&:struck?))
    end

    def recovered(stream)
      stream.recover
      @troubled.delete(stream)
    end

    def trusts?(stream, now)
      stream.refusal&.suspect? && between?(stream.taken_at, stream.failed_at, now)
    end

    # Which of a stream's suspects are to blame. The store must have taken another record between two refusals: one of
    # the stream; one of the index, if it has named the suspect; or any, if the stream has no others to show.
    # `before` is the evidence from when the shipment began: what was taken after its last request proves nothing.
    def guilty(stream, suspects, left, shipment, before)
      refused_at = shipment.refused_at
      own, partition, any = evidence(stream).zip(before).map { |now, old| now && now <= shipment.asked_at ? now : old }
      since = stream.refusal&.suspect? ? stream.failed_at : refused_at
      return suspects.keys if between?(own, since, refused_at)

      named = between?(partition, since, refused_at) ? suspects.select { |_line, verdict| verdict.named } : {}
      named.any? ? named.keys : guilty_alone(stream, suspects, left, refused_at, any)
    end

    # When the store last took a record of the stream, of its partition, and of any.
    def evidence(stream)
      [stream.taken_at, @partitions[stream.partition], @taken_at]
    end

    # `verdicts` has one for each stream that still has lines of the shipment.
    def refused(verdicts, shipment, mixed, now)
      store_answered(shipment.stop || verdicts.each_value.first, verdicts.keys, now)
      return if @unreachable

      verdicts.each do |stream, verdict|
        @failing = true if @taken_at < (stream.failed_at || shipment.began_at)
        stream.doubt(verdict, shipment.refused_at, now)
        @troubled[stream] = true
        together = mixed && verdict.equal?(shipment.stop)
        stream.strike(shipment.refused_bytes) unless together
        stream.retry_at = now + [verdict.wait || 0, together && verdict.suspect? ? 0 : seconds(stream.strikes)].max
        hasten(stream) if overtaken?(stream, now)
      end
    end

    private

    def guilty_alone(stream, suspects, left, refused_at, taken_at)
      alone = (suspects.size == left && few?(stream, left)) || abandoned?(stream, refused_at)
      return [] unless alone && between?(taken_at, stream.failed_since || refused_at, refused_at)

      stream.blamed += suspects.size
      suspects.keys
    end

    def seconds(failures)
      [@shortest * (2**(failures - 1).clamp(0, 20)), @longest].min
    end

    def between?(taken_at, since, now)
      !taken_at.nil? && taken_at >= since && taken_at > now - EVIDENCE_SECONDS
    end

    def few?(stream, records)
      stream.blamed + records <= FEW
    end

    # Its pod is probably gone, so no good record will ever speak for the store.
    def abandoned?(stream, now)
      stream.bytes <= ABANDONED_BYTES && [stream.written_at, stream.failed_since || now].max + ABANDONED_SECONDS < now
    end

    # Only a refusal that follows at once can show that a record is at fault. `mended` says that the store has just
    # taken what it refused before.
    def hasten_all(time, mended)
      @troubled.each_key do |stream|
        alike = mended && @partitions[stream.partition] == time && few?(stream, stream.records) && !stream.refusal.wait
        hasten(stream) if alike || suspects_answerable?(stream, time)
      end
    end

    # Another sender's request was taken while this stream's few suspects were under way.
    def overtaken?(stream, now)
      stream.refusal.suspect? && !stream.refusal.wait && few?(stream, stream.records) &&
        between?(@taken_at, stream.failed_since, now)
    end

    def hasten(stream)
      stream.retry_at = [stream.retry_at, stream.failed_at + 1].min
    end

    def suspects_answerable?(stream, time)
      refusal = stream.refusal
      refusal.suspect? && !refusal.wait &&
        (few?(stream, stream.records) || abandoned?(stream, time) ||
         (refusal.named && @partitions[stream.partition] == time))
    end

    def store_answered(verdict, streams, now)
      @unreachable = verdict.kind == :unreachable
      @broken = @unreachable || verdict.kind == :broken ? @broken + 1 : 0
      @retries_from = broken? ? now + seconds(@broken) : Stream::NEVER
      @paused_until = [@paused_until, @retries_from].max if @unreachable
      # Retry-After is meant for all, unless the store has already shown that it refuses some streams and takes others.
      partial = (streams | @troubled.keys).any? { |stream| stream.struck? && stream.failed_at < @taken_at }
      @paused_until = [@paused_until, now + verdict.wait].max if verdict.wait && !partial
    end
  end
end
