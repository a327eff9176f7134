# frozen_string_literal: true

require 'zlib'

module Blindspot
  # The text in a gzip file. It remembers how far it has unpacked, so the file need not stay open in between.
  class Archive
    PACKED_BYTES = 4096 # at a time; they unpack to 4 MiB at worst
    GZIP = 16 + Zlib::MAX_WBITS
    MAX_STREAMS = 8 # one for each output that is at a place of its own

    # `window` is the text from `start` on that has been unpacked, from the file's first `consumed` bytes.
    Stream = Struct.new(:inflater, :consumed, :start, :window, :ended)

    # What is wrong with the file, once that has shown.
    attr_reader :damage

    def initialize
      @streams = []
      @known = 0
    end

    def bytes(io, offset, count)
      stream = stream_before(offset)
      loop do
        passed = [offset - stream.start, stream.window.bytesize].min
        stream.window = stream.window.byteslice(passed..)
        stream.start += passed
        break if stream.ended || stream.window.bytesize >= count

        unpack(stream, io)
      end
      stream.window.byteslice(0, count)
    end

    def head(io, count)
      @head ||= Archive.new.then { |own| own.bytes(io, 0, count).tap { own.rest } }
    end

    # Until its end has been seen, the file's last four bytes give an estimate.
    def size(io)
      return @size if @size

      io.sysseek([io.size - 4, 0].max)
      [io.sysread(4).unpack1('V').to_i, @known + 1].max
    rescue EOFError
      1
    end

    def ended?
      !@size.nil?
    end

    def rest
      @streams.each { |stream| stream.inflater.close }.clear
    end

    private

    def stream_before(offset)
      nearest = @streams.select { |stream| stream.start <= offset }.max_by(&:start)
      return nearest if nearest

      @streams.shift.inflater.close if @streams.size >= MAX_STREAMS
      Stream.new(Zlib::Inflate.new(GZIP), 0, 0, ''.b).tap { |stream| @streams << stream }
    end

    # A gzip file may have several members.
    def unpack(stream, io)
      inflater = stream.inflater
      io.sysseek(stream.consumed)
      packed = io.sysread(PACKED_BYTES)
      inflater.reset if inflater.finished?
      before = inflater.total_in
      stream.window << inflater.inflate(packed)
      stream.consumed += inflater.total_in - before
      inflater.flush_next_in
      @known = [@known, stream.start + stream.window.bytesize].max
      finish(stream, nil) if inflater.finished? && stream.consumed >= io.size
    rescue EOFError
      finish(stream, 'it is cut short')
    rescue Zlib::Error => e
      stream.window << inflater.flush_next_out
      finish(stream, e.message)
    end

    def finish(stream, damage)
      stream.ended = true
      @size = stream.start + stream.window.bytesize
      @damage = damage
    end
  end
end
