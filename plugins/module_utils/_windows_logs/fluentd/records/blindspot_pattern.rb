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

    def match?(regexp, text)
      @watcher ||= Thread.new { watch }
      @matches += 1
      @thread = Thread.current
      regexp.match?(text)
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
      Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID)
    end
  end

  # A drop filter's pattern. Each text that it cannot judge costs a third of a second. After a few of those, texts that
  # are as long are not tried for a while: first those of the same source, and then those of all.
  class Pattern
    UNDECIDED = "a drop filter's pattern takes too long on it"
    WATCHDOG = Watchdog.new
    MEMORY_SECONDS = 30
    MOST_FOR_ONE = 3
    MOST_FOR_ALL = 15
    Overrun = Struct.new(:at, :source, :bytes)

    def initialize(text)
      @regexp = Regexp.new(text)
      @overruns = []
    end

    # True or false, or nil if that cannot be told.
    def match(text, source)
      WATCHDOG.match?(@regexp, text) if @overruns.empty? || worth_trying?(text, source)
    rescue Watchdog::Overdue
      @overruns << Overrun.new(Blindspot.clock, source, text.bytesize)
      nil
    end

    private

    def worth_trying?(text, source)
      oldest = Blindspot.clock - MEMORY_SECONDS
      @overruns.shift while @overruns.any? && @overruns.first.at < oldest
      own = @overruns.select { |overrun| overrun.source == source }
      [[own, MOST_FOR_ONE], [@overruns, MOST_FOR_ALL]].none? do |overruns, most|
        overruns.size >= most && overruns.any? { |overrun| overrun.bytes <= text.bytesize }
      end
    end
  end
end
