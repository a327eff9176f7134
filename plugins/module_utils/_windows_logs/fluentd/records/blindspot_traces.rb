# frozen_string_literal: true

require 'blindspot_formats'

module Blindspot
  # The filter detectMultilineException: joins the lines of a container's stack trace into one entry.
  class Traces < Format
    WAIT_SECONDS = 1
    MAX_LINES = 1000
    HINTS = ['Exception', 'Error', 'Throwable', 'Traceback ', 'panic: '].freeze
    HINT = Regexp.union(HINTS)
    LONG_BYTES = 1024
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
      joined = []
      key = held = last = nil
      entries.each do |entry|
        next joined << entry unless entry['pod']

        unless last && same_stream?(entry, last)
          hold(key, held, joined) if held
          held = take(key = "#{entry['path'] || entry['container_id']} #{entry['stream']}")
        end
        held = add(last = entry, held, joined)
      end
      hold(key, held, joined) if held
      joined
    end

    private

    def same_stream?(one, other)
      one['stream'] == other['stream'] && one['path'] == other['path'] && one['container_id'] == other['container_id']
    end

    # Returns the trace that is still open. Python's ends with its first line that is not indented.
    def add(entry, held, joined)
      return start(entry, joined) unless held

      line = entry['message'].end_with?("\n", "\r") ? entry['message'].chomp : entry['message']
      follows = FOLLOWS[held['language']].match?(line)
      belongs = follows || (held['language'] == 'python' && held['lines'] > 1)
      held['message'] << "\n" << line if belongs
      return held if follows && (held['lines'] += 1) < MAX_LINES && held['message'].bytesize < MAX_JOINED_BYTES

      joined << held
      start(entry, joined) unless belongs
    end

    def start(entry, joined)
      text = entry['message']
      language, = STARTS.find { |_language, start| start.match?(text) } if hinted?(text)
      return entry.merge('message' => text.chomp, 'language' => language, 'lines' => 1) if language

      joined << entry
      nil
    end

    # A search for a word is far quicker in a long line, and the pattern in a short one.
    def hinted?(text)
      text.bytesize > LONG_BYTES ? HINTS.any? { |word| text.include?(word) } : HINT.match?(text)
    end
  end
end
