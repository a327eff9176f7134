# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # Decides which files stay open. An open file can be read after its deletion, but gets in the way of some writers.
  # And Server 2019 keeps a deleted file's name, and so its folder, for as long as it is open.
  class Handles
    MAX_OPEN = 500
    SPARE = 12 # for the buffers and the connections
    REVIEW_SECONDS = 3
    PAUSED_SECONDS = 60

    def initialize(disk, keeps_open)
      @disk = disk
      @most = @limit = keeps_open ? MAX_OPEN : 0
      @reviewed_at = {}.compare_by_identity # of each open file; the one that was used longest ago comes first
    end

    def new_round
      @most = @reviewed_at.empty? || spare? ? [@most + 1, @limit].min : @reviewed_at.size / 2
      release
    end

    # Yields each open file that has left its place, or that can no longer be opened as its deletion is pending.
    def review
      now = Blindspot.clock
      @reviewed_at.select { |_file, time| time + REVIEW_SECONDS <= now }.each_key do |file|
        @reviewed_at[file] = now
        yield file, :gone unless file.in_danger? || still_there?(file)
      rescue Errno::EACCES
        yield file, :denied
      rescue SystemCallError
        next
      end
    end

    def keep(file, io)
      file.close unless file.io.equal?(io)
      file.io = io
      @reviewed_at[file] = @reviewed_at.delete(file) || Blindspot.clock
    end

    def close(file)
      @reviewed_at.delete(file)
      file.close
    end

    # One that may be deleted has only this handle, and so goes last.
    def release
      open = @reviewed_at.each_key
      close(open.find { |file| !file.in_danger? } || open.first) while @reviewed_at.size > @most
    end

    private

    def spare?
      spare = []
      SPARE.times { spare << File.open(File::NULL) }
    rescue SystemCallError
      false
    ensure
      spare.each(&:close)
    end

    # Closing a file for a moment completes a pending deletion, whether or not an error has shown it.
    def still_there?(file)
      return false unless @disk.found?(file.place, file.inode)

      file.measure
      return true if file.lead.position < file.size && file.read_at + PAUSED_SECONDS > Blindspot.clock

      close(file)
      file.read_at = Blindspot.clock
      io = @disk.open_as(file.place, file.inode)
      keep(file, io) if io
      !io.nil?
    end
  end
end
