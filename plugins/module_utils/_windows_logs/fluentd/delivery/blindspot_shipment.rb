# frozen_string_literal: true

require 'blindspot_verdict'

module Blindspot
  # One attempt to deliver some lines, in as many requests as it takes to have a verdict on each.
  #
  # A request that is refused without a name is halved until the records at fault stand alone. That goes on only while
  # the store shows that it takes other lines of the stream.
  class Shipment
    PATIENCE = 2 # records that are refused alone, before the newest one is tried
    PLAINLY_TOO_LARGE = 16 * 1024

    # `verdicts` has those of the lines that were not stored. `stop` is the one that has ended the attempt early.
    # `taken_at` and `refused_at` are when the last request that was taken, and the first that was not, began.
    attr_reader :verdicts, :stop, :began_at, :taken_at, :refused_at, :refused_bytes, :fitting_bytes, :discard_reason

    # `mixed` says that the lines are of several streams, and `trusted` that the store has just taken one of theirs.
    # A `wary` one starts with single records, because the store has refused those before.
    def initialize(destination, request_bytes, mixed:, trusted:, wary:)
      @wary = wary && !trusted
      @destination = destination
      @request_bytes = request_bytes
      @mixed = mixed
      @trusted = trusted
      @verdicts = {}.compare_by_identity
      @suspects = []
      @discarded = 0
    end

    # When its last request began.
    def asked_at = @began

    # It ends early once the block is true.
    def deliver(groups)
      @began_at = Blindspot.clock
      @queue = groups.flat_map { |lines| requests(lines) }
      single_out if @wary
      ask(@queue.shift) until @queue.empty? || @stop || yield
      @queue.flatten(1).each { |line| @verdicts[line] = @stop || Verdict::AGAIN }
      self
    end

    # Of those among the lines that the store has judged, and not only left unsent.
    def verdicts_on(lines)
      lines.each_with_object({}.compare_by_identity) do |line, judged|
        judged[line] = @verdicts[line] unless @verdicts[line].equal?(@stop)
      end
    end

    # How many of so many stored lines count as discarded by the store. Each is claimed once.
    def claim_discarded(count)
      [@discarded, count].min.tap { |claimed| @discarded -= claimed }
    end

    private

    def requests(lines)
      return [lines] if lines.sum(&:bytesize) <= @request_bytes

      bytes = 0
      lines.slice_before { |line| (bytes += line.bytesize) > @request_bytes && (bytes = line.bytesize) }.to_a
    end

    def single_out
      first = @queue.shift
      @queue.unshift(*first.take(PATIENCE).zip, *[first.drop(PATIENCE)].reject(&:empty?))
    end

    def ask(lines)
      @began = Blindspot.clock
      answer = @destination.deliver(lines)
      return judge_each(lines, answer) if answer.is_a?(Array)
      return discard(lines, answer) && taken if answer.kind == :stored

      refused(lines)
      answer.suspect? || answer.kind == :bad ? narrow(lines, answer) : halt(lines, answer)
    end

    def discard(lines, verdict)
      @discard_reason = verdict.reason if verdict.discarded.positive?
      @discarded += [verdict.discarded, lines.size].min
    end

    def refused(lines)
      @refused_at ||= @began
      @refused_bytes = lines.sum(&:bytesize)
    end

    # What was refused before may only have met a store that has been mended since, so it gets another try.
    def taken
      @taken_at = @began
      return if @trusted || !@refused_at

      @trusted = true
      earlier = @verdicts.select { |_line, verdict| verdict.suspect? }
      earlier.each_key { |line| @verdicts.delete(line) }
      @queue.unshift(*(earlier.each_value.all?(&:named) && earlier.any? ? requests(earlier.keys) : earlier.keys.zip))
      @suspects.clear
    end

    def halt(lines, verdict)
      @queue.unshift(lines)
      @stop = verdict
    end

    def judge_each(lines, verdicts)
      refused(lines) unless verdicts.all?(Verdict::STORED)
      taken if verdicts.include?(Verdict::STORED)
      again = []
      lines.zip(verdicts) do |line, verdict|
        next again << line if verdict.kind == :again

        @verdicts[line] = verdict unless verdict.kind == :stored
      end
      @queue.unshift(again) if again.any?
      first = verdicts.index(&:suspect?)
      suspect(lines[first], verdicts[first]) if first && again.any?
    end

    def narrow(lines, verdict)
      @fitting_bytes = @refused_bytes / 2 if verdict.kind == :too_large && lines.size > 1
      return halt(lines, verdict) if @mixed
      return @queue.unshift(*lines.each_slice((lines.size + 1) / 2)) if lines.size > 1

      oversized = verdict.kind == :too_large && @refused_bytes > PLAINLY_TOO_LARGE
      return @verdicts[lines.first] = Verdict.new(:bad, verdict.reason) if oversized || verdict.kind == :bad

      suspect(lines.first, verdict)
    end

    def suspect(line, verdict)
      @verdicts[line] = verdict
      return if @trusted || @queue.empty? || (@suspects << line).size < PATIENCE
      return @stop = Verdict.new(verdict.kind, verdict.reason) if @suspects.size > PATIENCE

      *others, newest = @queue.pop
      @queue.push(others) if others.any?
      @queue.unshift([newest])
    end
  end
end
