# frozen_string_literal: true

require 'blindspot_salvage'
require 'blindspot_shipment'

module Blindspot
  # Takes chunks from an output's buffer to its store, and gives each of their lines the fate that the verdicts call
  # for. All kinds of output share this. The disk and the network are used outside the lock.
  class Sender
    # A chunk with its lines, of which the `sent` ones are in the shipment. Of those, the `unsettled` ones have a
    # verdict other than "stored", and the `blamed` ones are to be set aside.
    class Load
      attr_reader :chunk, :sent
      attr_accessor :unsettled, :blamed

      def initialize(chunk, lines)
        @chunk = chunk
        @lines = lines
        @sent = stream.needs_witness ? lines.last(1) : lines
      end

      def free = @lines.each(&:clear)
      def stream = @chunk.stream
      def stored = @sent.size - @unsettled.size

      # The lines that stay in the buffer.
      def settle
        gone = {}.compare_by_identity
        @blamed.each { |line, _reason| gone[line] = true }
        @unsettled = @unsettled.reject { |line| gone.key?(line) }
        @lines[0...-@sent.size] + @unsettled
      end
    end

    def initialize(outlet, lock:, buffer:, schedule:, backoff:, ledger:)
      @outlet = outlet
      @destination = outlet.destination
      @lock = lock
      @buffer = buffer
      @schedule = schedule
      @backoff = backoff
      @ledger = ledger
    end

    # It ends early once the block is true.
    def ship(chunks, &)
      loads = chunks.map { |chunk| load(chunk) }.reject { |load| load.sent.empty? }
      return deliver(loads, &) if loads.any?

      @lock.synchronize { chunks.each { |chunk| @backoff.recovered(chunk.stream) } }
    end

    private

    def deliver(loads, &)
      streams = loads.map(&:stream).uniq
      shipment = shipment(streams)
      evidence = @lock.synchronize { streams.to_h { |stream| [stream, @backoff.evidence(stream)] } }
      shipment.deliver(@destination.group(loads.flat_map(&:sent)), &)
      @lock.synchronize { judge(loads, shipment, evidence) }
      loads.each { |load| settle(load, shipment) }
      @lock.synchronize { conclude(loads, shipment, streams.size > 1) }
      loads.each { |load| load.free unless load.chunk.lines }
    end

    def shipment(streams)
      first = streams.first
      @lock.synchronize do
        Shipment.new(@destination, @schedule.request_bytes(first),
                     mixed: streams.size > 1, trusted: @backoff.trusts?(first, Blindspot.clock),
                     wary: first.struck? && first.refusal.suspect?)
      end
    end

    def load(chunk)
      found, aside, gaps = chunk.lines ? [chunk.lines, [], 0] : read(chunk)
      missing = [gaps, chunk.records - found.size - aside.size].max
      lines = @destination.prepare(found) { |line, reason| aside << [line, reason] }
      revise(chunk, lines, aside, missing) if missing.positive? || aside.any? || !as_counted?(chunk, lines)
      Load.new(chunk, lines)
    end

    def as_counted?(chunk, lines)
      lines.size == chunk.records && lines.sum(&:bytesize) == chunk.bytes
    end

    def read(chunk)
      text = File.binread(chunk.path)
      return [lines_of(text), [], 0] unless chunk.inherited || text.bytesize != chunk.bytes || text.include?("\0")

      salvage = Salvage.new(text) { |line| @destination.whole?(line) }
      [salvage.lines, salvage.scraps.product([Salvage::REASON]), salvage.gaps]
    rescue Errno::ENOENT
      [[], [], 0]
    end

    # `lines` would leave the whole text to the next garbage collection, as its last line shares it.
    def lines_of(text)
      start = 0
      lines = []
      text << ' '
      while (last = text.index("\n", start))
        lines << text.byteslice(start, last + 1 - start)
        start = last + 1
      end
      text.clear
      lines
    end

    # A line that was split counts as its pieces from now on.
    def revise(chunk, lines, aside, missing)
      @outlet.put_aside(aside)
      keep(chunk, lines) do
        @ledger.count(received: lines.size + aside.size + missing - chunk.records)
        @ledger.lose(missing, "#{chunk.path} was damaged or deleted")
        @ledger.reject(aside)
      end
    end

    def keep(chunk, lines)
      @buffer.rewrite(chunk, lines)
      @lock.synchronize do
        yield
        @buffer.resize(chunk, lines.sum(&:bytesize), lines.size)
      end
    end

    def judge(loads, shipment, evidence)
      verdicts = shipment.verdicts
      loads.each { |load| load.unsettled = verdicts.empty? ? [] : load.sent.select { |line| verdicts.key?(line) } }
      taken = loads.select { |load| load.stored.positive? }.map(&:stream)
      @backoff.taken(taken, shipment.taken_at) if taken.any?
      loads.group_by(&:stream).each { |stream, own| blame(stream, own, shipment, evidence[stream]) }
    end

    def blame(stream, loads, shipment, evidence)
      tried = shipment.verdicts_on(loads.flat_map(&:unsettled))
      suspects = tried.select { |_line, verdict| verdict.suspect? }
      left = stream.records - loads.sum(&:stored)
      guilty = suspects.empty? ? [] : @backoff.guilty(stream, suspects, left, shipment, evidence)
      guilty.each { |line| tried[line] = Verdict.new(:bad, tried[line].reason) }
      loads.each do |load|
        load.blamed = load.unsettled.filter_map { |line| [line, tried[line].reason] if tried[line]&.kind == :bad }
      end
    end

    def settle(load, shipment)
      put_aside(load)
      stored = load.stored
      return if stored.zero? && load.blamed.empty?

      keep(load.chunk, load.settle) do
        discarded = shipment.claim_discarded(stored)
        @ledger.deliver(stored - discarded) if stored.positive?
        @ledger.lose(discarded, shipment.discard_reason)
        @ledger.reject(load.blamed)
      end
    end

    def put_aside(load)
      @outlet.put_aside(load.blamed)
    rescue SystemCallError
      load.blamed = [] # on a full disk, they stay in the buffer
    end

    def conclude(loads, shipment, mixed)
      @schedule.fit(shipment.fitting_bytes)
      refusals = loads.group_by(&:stream).to_h do |stream, own|
        [stream, refusal(stream, own.flat_map(&:unsettled), shipment)]
      end.compact
      return if refusals.empty?

      @ledger.failure("#{@destination.server}: #{refusals.each_value.first.reason}")
      @backoff.refused(refusals, shipment, mixed, Blindspot.clock)
    end

    # A stream whose oldest lines are all refused has its newest one tried, and is tried again at once if that passes.
    def refusal(stream, lines, shipment)
      verdict = lines.lazy.map { |line| shipment.verdicts[line] }.find { |one| one.kind != :again }
      witnessed = stream.needs_witness
      stream.needs_witness = !witnessed && verdict&.suspect? && stream.chunks.size > 1 && !shipment.taken_at
      stream.lingers_from = Stream::NEVER if lines.any?
      return verdict if lines.any?

      witnessed ? stream.retry_at = Stream::NEVER : @backoff.recovered(stream)
      nil
    end
  end
end
