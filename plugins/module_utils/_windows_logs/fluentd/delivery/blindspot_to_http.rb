# frozen_string_literal: true

require 'blindspot_destination'

module Blindspot
  # Records as a JSON array, or one on each line.
  class ToHttp < Destination
    kind 'http'

    private

    def address(_way, _record)
      '{}'
    end

    def body(lines)
      records = lines.map { |line| record_of(line) }
      @settings['format'] == 'ndjson' ? records.join("\n") << "\n" : records.join(',').prepend('[') << ']'
    end

    def transmit(body, _lines)
      Verdict.of_status(@server.request(@settings['method'], '', body, 'Content-Type' => @settings['content_type']))
    end
  end
end
