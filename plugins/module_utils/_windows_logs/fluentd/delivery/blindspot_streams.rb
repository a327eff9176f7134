# frozen_string_literal: true

require 'time'
require 'blindspot_destination'

module Blindspot
  # Loki's rules, for its own protocol and for OTLP. An address is [TENANT, STREAM].
  #
  # Loki answers 204 if the last stream of a request was stored, whatever became of the others. So a request has one
  # stream, and only lines that Loki would not move to different hourly streams.
  class Streams < Destination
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

    private

    def group(lines)
      now = Blindspot.now
      hours = @settings['max_age_hours']
      oldest = now - (hours.to_i * 60 * MINUTE)
      groups = Hash.new { |all, start| all[start] = Hash.new { |shards, shard| shards[shard] = [] } }
      start = shards = nil
      lines.each do |line|
        shards = groups[start = line.byteslice(0..line.index("\t"))] unless start && line.start_with?(start)
        stamp = line.byteslice(start.bytesize, 20).to_i
        next reject(line, "too old: Loki accepts the last #{hours} hours") if hours && stamp < oldest

        line = restamped(line, stamp = now += 1 + (line.bytesize >> 9)) if stamp > now + AHEAD
        shard = shards[shard(stamp, now)]
        @line_bytes && line.bytesize > @line_bytes ? shard.concat(split(line, @line_bytes)) : shard << line
      end
      groups.values.flat_map(&:values)
    end

    # The record keeps its own time.
    def restamped(line, stamp)
      line.sub(/\t-?\d+\t/, "\t#{stamp}\t")
    end

    def shard(stamp, now)
      return :fresh if stamp > now - FRESH

      stamp > now - SETTLED ? stamp / NANOSECONDS : stamp / (60 * MINUTE)
    end

    def send_lines(lines)
      tenant, stream = JSON.parse(lines.first.byteslice(0, lines.first.index("\t")))
      response = post(tenant, body(stream, lines))
      return check(response) unless response.code == '400'

      # Loki has stored the lines that were in order, and drops their second copy.
      answer = response.body.to_s.b
      return (send_lines(lines) if lines.any?) if too_old(lines, answer) | too_long(lines, answer)
      raise Failure, "the node's clock is ahead of Loki's: #{answer[0, 300]}" if answer.match?(/timestamp too new/i)

      check(response)
    end

    def too_old(lines, answer)
      return false unless (limit = answer.scan(AGE_LIMIT).flatten.max)

      oldest = (Time.iso8601(limit).to_i + 1) * NANOSECONDS
      reason = "too old: Loki accepts lines from #{limit}"
      !lines.select! { |line| line.split("\t")[1].to_i >= oldest || reject(line, reason) }.nil?
    end

    def too_long(lines, answer)
      limit = answer[LINE_LIMIT, 1]&.to_i
      return false unless limit && lines.any? { |line| record_of(line).bytesize > limit }

      lines.replace(lines.flat_map { |line| split(line, @line_bytes = limit) })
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

      %w[application infrastructure].each do |tenant|
        response = post(tenant, self.class::EMPTY)
        check(response) unless %w[400 422].include?(response.code)
      end
    end
  end
end
