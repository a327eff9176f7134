# frozen_string_literal: true

require 'blindspot_fields'
require 'blindspot_rejected'
require 'blindspot_server'

module Blindspot
  # The seam of the outputs. Each kind is a subclass in blindspot_to_KIND.rb, which writes two methods:
  #
  #   address(way, record)  what it must know beside the record, as JSON. It is buffered with it.
  #   send_lines(lines)     delivers buffered lines, and raises unless they have arrived.
  #
  # A buffered line is ADDRESS TAB NANOSECONDS TAB RECORD.
  class Destination
    class Failure < StandardError; end
    # A smaller request may pass. A single record is then at fault if it is Refused, but not if the store is Busy.
    class Refused < Failure; end
    class Busy < Failure; end

    KINDS = {}
    MAX_REQUEST_BYTES = 1024 * 1024
    BUSY_SECONDS = 0.1
    MAX_REFUSED_IN_A_ROW = 20 # more is the store's trouble, so the rest stays in the buffer
    JSON_BODY = { 'Content-Type' => 'application/json' }.freeze

    attr_reader :health

    def self.kind(name)
      KINDS[name] = self
    end

    def initialize(settings, server, rejected)
      @settings = settings
      @server = server
      @rejected = rejected
      @templates = settings.fetch('templates', {}).transform_values { |parts| Template.new(parts) }
      @varies = @templates.each_value.any?(&:varies?)
      @request_bytes = @most_bytes = settings['request_bytes'] || self.class::MAX_REQUEST_BYTES
      @refused = 0
      @health = Tally.new(reached: false, delivered: 0, last_delivery: nil, retries: 0, failing: false, last_error: nil,
                          last_error_at: nil, rejected: 0, last_rejection: nil, lost: 0, last_loss: nil)
    end

    def line(way, record, json)
      "#{address_of(way, record)}\t#{record.stamp}\t#{json}\n"
    end

    # Takes out of `lines` each one that is settled, stored or set aside, and raises if any is left.
    def deliver(lines)
      reporting do
        @refused = 0
        lines.select! { |line| whole?(line) || reject(line, 'damaged in the buffer') }
        groups = group(lines)
        drain_all(groups)
      ensure
        lines.replace(groups.flatten) if groups
      end
    end

    # Shows whether it would work, also while no record is meant for it.
    def probe
      reporting { reach }
    end

    def proven?
      @health[:reached] && !@health[:failing]
    end

    # Returns false, for "do not keep it in the buffer".
    def reject(line, reason)
      reason = Blindspot.utf8(reason[0, 500])
      @rejected.add(whole?(line) ? record_of(line) : line.chomp, reason)
      @health.report(count: { rejected: 1 }, last_rejection: reason)
      false
    end

    private

    def address_of(way, record)
      @varies ? address(way, record) : way.addresses[self] ||= address(way, record)
    end

    def filled(way, record)
      @templates.transform_values { |template| template.text(way, record) }
    end

    def reach
      @server.reach
    end

    # A power failure can cut a line short, and then the next one is written onto it.
    def whole?(line)
      line.end_with?("}\n") && line.count("\t") == 2
    end

    def record_of(line)
      line.byteslice((line.rindex("\t") + 1)...-1)
    end

    # A line's address, time and record.
    def parts(line)
      address, stamp, record = line.split("\t")
      [JSON.parse(address), stamp.to_i, JSON.parse(record)]
    end

    # The lists of lines that may share a request.
    def group(lines)
      [lines.dup]
    end

    def reporting
      yield
      @health.report(failing: false, reached: true)
    rescue StandardError => e
      reason = "#{@server}: #{Blindspot.reason(e)}"
      @health.report(count: { retries: 1 }, failing: true, last_error: reason, last_error_at: Time.now)
      raise Failure, reason # fluentd throws the chunk away on some classes of error, but never on this one
    end

    # One group that the store has no room for does not keep the others back.
    def drain_all(groups)
      busy = groups.filter_map do |lines|
        send_some(lines) until lines.empty?
      rescue Busy => e
        e
      end
      raise busy.first if busy.any?
    end

    # Requests halve when they are refused, and grow back slowly.
    def send_some(lines)
      bytes = 0
      batch = lines.shift([lines.index { |line| (bytes += line.bytesize) > @request_bytes } || lines.size, 1].max)
      send_lines(batch)
      delivered(batch.size)
      batch.clear
      @request_bytes = [@request_bytes + (@request_bytes / 10) + 1024, @most_bytes].min
    rescue Refused, Busy => e
      shrink(batch, e)
    ensure
      lines.unshift(*batch)
    end

    def shrink(batch, error)
      sleep BUSY_SECONDS if error.is_a?(Busy)
      return @request_bytes = batch.sum(&:bytesize) / 2 if batch.size > 1
      raise error if error.is_a?(Busy) || (@refused += 1) > MAX_REFUSED_IN_A_ROW

      batch.select! { |line| reject(line, error.message) }
    end

    def delivered(count)
      return unless count.positive?

      @refused = 0
      @health.report(count: { delivered: count }, last_delivery: Time.now)
    end

    def check(response)
      error = { '400' => Refused, '413' => Refused, '422' => Refused, '429' => Busy }.fetch(response.code, Failure)
      raise error, "HTTP #{response.code} #{response.body.to_s[0, 500]}".strip unless response.code.start_with?('2')
    end

    # The line as several of at most `limit` bytes of record, each whole JSON with a part of the message.
    def split(line, limit)
      return [line] if line.bytesize <= limit || record_of(line).bytesize <= limit

      address, stamp, record = line.split("\t")
      record = JSON.parse(record)
      message = record.key?('structured') ? JSON.generate(record.delete('structured')) : record['message'].to_s
      record['kubernetes']&.delete('annotations') if JSON.generate(record.merge('message' => '')).bytesize > limit / 2
      room = limit - JSON.generate(record.merge('message' => '')).bytesize
      return [line].select { reject(line, "its fields alone do not fit a line of #{limit} bytes") } if room < 512

      pieces(message, room).map.with_index do |piece, index|
        "#{address}\t#{stamp.to_i + index}\t#{JSON.generate(record.merge('message' => piece)).b}\n".b
      end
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
