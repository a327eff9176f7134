# frozen_string_literal: true

require 'blindspot_fields'
require 'blindspot_rates'
require 'blindspot_server'
require 'blindspot_verdict'

module Blindspot
  # The seam of the outputs. Each kind is a subclass in blindspot_to_KIND.rb, which writes three methods:
  #
  #   address(way, record)  what it must know beside the record, as JSON. It is buffered with it.
  #   body(lines)           the request for some buffered lines.
  #   transmit(body, lines) sends it, and returns one Verdict for all lines, or a list with one for each.
  #
  # It counts nothing and retries nothing. A buffered line is ADDRESS TAB NANOSECONDS TAB RECORD.
  class Destination
    KINDS = {} # rubocop:disable Style/MutableConstant -- each kind adds itself
    MAX_REQUEST_BYTES = 1024 * 1024
    JSON_BODY = { 'Content-Type' => 'application/json' }.freeze
    LINE = /\A[\[{][^\t]*\t-?\d+\t\{[^\t]*\}\n\z/
    NO_CONNECTION = [Errno::ECONNREFUSED, Errno::EHOSTUNREACH, Errno::ENETUNREACH, SocketError, Net::OpenTimeout].freeze

    attr_reader :server, :request_bytes

    def self.kind(name)
      KINDS[name] = self
    end

    def initialize(settings, server)
      @settings = settings
      @server = server
      @templates = settings.fetch('templates', {}).transform_values { |parts| Template.new(parts) }
      @varies = @templates.each_value.any?(&:varies?)
      @request_bytes = settings['request_bytes'] || self.class::MAX_REQUEST_BYTES
    end

    # The fields that choose a record's tenant or index, and so decide who may read it.
    def routing_paths
      @templates.values_at('tenant', 'index').compact.flat_map(&:paths)
    end

    # Whether any of those is known only to the Kubernetes API.
    def asks_api?
      @settings['asks_api']
    end

    def rate_limit
      @settings['rate_limit']&.then { |records| RateLimit.new(self, records) }
    end

    def address_of(way, record)
      @varies ? address(way, record) : way.addresses[@by_level && record.level] ||= address(way, record)
    end

    # Adds the pieces of a buffered line that come before the record.
    def start_line(pieces, address, record)
      pieces.push(address, "\t", record.stamp.to_s, "\t")
    end

    def address_in(line)
      line.byteslice(0, line.index("\t"))
    end

    # The index or tenant, or whatever else the store accepts or refuses as a whole.
    def partition(_address)
      ''
    end

    # Streams may share a request if this is equal for their partitions, and not nil.
    def company(_partition)
      true
    end

    def whole?(line)
      self.class::LINE.match?(line)
    end

    # The lines as they are to be sent. It yields those that the store is known to refuse, each with the reason.
    def prepare(lines)
      lines
    end

    # The lists of prepared lines that may share a request.
    def group(lines)
      [lines]
    end

    def deliver(lines)
      request = body(lines)
    rescue StandardError, SystemStackError => e
      Verdict.new(:bad, "it cannot be written for this output: #{Blindspot.reason(e)}")
    else
      answered { transmit(request, lines) }
    ensure
      request.clear if request.is_a?(String) # frees a megabyte now, and not at the next collection
    end

    # Shows whether it would work, also while no record is meant for it.
    def probe
      answered { reach }
    end

    private

    def answered
      yield
    rescue StandardError => e
      kind = NO_CONNECTION.any? { |error| e.is_a?(error) } ? :unreachable : :broken
      Verdict.new(kind, Blindspot.reason(e), slow: e.is_a?(Timeout::Error))
    end

    def filled(way, record)
      @templates.transform_values { |template| template.text(way, record) }
    end

    def reach
      @server.reach
      Verdict::STORED
    end

    def record_of(line)
      start = line.rindex("\t") + 1
      line.byteslice(start, line.bytesize - start - 1)
    end

    # The mapping in an answer's body, or an empty one.
    def answer_of(response)
      answer = JSON.parse(Blindspot.utf8(response.body.to_s))
      answer.is_a?(Hash) ? answer : {}
    rescue JSON::ParserError
      {}
    end
  end
end
