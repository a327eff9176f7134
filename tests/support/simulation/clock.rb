# frozen_string_literal: true

# Sets this process's wall clock back by as many hours as the file SIMULATED_CLOCK has bytes.
module SimulatedClock
  UNITS = { float_second: 1, second: 1, millisecond: 10**3, microsecond: 10**6, nanosecond: 10**9 }.freeze

  def self.behind = 3600 * File.size(ENV.fetch('SIMULATED_CLOCK'))

  # For Time.
  module Now
    def now(...) = super - SimulatedClock.behind
  end

  # For Process.
  module Realtime
    def clock_gettime(clock, unit = :float_second)
      clock == Process::CLOCK_REALTIME ? super - (SimulatedClock.behind * UNITS.fetch(unit)) : super
    end
  end

  Time.singleton_class.prepend(Now)
  Process.singleton_class.prepend(Realtime)
end
