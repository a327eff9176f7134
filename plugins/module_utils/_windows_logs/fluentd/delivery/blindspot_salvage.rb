# frozen_string_literal: true

require 'blindspot_fields'

module Blindspot
  # The whole lines of a buffer's file. A power cut can leave zeros in it, or cut a line short.
  class Salvage
    REASON = 'damaged in the buffer'

    # `scraps` are remains of lines. `gaps` counts the stretches of zeros, each of which has cost at least a record.
    attr_reader :lines, :scraps, :gaps

    # The block says whether a line has the right shape.
    def initialize(text)
      stretches = text.include?("\0") ? text.split(/\0+/, -1) : [text]
      @gaps = [stretches.size - 1, 0].max
      @lines, @scraps = stretches.flat_map(&:lines).partition { |line| yield(line) && json?(line) }
    end

    private

    def json?(line)
      Fields.parse(line.byteslice((line.rindex("\t") + 1)..).force_encoding(Encoding::UTF_8))
      line.dup.force_encoding(Encoding::UTF_8).valid_encoding?
    rescue JSON::ParserError, EncodingError
      false
    end
  end
end
