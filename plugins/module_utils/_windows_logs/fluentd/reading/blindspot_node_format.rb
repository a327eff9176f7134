# frozen_string_literal: true

require 'blindspot_format'

module Blindspot
  # The logs of the node's own programs: klog, logrus, slog, and what Go prints when it dies.
  class NodeFormat < Format
    KLOG = /\A([IWEF])(\d{4} \d\d:\d\d:\d\d)\.(\d{6}) +(\d+) /
    LOGFMT = /\A(?:time|ts)="?#{RFC3339}"? /
    PANIC = /\A(?:panic: |fatal error: |Exception 0x)/
    GOROUTINE = /\Agoroutine \d+ .*:\z/
    CONTINUATION = /\A(?:\s|\z|Trace\[\d+\]: )/
    # Another logger's line: JSON, a date, or the heading of a klog file.
    FOREIGN = %r{\A(?:\{"|\[?\d{4}[-/]\d\d[-/]\d\d[ T]\d\d:|Log file created at: )}
    FRAME = /\A(?:\S+\(.*\)\z|created by |runtime stack:|exit status \d|\.\.\.|[a-z0-9]{2,6} +0x\h+\z)/
    HOUR = 3600
    CLOCK_SKEW = 24 * HOUR
    RECENT_SECONDS = 300

    # klog writes local time without a year. Take the latest year that does not put the line in the future.
    # `previous` is the second of the entry before.
    def self.klog_second(stamp, now = Time.now, previous = nil)
      month, day, *clock = stamp.scan(/\d\d/).map(&:to_i)
      (now.year + 1).downto(now.year - 8) do |year|
        time = Time.local(year, month, day, *clock)
        return unambiguous(time, now.to_i, previous) if time.day == day && time <= now + CLOCK_SKEW
      end
      nil
    rescue ArgumentError
      nil
    end

    # An hour repeats when summer time ends. A line is from just now, or else does not go back behind the one before.
    def self.unambiguous(time, now, previous)
      seconds = [time - HOUR, time, time + HOUR].select { |other| other.hour == time.hour }.map(&:to_i)
      recent = seconds.find { |second| (now - second).abs < RECENT_SECONDS }
      recent || seconds.find { |second| previous.nil? || second > previous - RECENT_SECONDS } || seconds.last
    end

    def read(lines, path, offset)
      family = Format.family(path)
      origin = { 'path' => family, **names(family) }
      entries = []
      entry = take(family)
      lines.each do |line|
        entry = add(line.chomp, offset += line.bytesize, entry, origin, entries)
        entries << entry.tap { entry = nil } if entry && entry['message'].bytesize >= MAX_JOINED_BYTES
      end
      give_ids
      hold(family, entry, entries) if entry
      entries
    end

    private

    # Returns the entry that is still open.
    def add(line, offset, open, origin, entries)
      entry = header(line)
      return open.tap { open['message'] << "\n" << line } if open && !entry && continues?(open, line)

      entries << open if open
      return if line.empty?

      entry = (entry || unstamped(line)).update(origin)
      entry['message'] = line
      entry['time'] ? identify(entry, entry['time'], origin['path'], offset, line) : entry
    end

    def names(path)
      { 'identifier' => program(path) }
    end

    def hole?(text, from, to)
      super || KLOG.match?(line = text.byteslice(to, 64)) || LOGFMT.match?(line)
    end

    def program(path)
      folder = File.basename(File.dirname(path))
      (folder.casecmp?('log') ? File.basename(path)[/[^.]*/] : folder).delete_suffix('-node')
    end

    def header(line)
      if (match = KLOG.match(line))
        @klog = [match[2], NodeFormat.klog_second(match[2], Time.now, @klog&.last)] unless @klog&.first == match[2]
        { 'time' => @klog.last && ((@klog.last * NANOSECONDS) + (match[3].to_i * 1000)), 'pid' => match[4],
          'part' => 'klog' }
      elsif (match = LOGFMT.match(line))
        { 'time' => time_of(*match.captures) }
      end
    end

    def unstamped(line)
      return { 'level' => 'critical', 'part' => 'panic' } if PANIC.match?(line)

      GOROUTINE.match?(line) ? { 'part' => 'stack' } : {}
    end

    # The text of a klog entry or a panic may span lines of any shape. A stack, which may follow, has a fixed one.
    def continues?(entry, line)
      return entry['part'] = 'stack' if GOROUTINE.match?(line)
      return !PANIC.match?(line) && !FOREIGN.match?(line) if entry['part'] == 'klog'

      CONTINUATION.match?(line) || entry['part'] == 'panic' || (entry['part'] == 'stack' && FRAME.match?(line))
    end
  end

  # A section of record_transformer gives its records their names.
  class KubeletFormat < NodeFormat
    private

    def names(_path)
      { 'kind' => 'kubelet' }
    end
  end
end
