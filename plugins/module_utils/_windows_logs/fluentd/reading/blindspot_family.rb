# frozen_string_literal: true

require 'blindspot_log_file'

module Blindspot
  # Outputs that are at the same place in a family's files, and so share the reading. `held` are the entries whose end
  # has not been read yet. `backlog` are the outlets that took its last batch, if more was left. `refusal` is the
  # error for which its only output did not take the last batch, of which `sample` is an entry.
  Lane = Struct.new(:outputs, :held, :not_before, :backlog, :refusal, :sample, :after_gap) do
    def output
      outputs.first
    end
  end

  # A file and its rotated ones, which are read oldest first, as a line may begin in one and end in the next.
  class Family
    NOTHING = {}.freeze

    # `active` are the files that need attention, oldest first.
    attr_reader :name, :files, :active, :lanes

    # `held` has the half-joined entries of outputs. `new_format` is called at the first need.
    def initialize(name, outputs, held = NOTHING, &new_format)
      @name = name
      @lanes = outputs.map { |output| Lane.new([output], held.fetch(output, NOTHING), 0) }
      @new_format = new_format
      @files = []
      @active = []
    end

    def format
      @format ||= @new_format.call
    end

    # The order in which the files appeared holds even if the clock has stepped back. Only one that was missed under
    # its first name goes before others.
    def add(file)
      file.family = self
      at = @files.size
      at -= 1 while at.positive? && file.missed_before?(@files[at - 1])
      @files.insert(at, file)
      rank_from(at)
    end

    def sort
      @files.sort_by!(&:age)
      rank_from(0)
    end

    def remove(file)
      @files.delete(file)
      @active.delete(file)
    end

    def activate(file)
      at = @active.bsearch_index { |other| other.rank >= file.rank } || @active.size
      @active.insert(at, file) unless @active[at].equal?(file)
      @lanes.each { |lane| lane.not_before = 0 unless lane.refusal }
    end

    def deactivate(file)
      @active.delete_at(@active.index(file))
    end

    def idle?
      @active.empty? && @lanes.all? { |lane| lane.held.empty? }
    end

    def lanes_behind(file)
      @lanes.select { |lane| file.unread_by?(lane.output) }
    end

    def slowest_lane
      @lanes.min_by { |lane| place_of(lane) }
    end

    # Leaves the output where it is, while the rest of its lane goes on.
    def split(lane, output)
      lane.outputs -= [output]
      @lanes.delete_if { |other| other.outputs.empty? }
      Lane.new([output], lane.held, 0, nil, nil, nil, lane.after_gap).tap { |own| @lanes << own }
    end

    # Also puts the furthest first, so that the others end their turn where it is.
    def merge_lanes
      return if @lanes.size == 1

      refused, moving = @lanes.partition(&:refusal)
      return if moving.size < 2

      alike = moving.group_by { |lane| [place_of(lane), Format.essence(lane.held), lane.after_gap] }.values
      merged = alike.map { |same| same.first.tap { |lane| lane.outputs = same.flat_map(&:outputs) } }
      @lanes = merged.sort_by { |lane| place_of(lane) }.reverse + refused
    end

    private

    def rank_from(index)
      first = index.zero? ? 0 : @files[index - 1].rank + 1
      @files.drop(index).each_with_index { |file, more| file.rank = first + more }
    end

    def place_of(lane)
      @active.map { |file| file.cursors[lane.output].position }
    end
  end
end
