# frozen_string_literal: true

require 'blindspot_batch'
require 'blindspot_stored_record'

module Blindspot
  # Passes stored records through the filters in force. Each output gets one copy at most.
  class Handover
    def initialize(router)
      @router = router
      @batches = Hash.new { |all, name| all[name] = Batch.new(router.feeds[name].outlet.destination) }
    end

    # Returns :taken, :waits while its pod's labels are asked for, or :stays if no pipeline to the outputs `names` can
    # take it. Those in `served` have it already. `line` is the record as buffered for the one output in `names`.
    def add(stored, names, served: [], line: nil)
      line = nil if stored.mask
      @router.synchronize do
        found = names.to_h { |name| [name, usable(@router.feeds[name].ways_of(stored), stored, line)] }.compact
        judged = found.except(*served).flat_map do |name, records|
          records.map { |record, ways| [@batches[name], record, ways.to_h { |way| [way, way.drops?(record)] }] }
        end
        judged.each { |batch, record, verdicts| hand(batch, record, verdicts, stored, line) }
        found.empty? ? :stays : :taken
      end
    rescue NotYet
      :waits
    end

    def batch(name)
      @batches[name]
    end

    def counts
      { sent: @batches.each_value.sum { |batch| batch.lines.each_value.sum(&:size) },
        dropped: @batches.each_value.sum(&:dropped) }
    end

    # Returns the chunks that hold the records now.
    def commit
      @batches.flat_map { |name, batch| @router.feeds[name].outlet.store(batch) }
    end

    private

    # A line that stays as it is has its tenant and index already.
    def usable(records, stored, line)
      records.each do |record, ways|
        ways.reject! { |way| way.unsure || (way.doubt && !(line && way.leaves?(stored, record))) }
      end
      records if records.all? { |_record, ways| ways.any? }
    end

    # `verdicts` says for each way whether it drops the record.
    def hand(batch, record, verdicts, stored, line)
      return batch.lose(1, record.lost) if record.lost
      return batch.drop if verdicts.values.all?
      return batch.set_aside << [verdicts.key(nil).json(record), Pattern::UNDECIDED] unless (way = verdicts.key(false))

      line && way.leaves?(stored, record) ? batch.keep(record.origin.source, line) : batch.pass(way, record)
    end
  end
end
