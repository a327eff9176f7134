# frozen_string_literal: true

require 'blindspot_formats'
require 'blindspot_levels'

module Blindspot
  # The filter detectMultilineException: joins the lines of a container's stack trace into one entry.
  #
  # An exception's message may have more lines, and only a frame after them shows that they belong to it. Until then
  # they are `loose`: each is noted with its place in the text, its time and its ID, so that it can be let go again.
  class Traces < Format
    WAIT_SECONDS = 1
    MAX_LINES = 1000
    MAX_LOOSE_LINES = 10
    HINTS = ['Exception', 'Error', 'Throwable', 'Traceback ', 'panic', 'V8 errors'].freeze
    HINT = Regexp.union(HINTS)
    LONG_BYTES = 1024
    # By language: the first line, and the lines that may follow. .NET and JavaScript write theirs like Java.
    STARTS = { 'python' => /\ATraceback \(most recent call last\):/,
               'java' => /(?:Exception|Error|Throwable)(?: \((?:0x)?\h+\))?(?::|\s*\z)|V8 errors stack trace/,
               'go' => /\bpanic: |\bhttp: panic serving/ }.freeze
    CAUSE = /\A\s*(?:Caused by:|Suppressed:|nested exception is|---> )/
    FOLLOWS = {
      'python' => /\A\s/,
      # .NET translates its word for "at", and the line between two stacks.
      'java' => /\A\s+(?:eval )?at |#{CAUSE}|\A\s*(?:--- .* ---\s*\z|--- End of |\.\.\. \d+ )|\A\s{3,}\S+ [^\s.(]+\.[^\s(]+\(/,
      'go' => /\A(?:\s|\z|goroutine \d+ |\[signal |created by |exit status \d|\S+\(.*\)\s*\z)/
    }.freeze
    # A time, JSON, klog, or a level comes first.
    OWN_ENTRY = %r{\A(?:\[?\d{2,4}[-/:]\d\d[-/:]\d\d|\{"|[IWEF]\d{4} |\[?(?:TRACE|DEBUG|INFO|WARN|ERROR|FATAL)|\w+=)}
    CONSOLE_ENDS = [']', "]\r", "]\n", "]\r\n"].freeze

    def join(entries)
      joined = []
      key = held = last = nil
      entries.each do |entry|
        next joined << entry unless entry['pod']

        unless last && same_stream?(entry, last)
          keep(key, held, joined) if held
          held = take(key = "#{entry['path'] || entry['container_id']} #{entry['stream']}")
        end
        held = add(last = entry, held, joined)
      end
      keep(key, held, joined) if held
      joined
    end

    def take_overdue
      super.each_with_object([]) { |held, joined| finish(held, joined) }
    end

    private

    def keep(key, held, joined)
      hold(key, held, too_long = [])
      too_long.each { |entry| finish(entry, joined) }
    end

    def same_stream?(one, other)
      one['stream'] == other['stream'] && one['path'] == other['path'] && one['container_id'] == other['container_id']
    end

    # Returns the trace that is still open. Python's ends with its first line that is not indented.
    def add(entry, held, joined)
      return start(entry, joined) unless held

      line = entry['message'].end_with?("\n", "\r") ? entry['message'].chomp : entry['message']
      unless entry['lost']
        return follow(held, line, joined) if follows?(held, line)
        return loosely(held, entry, line) if may_be_message?(held, line)
        return follow(held, line, joined, last: true) if held['language'] == 'python' && held['lines'] > 1
      end
      finish(held, joined)
      start(entry, joined)
    end

    def follows?(held, line)
      (held['console'] && line.start_with?(Levels::DOTNET_TEXT)) || FOLLOWS[held['language']].match?(line)
    end

    def follow(held, line, joined, last: false)
      held['message'] << "\n" << line
      held['loose'] = CAUSE.match?(line) ? [] : nil
      return held if (held['lines'] += 1) < MAX_LINES && held['message'].bytesize < MAX_JOINED_BYTES && !last

      finish(held, joined)
    end

    def may_be_message?(held, line)
      held['loose'] && held['loose'].size < MAX_LOOSE_LINES && !OWN_ENTRY.match?(line) && !beginning(line)
    end

    def loosely(held, entry, line)
      held['loose'] << [held['message'].bytesize, entry['time'], entry['id']]
      held['message'] << "\n" << line
      held
    end

    def start(entry, joined)
      marks = beginning(entry['message'])
      return entry.merge(marks, 'message' => entry['message'].chomp, 'lines' => 1) if marks

      joined << entry
      nil
    end

    def beginning(text)
      return { 'language' => 'java', 'console' => true } if text.end_with?(*CONSOLE_ENDS) && Levels.dotnet(text)

      language, = STARTS.find { |_language, start| start.match?(text) } if hinted?(text)
      language && { 'language' => language, 'loose' => ([] unless language == 'python') }
    end

    # A search for a word is far quicker in a long line, and the pattern in a short one.
    def hinted?(text)
      text.bytesize > LONG_BYTES ? HINTS.any? { |word| text.include?(word) } : HINT.match?(text)
    end

    def finish(held, joined)
      loose = (held['loose'] || []).reverse.map do |at, time, id|
        line = held['message'].byteslice((at + 1)..)
        held['message'] = held['message'].byteslice(0, at)
        held.merge('message' => line, 'time' => time, 'id' => id)
      end
      held['level'] = level(held['message']) if held['lines'] > 1
      joined.push(held, *loose.reverse)
      nil
    end

    # The words in the frames say nothing.
    def level(text)
      first = Blindspot.utf8(text.byteslice(0, text.index("\n")))
      Levels.dotnet(first) || Levels.of(first).then { |level| level.nil? || level == 'trace' ? 'error' : level }
    end
  end
end
