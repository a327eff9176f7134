# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # Interrupts a match that takes too long. Ruby's matcher backtracks, so a short text can keep it busy for years.
  # One thread at a time may use it.
  class Watchdog
    class Overdue < StandardError; end

    LOOK_SECONDS = 0.1
    LEAST_LOOKS = 2
    LEAST_CPU_SECONDS = 0.15 # so that a machine which is only busy sets nothing aside

    def initialize
      @matches = 0
    end

    def guard
      @watcher ||= Thread.new { watch }
      @matches += 1
      @thread = Thread.current
      yield
    ensure
      @thread = nil
    end

    private

    def watch
      loop do
        match = @matches
        began = cpu
        looks = 0
        while sleep(LOOK_SECONDS) && match == @matches && @thread
          next unless (looks += 1) >= LEAST_LOOKS && cpu > began + LEAST_CPU_SECONDS

          break @thread&.raise(Overdue)
        end
      end
    end

    def cpu
      Process.times.then { |times| times.utime + times.stime } # Ruby for Windows has no CPU clock
    end
  end

  # An admin's pattern. Each text that it cannot judge costs a third of a second, so a source with many of those
  # has to wait in between, and leaves at least half of the time to the others.
  class Pattern
    UNDECIDED = "a drop filter's pattern takes too long on it"
    WATCHDOG = Watchdog.new
    # So many overruns in so many seconds.
    MOST_FOR_ONE = [3, 2].freeze
    MOST_FOR_ALL = [15, 10].freeze
    REMEMBERED = 10_000 # texts, which come again with a batch that had to wait, and for each output
    Overrun = Struct.new(:at, :source)

    def initialize(text, watchdog = WATCHDOG)
      @regexp = Regexp.new(text)
      @watchdog = watchdog
      @overruns = []
      @undecided = {}
    end

    # True or false, or nil if that cannot be told.
    def match(text, source)
      in_time(text, source) { @regexp.match?(text) }
    end

    # The text with the replacement for each match, or nil if that cannot be told.
    def replace(text, source, replacement)
      in_time(text, source) { @regexp.match?(text) ? text.gsub(@regexp) { replacement } : text }
    end

    private

    def in_time(text, source, &)
      return if !@undecided.empty? && @undecided.key?(text.hash)

      take_turns(source) unless @overruns.empty?
      @watchdog.guard(&)
    rescue Watchdog::Overdue
      @overruns << Overrun.new(Blindspot.clock, source)
      @undecided.shift if @undecided.size >= REMEMBERED
      @undecided[text.hash] = nil
    end

    def take_turns(source)
      @overruns.shift while @overruns.any? && @overruns.first.at + MOST_FOR_ALL.last < Blindspot.clock
      own = @overruns.select { |overrun| overrun.source == source }
      return unless own.any? && (too_many?(own, *MOST_FOR_ONE) || too_many?(@overruns, *MOST_FOR_ALL))

      raise NotYet, "a pattern takes too long on many lines of #{source}"
    end

    def too_many?(overruns, count, seconds)
      overruns.size >= count && overruns[-count].at + seconds > Blindspot.clock
    end
  end
end
