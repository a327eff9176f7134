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

    def send_lines(lines)
      records = lines.map { |line| record_of(line) }
      body = @settings['format'] == 'ndjson' ? "#{records.join("\n")}\n" : "[#{records.join(',')}]"
      check(@server.request(@settings['method'], '', body, 'Content-Type' => @settings['content_type']))
    end
  end
end
