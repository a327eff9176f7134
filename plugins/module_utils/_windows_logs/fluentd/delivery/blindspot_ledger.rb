# frozen_string_literal: true

module Blindspot
  # An output's figures. Each record that it has received has one fate, and `unaccounted` shows if the sum is off.
  class Ledger
    FATES = %i[delivered waiting dropped rejected lost].freeze

    def initialize(buffer)
      @buffer = buffer
      @figures = { reached: false, received: 0, delivered: 0, last_delivery: nil, dropped: 0, retries: 0,
                   last_error: nil, last_error_at: nil, rejected: 0, last_rejection: nil, lost: 0, last_loss: nil,
                   overwritten: 0, resent: 0 }
    end

    def count(**counts)
      counts.each { |name, count| @figures[name] += count }
    end

    def note(**values)
      @figures.merge!(values)
    end

    def deliver(count)
      note(reached: true, last_delivery: Time.now)
      count(delivered: count)
    end

    def reject(lines)
      note(last_rejection: lines.last.last) if lines.any?
      count(rejected: lines.size)
    end

    def lose(count, reason)
      note(last_loss: reason) if count.positive?
      count(lost: count)
    end

    def failure(reason)
      note(last_error: reason, last_error_at: Time.now)
      count(retries: 1)
    end

    def reached?
      @figures[:reached]
    end

    def to_h
      figures = { **@figures, waiting: @buffer.records, buffered_bytes: @buffer.bytes,
                             oldest_seconds: @buffer.oldest_seconds }
      { **figures, unaccounted: figures[:received] - figures.values_at(*FATES).sum }
    end
  end
end
