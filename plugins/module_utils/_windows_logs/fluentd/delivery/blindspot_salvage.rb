# frozen_string_literal: true

require 'blindspot_fields'

module Blindspot
  # The whole lines of a buffer's file. A power cut can leave zeros in it, or cut a line short.
  class Salvage
    REASON = 'damaged in the buffer'

    # `gaps` counts the stretches of zeros, each of which has cost at least a record. `scraps` are the other lines that
    # are not whole.
    attr_reader :lines, :scraps, :gaps

    # The block says whether a line has the right shape.
    def initialize(text)
      stretches = text.include?("\0") ? text.split(/\0+/, -1) : [text]
      @gaps = [stretches.size - 1, 0].max
      @lines = []
      @scraps = []
      stretches.each_with_index do |stretch, index|
        lines = stretch.lines
        whole = lines.map { |line| yield(line) && json?(line) }
        edges = [(0 if index.positive?), (lines.size - 1 if index < @gaps)] # what is cut there belongs to the gap
        lines.each_with_index { |line, at| whole[at] ? @lines << line : edges.include?(at) || (@scraps << line) }
      end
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
