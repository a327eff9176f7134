# frozen_string_literal: true

module Blindspot
  # New lines of one stream, collected as pieces and joined a few hundred at a time.
  class Lines
    TEXT_BYTES = 250 * 1024 # four fit a chunk

    attr_reader :size, :pieces

    def initialize
      @pieces = []
      @texts = []
      @size = @joined = @bytes = 0
    end

    # Says that `pieces` has got a line of about this size.
    def added(bytes)
      @size += 1
      join if (@bytes += bytes) >= TEXT_BYTES
    end

    # Each with its number of lines.
    def texts
      join unless @pieces.empty?
      @texts
    end

    private

    def join
      @texts << [@pieces.join, @size - @joined]
      @joined = @size
      @bytes = 0
      @pieces.clear
    end
  end
end
