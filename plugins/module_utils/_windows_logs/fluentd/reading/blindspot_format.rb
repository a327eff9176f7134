# frozen_string_literal: true

# Turns each source's raw input into entries: hashes with a "message" in bytes and, where the source
# tells, "time" (nanoseconds), "id", "level", "pid", "identifier", "unit", "path", "pod" and "stream".
# "fields" go to the top of the record, and "kind" names the source where the rest does not.

require 'digest/sha2'
require 'time'
require 'zlib'
require 'blindspot_masks'

module Blindspot
  # Holds the entries whose end has not been seen yet.
  class Format
    WAIT_SECONDS = 3
    MAX_JOINED_BYTES = 16 * 1024 * 1024
    HOLE_BYTES = 8
    NOT_ZERO = /[^\0]/n
    RFC3339 = /(\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d)(?:\.(\d{1,9}))?(Z|[+-]\d\d:\d\d)/
    SCALES = Array.new(10) { |digits| 10**(9 - digits) }.freeze # of a second's fraction

    # A file's name before it was rotated, to NAME.log.ANYTHING or to NAME-20260202-141403.log.
    def self.family(path)
      path.sub(%r{(?:-\d{8}-\d{6})?\.log(?:\.[^/]*)?\z}, '.log')
    end

    # Held entries as JSON can have them, and back. Each gets its whole waiting time again, as its end may be in the
    # input that is still unread.
    def self.packed(held)
      held.transform_values { |entry| entry.except('due').merge('message' => [entry['message']].pack('m0')) }
    end

    def self.unpacked(held)
      due = Blindspot.clock + self::WAIT_SECONDS
      held.to_hash.transform_values { |entry| entry.merge('message' => entry['message'].unpack1('m0'), 'due' => due) }
    end

    # Held entries as the disk may have them. No mask can tell a secret in the piece of a line. So a file's is left
    # out, to be read again, and of Docker's there is only a note.
    def self.storable(held)
      return held unless MASKS.active?

      kept = held.reject { |_key, entry| entry['piece'] && entry['path'] }
      kept.transform_values { |entry| entry['piece'] ? withheld(entry) : MASKS.apply([entry]).first }
    rescue NotYet
      kept.transform_values { |entry| withheld(entry) }
    end

    def self.withheld(entry)
      entry.merge('message' => '', 'lost' => 'fluentd stopped in mid-line, and masks kept its start off the disk')
    end

    def self.essence(held)
      held.transform_values { |entry| entry.except('due') }
    end

    def initialize(hostname, identifier = nil)
      @hostname = hostname
      @identifier = identifier
      @waiting = {}
      @id_parts = []
      @unidentified = []
    end

    # Yields with a copy of the `held` entries. Returns what the block gives, and the entries that are held then.
    def resume(held)
      @waiting = held.transform_values { |entry| entry.merge('message' => entry['message'].dup) }
      [yield(self), @waiting]
    end

    # A power cut leaves zeros in place of the last lines, and so does a writer whose file was emptied under it.
    # What follows them has nothing to do with what stands before.
    def read_text(text, path, offset)
      entries = []
      from = after = 0
      while (zeros = text.index("\0", after))
        after = text.index(NOT_ZERO, zeros) || text.bytesize
        next unless zeros.zero? || text.getbyte(zeros - 1) == 10 || hole?(text, zeros, after)

        entries.concat(read(text.byteslice(from...zeros).each_line, path, offset + from), take_all)
        from = after
      end
      entries.concat(read(text.byteslice(from..).each_line, path, offset + from))
    end

    # Where a batch had better end, so that nothing has to be held and saved.
    def cut(_data, _from, to)
      to
    end

    # Before it reads a batch, which starts at the cursor.
    def approach(_text, _cursor, _batch); end

    # About how many entries the text has.
    def count(text)
      text.count("\n")
    end

    def overdue?
      @waiting.each_value.any? { |entry| entry['due'] <= Blindspot.clock }
    end

    def take_overdue
      @waiting.select { |_key, entry| entry['due'] <= Blindspot.clock }.keys.map { |key| take(key) }
    end

    def take_all
      @waiting.keys.map { |key| take(key) }
    end

    def dump
      JSON.generate(Format.packed(@waiting))
    end

    def dump_for_disk
      JSON.generate(Format.packed(Format.storable(@waiting)))
    end

    def restore(json)
      @waiting = self.class.unpacked(JSON.parse(json))
    end

    private

    # Whether zeros within a line are such a gap, and not what its program wrote.
    def hole?(_text, from, to)
      to - from >= HOLE_BYTES
    end

    def hold(key, entry, entries)
      entry['due'] = Blindspot.clock + self.class::WAIT_SECONDS
      @waiting[key] = entry
      entries << take(key) if entry['message'].bytesize >= MAX_JOINED_BYTES
    end

    def take(key)
      @waiting.delete(key)&.tap { |entry| entry.delete('due') && entry.delete('piece') }
    end

    # Runtimes cut long lines anywhere, even inside a character, so pieces are joined as bytes.
    def join_piece(key, text, last, entries)
      entry = take(key) unless @waiting.empty?
      entry ? entry['message'] << text : entry = yield(text)
      last ? entries << entry : hold(key, entry.merge!('piece' => true), entries)
    end

    # The same input gets the same ID, so the store drops a line that a crash makes us read twice.
    # Only for input that carries its own time: without one, equal text at the same place may be a new line.
    # The entry has its ID after `give_ids`.
    def identify(entry, time, source, position, text)
      @high, @low = Digest::SHA256.digest("#{@hostname} #{@source = source}").unpack('NN') unless @source == source
      @id_parts.push(time, @high ^ position, Zlib.crc32(text, @low))
      @unidentified << entry
      entry
    end

    # As Blindspot.message_id, but one encoding for all takes half the time. Two more bytes align each ID in base64.
    def give_ids
      ids = [@id_parts.pack('Q>NNxx' * @unidentified.size)].pack('m0')
      @unidentified.each_with_index { |entry, index| entry['id'] = ids.byteslice(24 * index, 22) << '==' }
      @id_parts = []
      @unidentified = []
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
end
