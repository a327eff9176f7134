# frozen_string_literal: true

require 'zlib'
require 'blindspot_support'

module Blindspot
  # One file under whatever name it has, and how far it has been read.
  class LogFile
    BATCH_BYTES = 128 * 1024
    BATCH_LINES = 2000
    MAX_LINE_BYTES = 16 * 1024 * 1024
    # A checksum of the first bytes, and of those before the position, tells whether it is still the same text.
    HEAD_BYTES = 512
    TAIL_BYTES = 128
    BYTE_ORDER_MARKS = { "\xEF\xBB\xBF".b => 'UTF-8', "\xFF\xFE".b => 'UTF-16LE', "\xFE\xFF".b => 'UTF-16BE' }.freeze
    LINE_ENDS = Hash.new("\n".b).merge('UTF-16LE' => "\n\0".b, 'UTF-16BE' => "\0\n".b).freeze

    # `lines` are UTF-8 bytes, from `offset` up to `position`. `more` says that the file has more to read.
    Batch = Struct.new(:lines, :offset, :position, :checksum, :more)

    # `path` is the last name that fitted a pattern, and `place` where the file is now, if anywhere.
    attr_accessor :path, :place, :size, :modified, :moved_at, :denied_at, :reviewed_at, :read_at, :io
    attr_reader :inode, :position, :checksum

    def initialize(path, inode, position = 0, checksum = nil, size = 0)
      @path = @place = path
      @inode = inode
      @position = position
      @checksum = checksum
      @size = size
      @modified = 0
      @reviewed_at = @read_at = Blindspot.clock
    end

    def unread_bytes
      [@size - @position, 0].max
    end

    def close
      @io&.close
      @io = nil
    end

    # The next whole lines, or nil. When `final`, a last line counts even without its end.
    def batch(encoding, final)
      start = @position < HEAD_BYTES ? 0 : @position - TAIL_BYTES
      data = bytes(start, @position - start + BATCH_BYTES)
      head = start.zero? ? data : bytes(0, HEAD_BYTES)
      return start_again && batch(encoding, final) unless same_text?(head, before(data, @position - start))

      mark, marked = BYTE_ORDER_MARKS.find { |bytes, _name| head.start_with?(bytes) }
      encoding = marked || encoding
      first = [@position, mark&.bytesize || 0].max - start
      last = end_of_lines(data, start, first, LINE_ENDS[encoding], final)
      @size = @io.size
      return unless last

      Batch.new(lines(data.byteslice(first...last), encoding), start + first, start + last,
                checksum_of(head, start + last, before(data, last)), start + last < @size)
    end

    def advance(batch)
      @position = batch.position
      @checksum = batch.checksum
      @read_at = Blindspot.clock
    end

    private

    def bytes(offset, count)
      @io.sysseek(offset)
      @io.sysread(count)
    rescue EOFError
      ''.b
    end

    def before(data, index)
      data.byteslice([index - TAIL_BYTES, 0].max...index) || ''.b
    end

    def checksum_of(head, position, before)
      Zlib.crc32(before, Zlib.crc32(head.byteslice(0, [position, HEAD_BYTES].min)))
    end

    # Release 0.1.0 stored no checksum, but its positions are at the start of a line.
    def same_text?(head, before)
      return true if @position.zero?
      return false if before.bytesize < [@position, TAIL_BYTES].min

      @checksum ? @checksum == checksum_of(head, @position, before) : before.end_with?("\n", "\n\0")
    end

    def start_again
      HEALTH.lose(1, "#{@path.scrub} was overwritten with #{unread_bytes} bytes unread") if unread_bytes.positive?
      @position = @size = 0
    end

    # Reads on into `data` while it has no whole line.
    def end_of_lines(data, start, first, line_end, final)
      limit = data.bytesize
      limit = (first + limit) / 2 while data.byteslice(first...limit).count("\n") > BATCH_LINES
      until (found = last_line_end(data, start, first, limit, line_end))
        more = data.bytesize < MAX_LINE_BYTES ? bytes(start + data.bytesize, [data.bytesize, BATCH_BYTES].max) : nil
        return data.bytesize if more.nil? || (more.empty? && final && data.bytesize > first)
        return if more.empty? && limit == data.bytesize

        limit = (data << more).bytesize
      end
      found
    end

    # In UTF-16, the same two bytes at an odd place are halves of other characters.
    def last_line_end(data, start, first, limit, line_end)
      width = line_end.bytesize
      at = limit - width
      while at >= first && (at = data.rindex(line_end, at)) && at >= first
        return at + width if ((start + at) % width).zero?

        at -= 1
      end
    end

    # A writer that does not append leaves zeros where the file was emptied.
    def lines(data, encoding)
      data = data.encode('UTF-8', encoding, invalid: :replace, undef: :replace).b unless encoding == 'UTF-8'
      (data.start_with?("\0") ? data.sub(/\A\0+/, '') : data).lines
    end
  end
end
