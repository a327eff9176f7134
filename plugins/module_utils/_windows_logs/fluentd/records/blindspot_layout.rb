# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # The JSON of an origin's records, as the pieces that they share and a place for each field that varies. Every line of
  # a log passes through here, so no text is copied until a whole batch is joined.
  class Layout
    # Stands for a field in a document. JSON never has the byte that marks it.
    Slot = Struct.new(:template) do
      def to_json(*)
        template.tr('%', "\0")
      end
    end
    NAMES = %w[second fraction second2 fraction2 sequence level id text received].freeze

    attr_reader :bytesize

    def initialize(document)
      @pieces = JSON.generate(document).split("\0", -1) << "\n"
      @bytesize = @pieces.sum(&:bytesize)
      places = (1...@pieces.size - 1).step(2).to_h { |index| [@pieces[index], index] }
      # What was pruned goes to the line end's place, and is overwritten.
      @second, @fraction, @second2, @fraction2, @sequence, @level, @id, @text, @received =
        NAMES.map { |name| places.fetch(name, -1) }
    end

    # The pieces of a record and its line end, until the next call.
    def fill(record, text, second, fraction, level, received = nil) # rubocop:disable Metrics/ParameterLists
      pieces = @pieces
      pieces[@second] = pieces[@second2] = second
      pieces[@fraction] = pieces[@fraction2] = fraction
      pieces[@sequence] = record.sequence.to_s
      pieces[@level] = level
      pieces[@id] = record.id
      pieces[@text] = text
      pieces[@received] = received
      pieces[-1] = "\n"
      pieces
    end
  end
end
