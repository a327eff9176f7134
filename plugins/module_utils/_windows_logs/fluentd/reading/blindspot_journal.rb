# frozen_string_literal: true

require 'blindspot_log_file'

module Blindspot
  # Each output's positions and half-joined entries, as lines of JSON. For each file and output, the last line counts.
  # It names the checksum of the shared positions, which shows whether another release has run since.
  class Journal
    FORMAT = 1
    SPARE_BYTES = 2 * 1024 * 1024

    def initialize(path)
      @path = path
    end

    # A Positions::Stored, or nil if there is none that holds.
    def load(shared)
      Blindspot.read_state(@path) do |bytes|
        lines = lines_in(bytes)
        next unless lines.first.fetch('format') == FORMAT
        next if shared.intact? && !lines.filter_map { |line| line['shared'] }.last.include?(shared.checksum)

        files = lines.filter_map { |line| line['file'] }.to_h { |row| [row['inode'], row] }.values
        Positions::Stored.new(files.map { |row| file_in(row) }, held_in(lines), File.mtime(@path).to_f)
      end
    end

    def append(file, family, lane)
      write({ file: file&.inode && row_of(file), held: lane && held_of(family, lane) }.compact)
    end

    # The shared positions are about to be replaced, and may have either checksum after a crash.
    def vouch_for(checksums)
      write(shared: checksums)
    end

    def long?
      @bytes > (2 * @rewritten_bytes) + SPARE_BYTES
    end

    def rewrite(families, shared_checksum)
      close
      lines = families.each_with_object([{ format: FORMAT, shared: [shared_checksum] }]) do |family, all|
        family.lanes.each { |lane| all << { held: held_of(family, lane) } unless lane.held.empty? }
        family.files.each { |file| all << { file: row_of(file) } if file.inode }
      end
      text = lines.map { |line| "#{JSON.generate(line)}\n" }.join
      Blindspot.replace_file(@path, text, durable: true)
      @io = File.open(@path, 'ab')
      @bytes = @rewritten_bytes = text.bytesize
    end

    def close
      @io&.close
      @io = nil
    end

    private

    # A power cut leaves zeros or half a line. The lines before it still hold, though they repeat some records.
    def lines_in(bytes)
      bytes.each_line.filter_map do |line|
        JSON.parse(line.force_encoding(Encoding::UTF_8)).to_hash
      rescue JSON::ParserError, EncodingError
        nil
      end
    end

    def write(line)
      text = JSON.generate(line) << "\n"
      @io.syswrite(text) == text.bytesize or raise Errno::ENOSPC
      @bytes += text.bytesize
    end

    def row_of(file)
      { inode: file.inode, path: file.name, size: file.size, modified: file.modified, signature: file.signature,
        cursors: file.saved_cursors.transform_values(&:to_a) }
    end

    def file_in(row)
      cursors = row['cursors'].transform_values { |cursor| Cursor.new(*cursor) }
      file = LogFile.new(row['path'], row['inode'], cursors, row['size'], archive: row['path'].end_with?('.gz'))
      file.modified, file.signature = row.values_at('modified', 'signature')
      file
    end

    def held_of(family, lane)
      { family: family.name, outputs: lane.outputs, entries: Format.packed(Format.storable(lane.held)) }
    end

    def held_in(lines)
      latest = lines.filter_map { |line| line['held'] }.each_with_object({}) do |row, held|
        row['outputs'].each { |output| (held[row['family']] ||= {})[output] = row['entries'] }
      end
      latest.transform_values { |own| own.transform_values { |entries| Format.unpacked(entries) } }
    end
  end
end
