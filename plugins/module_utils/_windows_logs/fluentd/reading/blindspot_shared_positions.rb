# frozen_string_literal: true

require 'blindspot_joiner'
require 'blindspot_log_file'

module Blindspot
  # The positions and half-joined entries as all releases read and write them. They are the slowest output's, so that
  # a rollback skips nothing. A line is that of fluentd's in_tail, which release 0.1.0 uses, with two more fields that
  # it ignores: PATH POSITION INODE CHECKSUM SIZE. For each inode, the last line counts.
  class SharedPositions
    LINE = /^\0*+([^\t\n\0]+)\t(\h{16})\t(\h{16})(?:\t(\h{8}|-)\t(\h+))?\r?$/n
    FORGOTTEN = 0xffffffffffffffff
    ALL_OUTPUTS = ''

    attr_reader :checksum

    def initialize(path, joining_path)
      @path = path
      @joining_path = joining_path
      @text = Blindspot.read_state(path) { |bytes| bytes.squeeze("\0") } || ''.b
      @checksum = Zlib.crc32(@text)
      @held = Blindspot.read_state(joining_path, &:itself)
    end

    def intact?
      !@text.empty? && !@text.include?("\0") && @text.end_with?("\n") && @text.each_line.all?(LINE)
    end

    def load
      files = @text.scan(LINE).filter_map { |fields| file_in(*fields) }.to_h { |file| [file.inode, file] }
      held = Format.unpacked(JSON.parse(Joiner.stored(@joining_path)))
      by_family = held.group_by { |_key, entry| entry['path'] }.select { |path, _pairs| path.is_a?(String) }
      Positions::Stored.new(files.values, by_family.transform_values { |pairs| { ALL_OUTPUTS => pairs.to_h } })
    end

    # Yields the old and the new checksum first.
    def save(families)
      @text = families.flat_map(&:files).filter_map { |file| line(file) }.join
      slowest = {}.merge(*families.map { |family| family.slowest_lane.held })
      held = JSON.generate(Format.packed(Format.storable(slowest)))
      Blindspot.replace_file(@joining_path, held) unless held == @held
      @held = held
      yield @checksum, (checksum = Zlib.crc32(@text))
      Blindspot.replace_file(@path, @text)
      @checksum = checksum
    end

    private

    def file_in(path, position, inode, checksum, size)
      return if position.hex == FORGOTTEN || inode.hex.zero?

      cursor = Cursor.new(position.hex, (checksum.hex if checksum&.size == 8), 0)
      LogFile.new(path.force_encoding(Encoding::UTF_8), inode.hex, { ALL_OUTPUTS => cursor }, size.to_s.hex)
    end

    # An earlier release would send an archive's raw bytes. It is told of a deleted file, and counts that as lost.
    def line(file)
      cursor = file.saved_cursors.each_value.min_by(&:position)
      return if file.inode.nil? || (file.archive && cursor.position >= file.size)

      path, inode = file.archive ? [file.path.delete_suffix('.gz'), file.inode ^ FORGOTTEN] : [file.path, file.inode]
      checksum = cursor.checksum ? format('%08x', cursor.checksum) : '-'
      path.b.tr("\t\n", '?') << format("\t%016x\t%016x\t%s\t%x\n", cursor.position, inode, checksum, file.size)
    end
  end
end
