# frozen_string_literal: true

require 'time'
require 'blindspot_destination'
require 'blindspot_splitting'

module Blindspot
  # Loki's rules, for its own protocol and for OTLP. An address is [TENANT, STREAM].
  #
  # Loki answers 204 if the last stream of a request was stored, whatever became of the others. So a request has one
  # stream, and only lines that Loki would not move to different hourly streams.
  class LokiDestination < Destination
    MINUTE = 60 * NANOSECONDS
    AHEAD = 9 * MINUTE # Loki allows ten
    FRESH = 38 * MINUTE # it moves lines at 40, by its own clock
    SETTLED = 42 * MINUTE
    LINE_LIMIT = /max entry size '(\d+)'/i
    AGE_LIMIT = /oldest acceptable timestamp is: ([\dT:.-]+Z)/i

    def initialize(*)
      super
      @line_bytes = @settings['line_bytes']
    end

    def partition(address)
      address
    end

    def company(_partition)
      nil
    end

    def prepare(lines, &)
      now = Blindspot.now
      lines = timely(lines, now, &) unless within?(lines, oldest(now), now + AHEAD)
      return lines unless @line_bytes && lines.any? { |line| line.bytesize > @line_bytes }

      lines.flat_map { |line| Splitting.split(line, @line_bytes, &) }
    end

    def group(lines)
      now = Blindspot.now
      within?(lines, now - FRESH, Float::INFINITY) ? [lines] : lines.group_by { |line| shard(stamp(line), now) }.values
    end

    private

    def stamp(line)
      line.byteslice(line.index("\t") + 1, 20).to_i
    end

    # The lines of a stream start alike, so they sort by their times.
    def within?(lines, first, last)
      lines.empty? || lines.minmax.all? { |line| stamp(line).between?(first, last) }
    end

    def oldest(now)
      @settings['max_age_hours'] ? now - (@settings['max_age_hours'] * 60 * MINUTE) : -Float::INFINITY
    end

    # A line from the future is sent with the present time. Its record keeps its own.
    def timely(lines, now)
      old, lines = lines.partition { |line| stamp(line) < oldest(now) }
      old.each { |line| yield line, "too old: Loki accepts the last #{@settings['max_age_hours']} hours" }
      ahead = now + AHEAD
      lines.map { |line| stamp(line) > ahead ? line.sub(/\t\d+\t/, "\t#{now += 1 + (line.bytesize >> 9)}\t") : line }
    end

    def shard(stamp, now)
      return :fresh if stamp > now - FRESH

      stamp > now - SETTLED ? stamp / NANOSECONDS : stamp / (60 * MINUTE)
    end

    def transmit(body, lines)
      response = post(JSON.parse(address_in(lines.first)).first, body)
      (response.code == '400' && named_fault(lines, response.body.to_s.b)) || verdict(response)
    end

    def verdict(response)
      Verdict.of_status(response)
    end

    # Loki has stored the lines that were in order, and drops their second copy.
    def named_fault(lines, answer)
      learn_line_limit(lines, answer) ? Verdict::AGAIN : too_old(lines, answer) || too_new(answer)
    end

    def too_old(lines, answer)
      return unless (limit = answer.scan(AGE_LIMIT).flatten.max)

      oldest = (Time.iso8601(limit).to_i + 1) * NANOSECONDS
      old = Verdict.new(:bad, "too old: Loki accepts lines from #{limit}")
      verdicts = lines.map { |line| stamp(line) < oldest ? old : Verdict::AGAIN }
      verdicts if verdicts.include?(old)
    end

    def too_new(answer)
      return unless answer.match?(/timestamp too new/i)

      Verdict.new(:later, "the node's clock is ahead of Loki's: #{answer[0, 300]}")
    end

    def learn_line_limit(lines, answer)
      limit = answer[LINE_LIMIT, 1]&.to_i
      @line_bytes = limit if limit && lines.any? { |line| record_of(line).bytesize > limit }
    end

    # A LokiStack's gateway has the tenant in its path, and Loki itself in a header.
    def post(tenant, body)
      if @settings['gateway']
        @server.request('POST', "/api/logs/v1/#{tenant}#{self.class::PATH}", body, JSON_BODY)
      else
        @server.request('POST', own_path, body, { **JSON_BODY, 'X-Scope-OrgID' => tenant }.compact)
      end
    end

    def tenant(way, record)
      @settings['gateway'] ? way.stored['log_type'] : filled(way, record)['tenant']&.gsub(/[^\w!.*'()-]/, '_')
    end

    # The gateway checks the token and its rights before Loki refuses the empty request.
    def reach
      return super unless @settings['gateway']

      responses = %w[application infrastructure].lazy.map { |tenant| post(tenant, self.class::EMPTY) }
      refusal = responses.find { |response| !response.code.match?(/\A(?:2|400|422)/) }
      refusal ? Verdict.of_status(refusal) : Verdict::STORED
    end
  end
end
