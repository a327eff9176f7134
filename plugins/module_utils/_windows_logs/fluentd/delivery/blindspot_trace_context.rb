# frozen_string_literal: true

module Blindspot
  # The IDs of a trace and a span that a message names, by which a console links a log line to its trace.
  module TraceContext
    # In a message that is written as JSON text, so its own quotes are escaped.
    BEFORE = /\\?"?[=:]\s*\\?["']?/
    IDS = { 'traceId' => /trace[_.-]?id#{BEFORE}(\h{32})(?!\h)/i,
            'spanId' => /span[_.-]?id#{BEFORE}(\h{16})(?!\h)/i }.freeze
    FLAGS = /flags#{BEFORE}0?([01])(?!\h)/i
    HINTS = %w[race pan RACE PAN].freeze

    module_function

    # Further fields of an OTLP record, each after a comma.
    def fields(text)
      return '' if HINTS.none? { |word| text.include?(word) }

      ids = IDS.filter_map { |name, pattern| (id = text[pattern, 1]) && %(,"#{name}":"#{id.downcase}") }
      flags = text[FLAGS, 1] if ids.any?
      "#{ids.join}#{%(,"flags":#{flags}) if flags}"
    end
  end
end
