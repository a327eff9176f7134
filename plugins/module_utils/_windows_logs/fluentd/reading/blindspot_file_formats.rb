# frozen_string_literal: true

require 'blindspot_format'

module Blindspot
  # Users' files: one entry a line.
  class PlainFormat < Format
    BYTE_ORDER_MARK = "\uFEFF".b

    def read(lines, path, offset)
      identifier = @identifier || File.basename(Format.family(path), '.*')
      entries = lines.filter_map do |line|
        offset += line.bytesize
        text = line.chomp.force_encoding(Encoding::BINARY)
        text.delete_prefix!(BYTE_ORDER_MARK)
        entry = understood({ 'message' => text, 'path' => path, 'identifier' => identifier, 'kind' => 'extra_files' })
        entry&.[]('time') ? identify(entry, entry['time'], Format.family(path), offset, text) : entry
      end
      give_ids
      entries
    end

    private

    # With what its format says, or nil if the line is no record.
    def understood(entry)
      entry
    end

    def nanoseconds(time)
      count = (time.to_r * NANOSECONDS).to_i
      count if count.between?(0, (2**63) - 1)
    end
  end

  # A JSON object on each line. Any other line stays text.
  class JsonFormat < PlainFormat
    TIMES = %w[@timestamp @t timestamp Timestamp time Time ts].freeze
    MAX_DEPTH = 64
    MOST_SECONDS = 10**11 # a larger count is one of a smaller unit

    private

    def understood(entry)
      fields = JSON.parse(Blindspot.utf8(entry['message']), max_nesting: MAX_DEPTH)
      return entry unless fields.is_a?(Hash) && JSON.generate(fields)

      entry['message'].lstrip!
      times = fields.values_at(*TIMES).filter_map { |value| time(value) }
      entry.merge!('fields' => { 'structured' => fields }, 'time' => times.first)
    rescue JSON::JSONError, EncodingError
      entry
    end

    # A time without a zone is the node's.
    def time(value)
      return nanoseconds(Time.iso8601(value.sub(' ', 'T').sub(',', '.').delete(' '))) if value.is_a?(String)
      return unless value.is_a?(Numeric) && value >= 10**9

      value = value.to_s.to_r
      value /= 1000 while value > MOST_SECONDS
      nanoseconds(value)
    rescue ArgumentError
      nil
    end
  end

  # The W3C extended log format, as IIS and HTTP.sys write it. Its times are in UTC.
  class W3cFormat < PlainFormat
    HEADER = /^#Fields:(.*)$/
    BLOCK_BYTES = 1024 * 1024
    LONGEST_HEADER = 8192
    REMEMBERED = 16 # places in the file, as each output may be at its own
    VALUE = /"((?:[^"]|"")*)"(?=\s|\z)|(\S+)/
    LEVELS = { '4' => 'warn', '5' => 'error' }.freeze

    # The header in force is found in the file itself, so that it is right after a restart and for every output.
    def approach(text, cursor, batch)
      @known ||= {}
      @names = @known.fetch([cursor.position, cursor.checksum]) { names_before(text, cursor.position) }
      @known[[batch.position, batch.checksum]] = last_names(batch.lines) || @names
      @known.shift if @known.size > REMEMBERED
    end

    private

    def names_before(text, position)
      position.step(1, -BLOCK_BYTES) do |last|
        start = [last - BLOCK_BYTES, 0].max
        block = text.bytes(start, [last + LONGEST_HEADER, position].min - start)
        names = last_names(block.delete_prefix(BYTE_ORDER_MARK).tr("\0", "\n"))
        return names if names
      end
      nil
    end

    # `cs(User-Agent)` becomes `cs_user_agent`.
    def last_names(text)
      return unless text.include?('#Fields:') && (header = text.scan(HEADER).last)

      Blindspot.utf8(header.first).downcase.split.map { |name| name.scan(/[[:alnum:]]+/).join('_') }
    end

    def understood(entry)
      line = entry['message']
      @names = last_names(line) || @names if line.start_with?('#')
      return if line.empty? || line.start_with?('#')

      fields = fields_of(Blindspot.utf8(line))
      return entry unless fields

      level = LEVELS.fetch(fields['sc_status']&.[](0), 'info')
      entry.merge!('time' => time(fields), 'level' => level, 'fields' => { 'w3c' => fields.except('date', 'time') })
    end

    # Nil for a line that does not fit the header, whose values could land under wrong names.
    def fields_of(line)
      values = line.split
      values = line.scan(VALUE).map { |quoted, bare| bare || quoted.gsub('""', '"') } if values.size != @names&.size
      @names.zip(values).to_h.reject { |_name, value| value == '-' } if values.size == @names&.size
    end

    def time(fields)
      nanoseconds(Time.iso8601("#{fields['date']}T#{fields['time']}Z"))
    rescue ArgumentError
      nil
    end
  end
end
