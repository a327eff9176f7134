# frozen_string_literal: true

require 'blindspot_format'

module Blindspot
  # pods/NAMESPACE_POD_UID/CONTAINER/RESTARTS.log, as containerd writes it.
  class CriFormat < Format
    LINE = /\A#{RFC3339} std(?:out|(e)rr) (?:F|(P))\S*(?: |\r?$)/
    PIECE = /^\S+ std(?:out|err) P/
    PATH = %r{/([a-z0-9-]+)_([a-z0-9.-]+)_([\w-]+)/([^/]+)/(\d*)[^/]*\z}
    FRACTION_AT = '2026-02-02T14:14:03.'.size

    # Most lines differ from the one before only in the second's fraction, which saves taking them apart.
    def read(lines, path, offset)
      enter(path) unless path == @path
      entries = []
      lines.each do |line|
        offset += line.bytesize
        at = @start && line.start_with?(@start) && line.index(@rest, FRACTION_AT)
        next take_apart(line, offset, entries) unless at && at <= FRACTION_AT + 9 && @waiting.empty?

        time = @whole + (line.byteslice(FRACTION_AT, 9).to_i * SCALES[at - FRACTION_AT])
        entries << entry(text_of(line, at + @rest.bytesize), time, offset, line)
      end
      give_ids
      entries
    end

    # Before the pieces of a line whose end is not in the batch, unless it has nothing else.
    def cut(data, from, to)
      last = to
      while last > from + 1 && (start = data.rindex("\n", last - 2)) && start >= from
        return last unless PIECE.match?(data.byteslice(start + 1, 64))

        last = start + 1
      end
      last < to && !PIECE.match?(data.byteslice(from, 64)) ? last : to
    end

    def count(text)
      super - text.scan(PIECE).size
    end

    private

    def enter(path)
      @family = Format.family(@path = path)
      @pod = PATH.match(@family)&.then { |match| %w[namespace name uid container restarts].zip(match.captures).to_h }
    end

    def take_apart(line, offset, entries)
      second, fraction, zone, error, partial = (match = LINE.match(line))&.captures
      @start = nil
      time = match && time_of(second, fraction, zone)
      return entries << { 'message' => line.chomp, 'path' => @family, 'pod' => @pod } unless time

      @stream = error ? 'stderr' : 'stdout'
      @start = "#{second}."
      @rest = "#{zone} #{@stream} F "
      join_piece("#{@family} #{@stream}", text_of(line, match.end(0)), !partial, entries) do |text|
        entry(text, time, offset, line)
      end
    end

    def text_of(line, from)
      to = line.bytesize
      to -= 1 if to > from && line.getbyte(to - 1) == 10
      to -= 1 if to > from && line.getbyte(to - 1) == 13
      line.byteslice(from, to - from)
    end

    def entry(text, time, offset, line)
      entry = { 'message' => text, 'time' => time, 'id' => nil, 'path' => @family, 'pod' => @pod, 'stream' => @stream }
      identify(entry, time, @family, offset, line)
    end

    def hole?(text, _from, to)
      to == text.bytesize || LINE.match?(text.byteslice(to, 64))
    end
  end
end
