# frozen_string_literal: true

require 'blindspot_log_file'

module Blindspot
  # What the files that have just appeared in a family are to those that it has: their copies, or other logs.
  class Succession
    # The block takes a file, and a block that it calls with the file's text.
    def initialize(known, arrivals, &opened)
      @known = known.dup
      @arrivals = arrivals.sort_by(&:age)
      @opened = opened
    end

    # Takes from the arrivals the copy of each file that is no more, compressed or not, and yields both.
    def each_copy
      @known.reject(&:place).each do |original|
        @opened.call(original) { |text| original.measure(text) } if original.io
        copy = @arrivals.find { |file| file.rotated? && @opened.call(file) { |text| original.copied_to?(text) } }
        yield original, @arrivals.delete(copy) if copy
      end
    end

    # The other arrivals, oldest first, but for a copy whose original is still there.
    def newcomers
      @arrivals.reject { |file| file.rotated? && @known.any? { |original| being_copied?(original, file) } }
    end

    # The newest of the known files, if the log has been rotated so often since that it is gone.
    def rotated_away
      @known.last(1).reject(&:place).select { newcomers.any?(&:rotated?) }
    end

    # Earlier releases kept no positions for archives, but had read every log that is older than one of theirs.
    def precedes_known?(file)
      file.archive && @known.any? do |other|
        next file.rotation_time.to_s < other.rotation_time.to_s if other.rotated?

        other.place && other.lead.position.positive?
      end
    end

    private

    def being_copied?(original, file)
      return original.place && file.path == "#{original.path}.gz" if file.archive

      !original.rotated? && original.place && file.signature && file.signature == original.signature &&
        !file.quiet?(LogFile::LINGER_SECONDS)
    end
  end
end
