# frozen_string_literal: true

require 'blindspot_fields'

module Blindspot
  # Makes a buffered line into several for a store that limits their length. Each is a whole record with a part of the
  # message.
  module Splitting
    LEAST_ROOM = 512

    module_function

    # No record is longer than `limit` bytes. If that cannot be had, it yields the line and the reason.
    def split(line, limit)
      return [line] if line.bytesize <= limit || line.bytesize - line.rindex("\t") - 2 <= limit

      address, stamp, json = line.split("\t")
      record = Fields.parse(json)
      message = Fields.text(record.delete('structured') || record['message'])
      record['kubernetes']&.delete('annotations') if bare_bytes(record) > limit / 2
      room = limit - bare_bytes(record)
      return [].tap { yield line, "its fields alone do not fit a line of #{limit} bytes" } if room < LEAST_ROOM

      pieces(message, room).map.with_index do |piece, index|
        "#{address}\t#{stamp.to_i + index}\t#{Fields.text(record.merge('message' => piece)).b}\n".b
      end
    end

    def bare_bytes(record)
      Fields.text(record.merge('message' => '')).bytesize
    end

    def pieces(text, room)
      pieces = []
      start = 0
      until start == text.bytesize && pieces.any?
        size = room
        while (needed = JSON.generate(piece = cut(text, start, size)).bytesize - 2) > room
          size = size * room / needed
        end
        pieces << piece
        start += piece.bytesize
      end
      pieces
    end

    def cut(text, start, size)
      size -= 1 while text.getbyte(start + size)&.between?(0x80, 0xBF) # inside a character
      text.byteslice(start, size)
    end
  end
end
