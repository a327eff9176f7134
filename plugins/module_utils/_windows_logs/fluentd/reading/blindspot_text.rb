# frozen_string_literal: true

require 'zlib'

module Blindspot
  # How far an output has got in a file, and after how many entries.
  Cursor = Struct.new(:position, :checksum, :passed)
  Cursor::START = Cursor.new(0, nil, 0).freeze

  # The content of an open file: cuts it into batches of whole lines, and tells whether it is still the same text.
  class Text
    MAX_LINES = 2000
    MAX_LINE_BYTES = 16 * 1024 * 1024
    MORE_BYTES = 128 * 1024
    # A cursor's checksum is that of the first bytes, and of those before its position.
    HEAD_BYTES = 512
    TAIL_BYTES = 128
    BYTE_ORDER_MARKS = { "\xEF\xBB\xBF".b => 'UTF-8', "\xFF\xFE".b => 'UTF-16LE', "\xFE\xFF".b => 'UTF-16BE' }.freeze
    LINE_ENDS = Hash.new(["\n".b, "\r\n".b]).merge('UTF-16LE' => ["\n\0".b, "\r\0\n\0".b],
                                                   'UTF-16BE' => ["\0\n".b, "\0\r\0\n".b]).freeze
    NOT_ZERO = /[^\0]/n

    # `lines` are UTF-8 bytes, from `offset` up to `position`.
    Batch = Struct.new(:lines, :offset, :position, :checksum)
    # The file's bytes from `start` on, of which those from the index `from` on are unread.
    Window = Struct.new(:data, :start, :from, :encoding)

    class Overwritten < StandardError; end

    def initialize(io, archive = nil)
      @io = io
      @archive = archive
    end

    def size
      @archive ? @archive.size(@io) : @io.size
    end

    def bytes(offset, count)
      return @archive.bytes(@io, offset, count) if @archive

      @io.sysseek(offset)
      @io.sysread(count)
    rescue EOFError
      ''.b
    end

    # The length and checksum of its first bytes. Zeros may be room that the writer has yet to fill.
    def signature
      length = (head.rindex(NOT_ZERO) || -1) + 1
      [length, Zlib.crc32(head.byteslice(0, length))] if length.positive?
    end

    def begins_with?(signature)
      Zlib.crc32(head.byteslice(0, signature.first)) == signature.last
    end

    def leads_to?(cursor)
      count = [cursor.position, TAIL_BYTES].min
      count.zero? || fits?(cursor, bytes(cursor.position - count, count))
    end

    # The whole lines in about `count` bytes, or nil. With a `loose_end`, a last line counts even without its end:
    # if that is :growing, all but a character that is not yet whole. The block may shorten the bytes between two
    # indices, by returning another end.
    def batch(cursor, count, encoding, loose_end)
      window = window_at(cursor, count, encoding)
      stray = stray_line_end(window, cursor)
      window.from += stray
      last = end_of_lines(window) || (loose_end && end_of_text(window, loose_end)) || (window.from if stray.positive?)
      return unless last

      last = yield window.data, window.from, last
      position = window.start + last
      Batch.new(decoded(window, last), window.start + window.from, position, checksum(position, before(window, last)))
    end

    private

    def head
      @head ||= @archive ? @archive.head(@io, HEAD_BYTES) : bytes(0, HEAD_BYTES)
    end

    def window_at(cursor, count, encoding)
      start = [cursor.position - TAIL_BYTES, 0].max
      mark, marked = BYTE_ORDER_MARKS.find { |bytes, _name| head.start_with?(bytes) }
      data = bytes(start, cursor.position - start + count)
      window = Window.new(data, start, [cursor.position, mark&.bytesize || 0].max - start, marked || encoding)
      raise Overwritten unless cursor.position.zero? || fits?(cursor, before(window, cursor.position - start))

      @head = nil if head.bytesize < HEAD_BYTES # it may have grown meanwhile
      window
    end

    def before(window, index)
      window.data.byteslice([index - TAIL_BYTES, 0].max...index) || ''.b
    end

    def checksum(position, before)
      Zlib.crc32(before, Zlib.crc32(head.byteslice(0, [position, HEAD_BYTES].min)))
    end

    # Release 0.1.0 stored no checksum, but its positions are at the start of a line.
    def fits?(cursor, before)
      return false if before.bytesize < [cursor.position, TAIL_BYTES].min

      cursor.checksum ? cursor.checksum == checksum(cursor.position, before) : before.end_with?("\n", "\n\0")
    end

    # The length of the end of a line that has been sent without it.
    def stray_line_end(window, cursor)
      ends = LINE_ENDS[window.encoding]
      return 0 if cursor.position.zero? || before(window, window.from).end_with?(ends.first)

      ends.find { |line_end| window.data.byteslice(window.from, line_end.bytesize) == line_end }&.bytesize || 0
    end

    # Reads on while the window has no whole line.
    def end_of_lines(window)
      data, start, from = *window
      limit = data.bytesize
      limit = (from + limit) / 2 while data.byteslice(from...limit).count("\n") > MAX_LINES
      until (found = last_line_end(window, limit))
        return data.bytesize if data.bytesize >= MAX_LINE_BYTES

        if limit == data.bytesize
          more = bytes(start + limit, [limit, MORE_BYTES].max)
          return if more.empty?

          data << more
        end
        limit = [limit + [limit, MAX_LINES].max, data.bytesize].min
      end
      found
    end

    # In UTF-16, the same two bytes at an odd place are halves of other characters.
    def last_line_end(window, limit)
      line_end = LINE_ENDS[window.encoding].first
      width = line_end.bytesize
      at = limit - width
      while at >= window.from && (at = window.data.rindex(line_end, at)) && at >= window.from
        return at + width if ((window.start + at) % width).zero?

        at -= 1
      end
    end

    def end_of_text(window, loose_end)
      data, start, from, encoding = *window
      last = (data.rindex(NOT_ZERO) || -1) + 1
      last += 1 if encoding.start_with?('UTF-16') && (start + last).odd? && last < data.bytesize
      if loose_end == :growing
        whole = last.downto([last - 3, from].max)
        last = whole.find { |at| data.byteslice(from...at).force_encoding(encoding).valid_encoding? } || last
      end
      last if last > from
    end

    def decoded(window, last)
      lines = window.data.byteslice(window.from...last)
      window.encoding == 'UTF-8' ? lines : lines.encode('UTF-8', window.encoding, invalid: :replace, undef: :replace).b
    end
  end
end
