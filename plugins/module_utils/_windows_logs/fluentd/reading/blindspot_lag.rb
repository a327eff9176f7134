# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # Shows in the status how much of a source waits in its files, and why.
  class Lag
    ANY_SOURCE = { 'identifier' => 'fluentd' }.freeze
    LOCK = Mutex.new
    BYTES = {}.compare_by_identity # by source and output

    def initialize(target)
      @target = target
      @unlabelled = []
    end

    def report(families)
      refusals = families.flat_map(&:lanes).filter_map(&:refusal)
      unlabelled, without_room = refusals.partition { |error| error.is_a?(NotYet) }
      report_unlabelled(unlabelled.map { |error| Blindspot.reason(error) })
      cause = without_room.grep(SystemCallError).first || (without_room.first if without_room.any? && all_stuck?)
      cause ? PAUSES.note(self, Blindspot.reason(cause)) : PAUSES.clear(self)
      report_bytes(families.flat_map(&:active))
    end

    def close
      report([])
      LOCK.synchronize { BYTES.delete(self) }
    end

    private

    # Reading is not paused while an output takes the lines of other files.
    def all_stuck?
      @target.outlets.none? { |outlet| outlet.working? && @target.room?(outlet.name, ANY_SOURCE) }
    end

    def report_unlabelled(reasons)
      (@unlabelled - reasons).each { |reason| UNREADABLE.clear(reason) }
      (@unlabelled = reasons).each { |reason| UNREADABLE.note(reason, reason) }
    end

    # Only a change is worth waiting for the outlets' locks.
    def report_bytes(files)
      bytes = @target.outlets.to_h do |outlet|
        [outlet.name, files.sum { |file| [file.size - file.cursors[outlet.name].position, 0].max }]
      end
      return if bytes == @bytes

      LOCK.synchronize do
        BYTES[self] = @bytes = bytes
        @target.outlets.each { |outlet| outlet.report(behind_bytes: BYTES.each_value.sum { _1[outlet.name] }) }
      end
    end
  end
end
