# frozen_string_literal: true

require 'blindspot_log_file'

module Blindspot
  # Keeps the positions on disk. A line is that of fluentd's in_tail, which release 0.1.0 uses, with two more fields
  # that it ignores: PATH POSITION INODE CHECKSUM SIZE. For each inode, the last line counts.
  class Positions
    LINE = /\A([^\t]+)\t(\h{16})\t(\h{16})(?:\t(\h{8}|-)\t(\h+))?\r?\n/
    FORGOTTEN = 0xffffffffffffffff
    SPARE_LINES = 5000

    attr_reader :files # by inode

    def initialize(path)
      @path = path
      @files = {}
      File.binread(path).each_line { |line| load(LINE.match(line)) } if File.exist?(path)
      @stale = true
    end

    # A failure costs nothing yet: the records have been passed on, and the next call writes all positions again.
    def save(file = nil)
      if @stale || @lines > (2 * @files.size) + SPARE_LINES
        rewrite
      elsif file
        @io.syswrite(text = line(file)) == text.bytesize or raise Errno::ENOSPC
        @lines += 1
      end
      PAUSES.clear(self)
    rescue SystemCallError => e
      @stale = true
      PAUSES.note(self, "the positions cannot be saved: #{Blindspot.reason(e)}")
    end

    def forget(file)
      @files.delete(file.inode) if @files[file.inode].equal?(file)
      @stale = true
    end

    def close
      @stale = true
      save
      @io&.close
    end

    private

    def load(match)
      return unless match

      position, inode, size = match.values_at(2, 3, 5).map { |hex| hex.to_s.to_i(16) }
      return if position == FORGOTTEN || inode.zero?

      checksum = match[4].to_i(16) if match[4]&.size == 8
      @files[inode] = LogFile.new(match[1].force_encoding(Encoding::UTF_8), inode, position, checksum, size)
    end

    def line(file)
      checksum = file.checksum ? format('%08x', file.checksum) : '-'
      file.path.b.tr("\t\n", '?') << format("\t%016x\t%016x\t%s\t%x\n", file.position, file.inode, checksum, file.size)
    end

    def rewrite
      @io&.close
      Blindspot.replace_file(@path, @files.each_value.map { |file| line(file) }.join)
      @io = File.open(@path, 'ab')
      @lines = @files.size
      @stale = false
    end
  end
end
