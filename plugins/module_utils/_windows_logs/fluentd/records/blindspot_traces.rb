# frozen_string_literal: true

require 'blindspot_formats'

module Blindspot
  # The filter detectMultilineException: joins the lines of a container's stack trace into one entry.
  class Traces < Format
    WAIT_SECONDS = 1
    MAX_LINES = 1000
    HINT = /Exception|Error|Throwable|\ATraceback |\bpanic: /
    # By language: the first line, and the lines that may follow. .NET and JavaScript write theirs like Java.
    STARTS = { 'python' => /\ATraceback \(most recent call last\):/,
               'java' => /(?:Exception|Error|Throwable)(?: \((?:0x)?\h+\))?(?::|\s*\z)/,
               'go' => /\bpanic: / }.freeze
    FOLLOWS = {
      'python' => /\A\s/,
      'java' => /\A\s+(?:eval )?at |\A\s*(?:Caused by:|Suppressed:|nested exception is|--- End of |---> |\.\.\. \d+ )/,
      'go' => /\A(?:\s|\z|goroutine \d+ |\[signal |created by |exit status \d|\S+\(.*\)\s*\z)/
    }.freeze

    def join(entries)
      entries.each_with_object([]) do |entry, joined|
        next joined << entry unless entry['pod'] && (@waiting.any? || HINT.match?(entry['message']))

        key = "#{entry['path'] || entry['container_id']} #{entry['stream']}"
        held = take(key)
        next if held && extended?(held, entry['message'].chomp, key, joined)

        joined << held if held
        language, = STARTS.find { |_language, start| start.match?(entry['message']) }
        next joined << entry unless language

        hold(key, entry.merge('message' => entry['message'].chomp, 'language' => language, 'lines' => 1), joined)
      end
    end

    private

    # Python's trace ends with its first line that is not indented.
    def extended?(held, line, key, joined)
      follows = FOLLOWS[held['language']].match?(line)
      return false unless follows || (held['language'] == 'python' && held['lines'] > 1)

      held['message'] << "\n" << line
      follows && (held['lines'] += 1) < MAX_LINES ? hold(key, held, joined) : joined << held
      true
    end
  end
end
