# frozen_string_literal: true

require 'monitor'
require 'blindspot_backoff'
require 'blindspot_ledger'
require 'blindspot_schedule'
require 'blindspot_sender'

module Blindspot
  # One output, with its buffer and the threads that empty it. Any thread may call it.
  class Outlet
    CROWDED_BYTES = 6 * 1024 * 1024
    REFUSED_SHARE = 0.75 # of the buffer; the rest is kept for the streams that the store takes
    RESERVE_BYTES = 2 * 1024 * 1024 # above the limit, after an outage has let refused streams fill it all
    PATIENCE_SECONDS = 3
    POLL_SECONDS = 0.1
    PROBE_SECONDS = 5
    DRAIN_SECONDS = 5
    STOP_SECONDS = 8

    attr_reader :name, :destination

    # With `drops`, records for which it has no room are lost. Without, they are refused, and offered again.
    def initialize(name, destination, folder:, limit_bytes:, drops: false, senders: 3, retry_seconds: [1, 10])
      @name = name
      @destination = destination
      @limit_bytes = limit_bytes
      @drops = drops
      @senders = senders
      @lock = Monitor.new
      @work = @lock.new_cond
      @buffer = Buffer.new(folder, destination)
      @backoff = Backoff.new(retry_seconds)
      @ledger = Ledger.new(@buffer)
      @schedule = Schedule.new(@buffer, @backoff, destination.request_bytes, senders)
      @sender = Sender.new(self, lock: @lock, buffer: @buffer, schedule: @schedule, backoff: @backoff, ledger: @ledger)
      @began = {} # when each thread began its shipment
      @ends_at = Float::INFINITY
    end

    def folder = @buffer.folder
    def drops? = @drops
    def put_aside(lines) = @rejected.add(self, lines)
    def report(**values) = @lock.synchronize { @ledger.note(**values) }
    def proven? = @lock.synchronize { @ledger.reached? && !failing? }
    def crowded? = @buffer.bytes > CROWDED_BYTES && @lock.synchronize { flowing_bytes > CROWDED_BYTES }

    # Returns the paths of the chunks in its folder that have not passed the filters with this digest.
    def open(filters, rejected)
      @rejected = rejected
      @lock.synchronize { @buffer.open(filters).tap { @ledger.count(received: @buffer.records) } }
    end

    def start(log)
      @threads = Array.new(@senders) { Thread.new { work(log) } } << Thread.new { probe }
    end

    # Delivers what it can in a few seconds. The rest stays on disk.
    def stop
      began = Blindspot.clock
      @schedule.hurries = true
      sleep 0.05 until @buffer.records.zero? || stuck? || Blindspot.clock > began + DRAIN_SECONDS
      @ends_at = Stream::NEVER
      @lock.synchronize { @work.broadcast }
      @threads&.pop&.kill
      @threads&.each { |thread| thread.join([began + STOP_SECONDS - Blindspot.clock, 0].max) || thread.kill }
      @lock.synchronize { @buffer.write_metas }
    end

    # One turn of a sender. Returns whether anything was due.
    def ship
      return false unless (chunks = @lock.synchronize { @schedule.next_chunks(Blindspot.clock) })

      @began[Thread.current] = Blindspot.clock
      @sender.ship(chunks) { ended? }
      true
    ensure
      @began.delete(Thread.current)
      @lock.synchronize { @schedule.release(chunks) } if chunks
    end

    def working?
      !failing? && (@began.empty? || @began.values.max.to_f + PATIENCE_SECONDS > Blindspot.clock)
    end

    def room?(source)
      return true if @buffer.bytes < @limit_bytes * REFUSED_SHARE

      @lock.synchronize do
        streams = @buffer.streams(source)
        next @buffer.bytes < @limit_bytes if @backoff.unreachable? || (@backoff.broken? && streams.any?(&:struck?))
        next false if streams.any?(&:struck?)

        @buffer.bytes < @limit_bytes + (streams.sum(&:bytes) < Schedule::WORTH_A_REQUEST ? RESERVE_BYTES : 0)
      end
    end

    # Takes a Batch, or raises and takes nothing. Returns the chunks that hold its lines.
    def store(batch)
      put_aside(batch.set_aside)
      @lock.synchronize do
        chunks = @buffer.append(batch.lines)
        @ledger.count(received: batch.received, dropped: batch.dropped)
        @ledger.reject(batch.set_aside)
        @ledger.lose(batch.lost, batch.loss)
        @work.signal if batch.received > 100
        chunks
      end
    end

    # Of records that it has never been offered.
    def lose(count, reason)
      @lock.synchronize do
        @ledger.count(received: count)
        @ledger.lose(count, reason)
      end
    end

    # Records that were set aside have made way for newer ones. This process had set `own` of them aside.
    def overwritten(count, own, reason)
      @lock.synchronize do
        @ledger.count(received: count - own, rejected: -own, overwritten: own)
        @ledger.lose(count, reason)
      end
    end

    # Records that were set aside leave the counts when they are to be sent again, and come back if that cannot be done.
    def resent(count) = @lock.synchronize { @ledger.count(received: -count, rejected: -count, resent: count) }
    def kept(count) = @lock.synchronize { @ledger.count(received: count, rejected: count) }

    def status
      @lock.synchronize do
        refused = @backoff.refused_streams(Blindspot.clock)
        latest = refused.max_by(&:failed_at)&.then { |stream| [*stream.name, stream.refusal.reason].join(': ') }
        { **@ledger.to_h, buffer_limit_bytes: @limit_bytes, failing: failing?, refused_streams: refused.size,
          refused_bytes: refused.sum(&:bytes), last_refusal: latest }
      end
    end

    private

    def ended? = Blindspot.clock > @ends_at
    def flowing_bytes = @buffer.bytes - @backoff.struck_bytes
    def failing? = @backoff.failing? || (@probe_failed && !@ledger.reached?) || false

    def stuck?
      @lock.synchronize { @schedule.idle? && (@backoff.paused?(Blindspot.clock) || flowing_bytes.zero?) }
    end

    def work(log)
      until ended?
        busy = Blindspot.surviving(log) { ship }
        @lock.synchronize { @work.wait(busy.nil? ? 1 : POLL_SECONDS) } unless busy
      end
    end

    # Only while nothing is buffered: a record's own fate says more.
    def probe
      sleep 0.2
      until @ledger.reached?
        next sleep 0.2 if @buffer.records.positive?

        verdict = @destination.probe
        @probe_failed = verdict.kind != :stored
        return report(reached: true) unless @probe_failed

        @lock.synchronize { @ledger.failure("#{@destination.server}: #{verdict.reason}") }
        sleep [PROBE_SECONDS, verdict.wait || 0].max
      end
    end
  end
end
