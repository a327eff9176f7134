# frozen_string_literal: true

require 'blindspot_archive'
require 'blindspot_formats'
require 'blindspot_text'

module Blindspot
  # One log under whatever name it has, also once it is compressed, and how far each output has got in it.
  class LogFile
    QUIET_SECONDS = 3
    LINGER_SECONDS = 5 # a writer may go on after its file was renamed or deleted
    ROTATION_TIME = %r{\d{8}-\d{6}(?=[^/]*\z)}

    # `path` is the last name that fitted a pattern, and `place` where the file is now, if anywhere.
    # `size` is that of its text, `modified` its time as the file system gives it, and `rank` its place in its family.
    attr_accessor :path, :place, :inode, :size, :modified, :signature, :cursors, :io, :archive, :family, :rank
    # On our clock: when it left its name, could first not be opened although it is open, and was last read.
    attr_accessor :left_at, :denied_at, :read_at
    # It is from an earlier run, and has not been seen in this one. `unread` is the number of lines that nobody got.
    # If it was `rotated_away`, its end or whole files after it may have been missed.
    # It is `watched` while a pattern has led to it.
    attr_accessor :unseen, :unread, :rotated_away, :watched

    def initialize(path, inode, cursors, size = 0, archive: false)
      @path = @place = path
      @inode = inode
      @cursors = cursors
      @size = size
      @archive = Archive.new if archive
      @modified = 0
      @changed_at = @read_at = Blindspot.clock
    end

    def name
      @path.scrub
    end

    def text
      Text.new(@io, @archive)
    end

    def lead
      @cursors.each_value.max_by(&:position)
    end

    def unread_by?(output)
      @cursors[output].position < @size
    end

    def rotated?
      Format.family(name) != name
    end

    # Sorts the files of a family from the oldest on. An archive's own time is that of its compression.
    def age
      [rotated? ? 0 : 1, rotation_time || '', @modified, -@path.size]
    end

    def missed_before?(other)
      return rotated? && !other.place.nil? unless other.rotated?

      !@archive.nil? && rotation_time.to_s < other.rotation_time.to_s
    end

    def rotation_time
      name[ROTATION_TIME]
    end

    # Takes note of what the open file holds now. A file may have `changed` and kept its size, as zeros were filled.
    def measure(text = self.text, changed: false)
      return measure_archive(text) if @archive

      size = text.size
      @changed_at = Blindspot.clock if changed || size != @measured
      @measured = size
      @size = size unless quiet?
      @signature = text.signature unless @signature&.first == Text::HEAD_BYTES
    end

    # Whether a file with its inode is still this log. An archive does not change, so it need not be unpacked.
    def still?(io)
      return io.stat.mtime.to_f.eql?(@modified) if @archive

      text = Text.new(io)
      (@signature.nil? || text.begins_with?(@signature)) && text.leads_to?(lead)
    end

    # A copy may have been made just before the last lines that were read.
    def copied_to?(text)
      return lead.checksum && text.leads_to?(lead) unless @signature
      return false unless text.begins_with?(@signature)

      text.leads_to?(lead) || (@signature.first == Text::HEAD_BYTES && text.size < lead.position)
    end

    def continue_in(copy)
      @path = @place = copy.path
      @inode = copy.inode
      @archive = copy.archive
      @modified = copy.modified
      @size = @measured = copy.size
      @unseen = @unread = @rotated_away = @left_at = @denied_at = nil
    end

    def advance(outputs, cursor)
      @read_at = Blindspot.clock if cursor.position > lead.position
      outputs.each { |output| @cursors[output] = cursor }
    end

    # The disk keeps the outputs' present cursors until they are released, so that a restart reads on from there.
    def pin(outputs)
      @pinned = { **@cursors.slice(*outputs), **@pinned || {} }
    end

    # Whether any was pinned.
    def release(outputs)
      @pinned && outputs.count { |output| @pinned.delete(output) }.positive?
    end

    def saved_cursors
      @pinned ? @cursors.merge(@pinned) : @cursors
    end

    # For an archive whose lines were read before it was compressed.
    def pass_over
      advance(@cursors.keys, Cursor.new(@size, nil, 0))
    end

    # When all outputs have got to its end.
    def rest
      @archive &&= Archive.new.tap { @archive.rest }
      @left_at = nil if @place
    end

    def quiet?(seconds = QUIET_SECONDS)
      @changed_at + seconds <= Blindspot.clock
    end

    # What to do with a last line that has no end. See Text#batch.
    def loose_end
      return :final if @archive

      (leaving_for ? :final : :growing) if quiet?
    end

    # The seconds since it was renamed or deleted, or nil.
    def leaving_for
      (since = @denied_at || @left_at) && (Blindspot.clock - since)
    end

    def lingering?
      (seconds = leaving_for) && seconds < LINGER_SECONDS
    end

    def in_danger?
      @place.nil? || !@denied_at.nil?
    end

    def close
      @io&.close
      @io = nil
    end

    private

    # What was learned of its size earlier is better than an estimate.
    def measure_archive(text)
      return if @cursors.each_value.all? { |cursor| cursor.position >= @size }

      @signature ||= text.signature
      @size = @archive.ended? ? text.size : [@size, text.size].max
    end
  end
end
