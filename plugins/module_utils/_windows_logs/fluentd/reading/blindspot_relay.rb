# frozen_string_literal: true

require 'blindspot_lag'

module Blindspot
  # Passes on Docker's lines and the events, which cannot be read again for an output that has no room.
  # Their source waits as long as that holds up nothing else. Otherwise that output loses them, and counts them.
  class Relay
    PATIENCE_SECONDS = 8 # with an output that works, and may only be slow
    RETRY_SECONDS = 0.25

    # The block says whether fluentd is stopping.
    def initialize(target, &stopped)
      @target = target
      @outlets = target.outlets.to_h { |outlet| [outlet.name, outlet] }
      @stopped = stopped
      @lost_at = {}
    end

    def pass_on(entries)
      entries.group_by { |entry| entry['container_id'] || entry['channel'] }.each_value { |own| pass_source(own) }
    end

    private

    def pass_source(entries)
      since = Blindspot.clock
      waiting = @outlets.keys
      until (refused = offer(entries, waiting, since)).empty?
        raise refused.values.first if @stopped.call # the events' position then stays where it is

        waiting = refused.keys
        PAUSES.note(self, Blindspot.reason(refused.values.first))
        sleep RETRY_SECONDS
      end
      PAUSES.clear(self)
    end

    # Returns the refusals that are worth waiting for.
    def offer(entries, outputs, since)
      refused = @target.offer(entries, outputs).refused
      refused.reject do |output, error|
        next unless hopeless?(@outlets[output], error, since, entries.first, refused)

        @lost_at[output] = Blindspot.clock
        @outlets[output].lose(entries.size, "#{kind(entries.first)} could not wait: #{Blindspot.reason(error)}")
        true
      end
    end

    def hopeless?(outlet, error, since, entry, refused)
      return false if error.is_a?(NotYet) || !holds_up?(entry, refused)

      now = Blindspot.clock
      lost_at = @lost_at[outlet.name]
      !outlet.working? || since + PATIENCE_SECONDS <= now || (lost_at && lost_at + PATIENCE_SECONDS > now)
    end

    # The lines of all containers come through one port.
    def holds_up?(entry, refused)
      @outlets.each_value.any? do |outlet|
        next false unless outlet.working? && @target.room?(outlet.name, Lag::ANY_SOURCE)

        entry['container_id'] || (!refused.key?(outlet.name) && @target.wants?(outlet.name, entry))
      end
    end

    def kind(entry)
      entry['container_id'] ? "Docker's lines" : "the events of #{entry['channel']}"
    end
  end
end
