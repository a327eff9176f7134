# frozen_string_literal: true

require 'blindspot_lines'

module Blindspot
  # What one output's pipelines have made of some records. Nothing is counted until its outlet has taken all of it.
  class Batch
    # `lines` has Lines, by source and partition. `set_aside` has records, each with the reason.
    attr_reader :lines, :set_aside, :dropped, :lost, :loss

    # Without `rates`, no rate limit applies.
    def initialize(destination, rates = nil)
      @destination = destination
      @rates = rates
      @limit = rates && destination.rate_limit
      @lines = {}
      @set_aside = []
      @dropped = @lost = 0
    end

    def received
      @lines.each_value.sum(&:size) + @set_aside.size + @dropped + @lost
    end

    def sources
      @lines.keys.map(&:first).uniq
    end

    def add(way, record)
      return lose(1, record.lost) if record.lost
      return drop if way.rate_limit && over?(way.rate_limit, record.origin.source, record)
      return @set_aside << [way.json(record), way.doubt] if way.doubt

      case way.drops?(record)
      when false then @limit && over?(@limit, nil, record) ? drop : pass(way, record)
      when true then drop
      else @set_aside << [way.json(record), Pattern::UNDECIDED]
      end
    end

    def pass(way, record)
      address = @destination.address_of(way, record)
      lines = list(record.origin.source, address)
      @destination.start_line(lines.pieces, address, record).concat(way.pieces(record))
      lines.added(address.bytesize + way.bytesize)
    end

    # A line that is already in this output's form.
    def keep(source, line)
      lines = list(source, @destination.address_in(line))
      lines.pieces << Blindspot.utf8(line)
      lines.added(line.bytesize)
    end

    def drop
      @dropped += 1
    end

    def lose(count, reason)
      @lost += count
      @loss = reason
    end

    def discard(source, reason)
      @lines.delete_if { |(own, _partition), lines| own == source && lose(lines.size, reason) }
    end

    private

    def over?(limit, source, record)
      @rates && !@rates.admit?(limit, source, record)
    end

    def list(source, address)
      return @list if source == @source && address == @address

      @source = source
      @address = address
      @list = @lines[[source, @destination.partition(address).b]] ||= Lines.new
    end
  end
end
