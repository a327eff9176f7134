# frozen_string_literal: true

# Turns each source's raw input into entries: hashes with a "message" in bytes and, where the source
# tells, "time" (nanoseconds), "id", "level", "pid", "identifier", "unit", "path", "pod" and "stream".

require 'digest/sha2'
require 'time'
require 'zlib'
require 'blindspot_support'

module Blindspot
  # Holds the entries whose end has not been seen yet.
  class Format
    WAIT_SECONDS = 3
    MAX_JOINED_BYTES = 16 * 1024 * 1024
    RFC3339 = /(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d)/
    SCALES = Array.new(10) { |digits| 10**(9 - digits) }.freeze # of a second's fraction

    # A file's name before it was rotated, to NAME.log.ANYTHING or to NAME-20260202-141403.log.
    def self.family(path)
      path.sub(%r{(?:-\d{8}-\d{6})?\.log(?:\.[^/]*)?\z}, '.log')
    end

    def initialize(hostname)
      @hostname = hostname
      @waiting = {}
    end

    def overdue?
      @waiting.each_value.any? { |entry| entry['due'] <= Blindspot.clock }
    end

    # An entry from one of the `behind` files keeps waiting, as its end may be in what is still unread.
    def take_overdue(behind = [])
      overdue = @waiting.select { |_key, entry| entry['due'] <= Blindspot.clock && !behind.include?(entry['path']) }
      overdue.keys.map { |key| take(key) }
    end

    def dump
      JSON.generate(@waiting.transform_values { |it| it.except('due').merge('message' => [it['message']].pack('m0')) })
    end

    # Each entry gets its whole waiting time again, as its end may be in the input that is still unread.
    def restore(json)
      @waiting = {}
      JSON.parse(json).each { |key, entry| hold(key, entry.merge('message' => entry['message'].unpack1('m0')), []) }
    end

    private

    def hold(key, entry, entries)
      entry['due'] = Blindspot.clock + self.class::WAIT_SECONDS
      @waiting[key] = entry
      entries << take(key) if entry['message'].bytesize >= MAX_JOINED_BYTES
    end

    def take(key)
      @waiting.delete(key)&.tap { |entry| entry.delete('due') }
    end

    # Runtimes cut long lines anywhere, even inside a character, so pieces are joined as bytes.
    def join_piece(key, text, last, entries)
      entry = take(key) unless @waiting.empty?
      entry ? entry['message'] << text : entry = yield(text)
      last ? entries << entry : hold(key, entry, entries)
    end

    # The same input gets the same ID, so the store drops a line that a crash makes us read twice.
    # Only for input that carries its own time: without one, equal text at the same place may be a new line.
    def id(time, source, position, text)
      @high, @low = Digest::SHA256.digest("#{@hostname} #{@source = source}").unpack('NN') unless @source == source
      Blindspot.message_id(time, @high ^ position, Zlib.crc32(text, @low))
    end

    # From the parts of RFC3339.
    def time_of(second, fraction, zone)
      unless second == @second && zone == @zone
        @whole = Time.iso8601(second + zone).to_i * NANOSECONDS
        @second = second
        @zone = zone
      end
      fraction ? @whole + (fraction.to_i * SCALES[fraction.size]) : @whole
    rescue ArgumentError
      nil
    end
  end

  # pods/NAMESPACE_POD_UID/CONTAINER/RESTARTS.log, as containerd writes it.
  class CriFormat < Format
    LINE = /\A#{RFC3339} std(?:out|(e)rr) (?:F|(P))\S*(?: |\z)/
    PATH = %r{/([a-z0-9-]+)_([a-z0-9.-]+)_([\w-]+)/([^/]+)/(\d*)[^/]*\z}

    def read(lines, path, offset)
      family = Format.family(path)
      pod = PATH.match(family)&.then { |match| %w[namespace name uid container restarts].zip(match.captures).to_h }
      entries = []
      lines.each do |line|
        offset += line.bytesize
        second, fraction, zone, error, partial = (match = LINE.match(bare = line.chomp))&.captures
        time = match && time_of(second, fraction, zone)
        next entries << { 'message' => bare, 'path' => family, 'pod' => pod } unless time

        entry = { 'message' => match.post_match, 'time' => time, 'id' => id(time, family, offset, line),
                  'path' => family, 'pod' => pod, 'stream' => error ? 'stderr' : 'stdout' }
        next entries << entry if !partial && @waiting.empty?

        join_piece("#{family} #{entry['stream']}", entry['message'], !partial, entries) { entry }
      end
      entries
    end
  end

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
    CLOCK_SKEW = 24 * 3600

    # klog writes local time without a year. Take the latest year that does not put the line in the future.
    def self.klog_second(stamp, now = Time.now)
      month, day, *clock = stamp.scan(/\d\d/).map(&:to_i)
      (now.year + 1).downto(now.year - 8) do |year|
        time = Time.local(year, month, day, *clock)
        return time.to_i if time.day == day && time <= now + CLOCK_SKEW
      end
      nil
    rescue ArgumentError
      nil
    end

    def read(lines, path, offset)
      family = Format.family(path)
      origin = { 'path' => family, 'identifier' => program(family) }.merge(names)
      lines.each_with_object([]) do |raw, entries|
        offset += raw.bytesize
        line = raw.chomp
        header = header(line)
        entry = take(family)
        if entry && !header && continues?(entry, line)
          entry['message'] << "\n" << line
        else
          entries << entry if entry
          next if line.empty?

          entry = origin.merge(header || unstamped(line))
          entry['message'] = line
          entry['id'] = id(entry['time'], family, offset, line) if entry['time']
        end
        hold(family, entry, entries)
      end
    end

    private

    def names
      {}
    end

    def program(path)
      folder = File.basename(File.dirname(path))
      (folder.casecmp?('log') ? File.basename(path)[/[^.]*/] : folder).delete_suffix('-node')
    end

    def header(line)
      if (match = KLOG.match(line))
        @klog = [match[2], NodeFormat.klog_second(match[2])] unless @klog&.first == match[2]
        { 'time' => @klog.last && @klog.last * NANOSECONDS + match[3].to_i * 1000, 'pid' => match[4],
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

  # With the names by which queries find a Linux kubelet.
  class KubeletFormat < NodeFormat
    private

    def names
      { 'identifier' => 'kubelet', 'unit' => 'kubelet.service' }
    end
  end

  # Users' files: one entry a line.
  class PlainFormat < Format
    BYTE_ORDER_MARK = "\uFEFF".b

    def read(lines, path, _offset)
      origin = { 'path' => path, 'identifier' => File.basename(Format.family(path), '.*') }
      lines.map { |line| origin.merge('message' => line.b.chomp.delete_prefix(BYTE_ORDER_MARK)) }
    end
  end

  # What Docker's fluentd log driver sends.
  class DockerFormat < Format
    # The kubelet's name for a container: k8s_CONTAINER_POD_NAMESPACE_UID_RESTARTS.
    NAME = /\Ak8s_([\w-]+?)_([a-z0-9.-]+)_([a-z0-9-]+)_([a-z0-9-]+)_(\d+)/

    def convert(time, record)
      container, stream, name = record.values_at('container_id', 'source', 'container_name').map do |value|
        Blindspot.utf8(value.to_s).delete_prefix('/')
      end
      last = record['partial_message'].to_s != 'true' || record['partial_last'].to_s == 'true'
      entries = []
      join_piece("#{container} #{stream}", record['log'].to_s.b, last, entries) do |text|
        match = NAME.match(name)
        pod = match && %w[container name namespace uid restarts].zip(match.captures).to_h
        { 'message' => text, 'time' => time, 'container_id' => container, 'identifier' => name, 'pod' => pod,
          'stream' => stream }
      end
      entries
    end
  end

  # What windows_eventlog2 emits.
  class EventLogFormat < Format
    LEVELS = { '1' => 'critical', '2' => 'error', '3' => 'warn', '5' => 'debug' }.freeze
    # In UTC. What follows the point is a count of nanoseconds, without leading zeros.
    CREATED = %r{\A(\d{4})/(\d\d)/(\d\d) (\d\d):(\d\d):(\d\d)\.(\d{1,9})\z}

    def convert(time, event)
      field = ->(name) { Blindspot.utf8(event[name].to_s) }
      *second, fraction = CREATED.match(field['TimeCreated'])&.captures&.map(&:to_i)
      text = text_of(field['Description'], Array(event['EventData']).map { |value| Blindspot.utf8(value.to_s) })
      time = Time.utc(*second).to_i * NANOSECONDS + fraction if fraction
      [{ 'message' => text.b.gsub("\r\n", "\n"), 'time' => time,
         'id' => id(time, field['Channel'], field['EventRecordID'].to_i, text),
         'level' => LEVELS.fetch(field['Level'], 'info'), 'pid' => field['ProcessID'],
         'identifier' => field['ProviderName'], 'channel' => field['Channel'], 'event_id' => field['EventID'] }]
    end

    private

    # Without its provider's message resource, an event's description is empty, or Windows' own error in the system's
    # language. So the sign is that it quotes none of the event's data.
    def text_of(description, data)
      data = data.reject { |value| value.strip.empty? }
      words = description.scan(/[[:alnum:]]+/)
      quoted = data.any? { |value| description.include?(value.strip) && (value.scan(/[[:alnum:]]+/) - words).empty? }
      quoted ? description : [description.strip, *data].reject(&:empty?).join("\n")
    end
  end
end
