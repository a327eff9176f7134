# frozen_string_literal: true

require 'zlib'
require 'blindspot_stream'
require 'blindspot_support'

module Blindspot
  # An output's undelivered lines on disk. Each file holds lines of one stream, and only such as still wait.
  #
  # The files are named as fluentd names its queued chunks, so that earlier releases deliver them. The 32 digits are the
  # digest of the filters that the lines have passed, that of their source, and a serial number.
  class Buffer
    CHUNKS = 'buffer.[bq]*.log'
    CHUNK_BYTES = 1024 * 1024
    IDLE_SECONDS = 60
    LASTING_SECONDS = 15
    # MessagePack for a mapping with the chunk's ID, its size, and when it was created and modified.
    META_KEYS = ["\x84\xA2id\xC4\x10", "\xA1s\xCE", "\xA1c\xCB", "\xA1m\xCB"].freeze

    attr_reader :folder, :bytes, :records

    # The file keeps its time, by which chunks of different filters are put in order.
    def self.replace(path, lines)
      time = File.mtime(path)
      File.open(draft = "#{path}.new", 'wb') { |file| file.write(lines.join) && file.fsync }
      File.utime(time, time, draft)
      File.rename(draft, path)
    end

    def initialize(folder, destination)
      @folder = folder
      @destination = destination
      @sources = {}
      @streams = []
      @waiting = {}.compare_by_identity
      @undeleted = []
      @bytes = @records = 0
    end

    # Takes up the files that have passed the filters with this digest, and returns the paths of the others.
    def open(filters)
      @filters = filters
      @serial = Blindspot.now
      FileUtils.mkdir_p(@folder)
      FileUtils.rm_f(Dir.glob('buffer.*.log.new', base: @folder).map { |name| "#{@folder}/#{name}" })
      names = Dir.glob(CHUNKS, base: @folder).sort_by { |name| name[-20..].to_s }
      names.reject { |name| inherit(name) }.map { |name| "#{@folder}/#{name}" }
    end

    def streams(source = nil)
      source ? @sources.fetch(Zlib.crc32(source), {}).values : @streams
    end

    # The streams that have chunks. A node can have thousands of others.
    def waiting = @waiting.keys

    def oldest_seconds
      now = Time.now
      (now - [now, *waiting.filter_map { |stream| stream.chunks.first&.begun_at }].min).to_i
    end

    # `lines` has Lines, by source and partition. If the disk refuses any of them, none is kept.
    # Returns the chunks that have got some.
    def append(lines)
      written = []
      lines.each { |(source, partition), own| write(stream(Zlib.crc32(source), partition, source), own, written) }
      written.map(&:first)
    rescue SystemCallError
      written.reverse_each { |chunk, bytes, records| take_back(chunk, bytes, records) }
      raise
    end

    # What is to stay of a chunk. It goes to disk before the counts change.
    def rewrite(chunk, lines)
      return if lines.empty?

      Buffer.replace(chunk.path, lines)
      chunk.lines = nil
    rescue SystemCallError
      chunk.lines = lines
    end

    def resize(chunk, bytes, records)
      stream = chunk.stream
      @bytes += bytes - chunk.bytes
      @records += records - chunk.records
      stream.bytes += bytes - chunk.bytes
      stream.records += records - chunk.records
      chunk.bytes = bytes
      chunk.records = records
      return @waiting[stream] = true unless records.zero?

      delete(stream.chunks.delete(chunk).path)
      @waiting.delete(stream) if stream.chunks.empty?
      delete("#{chunk.path}.meta") if chunk.has_meta || chunk.inherited
    end

    # Earlier releases deliver a chunk without a .meta file too, but then never count its space as free again. Nothing
    # here reads the file, so only the chunks that may outlast this process get one.
    def write_metas(streams = waiting)
      streams.flat_map(&:chunks).reject(&:has_meta).each do |chunk|
        time = File.mtime(chunk.path).to_f
        fields = [chunk.path[-36, 32], chunk.records, time, time]
        File.binwrite("#{chunk.path}.meta", META_KEYS.zip(fields).flatten.pack('a*H32a*Na*Ga*G'))
        chunk.has_meta = true
      rescue SystemCallError
        next
      end
    end

    def tidy(now)
      @undeleted.shift(@undeleted.size).each { |path| delete(path) }
      write_metas(waiting.select { |stream| stream.waiting_since + LASTING_SECONDS < now })
      idle, @streams = @streams.partition { |stream| stream.chunks.empty? && stream.written_at + IDLE_SECONDS < now }
      idle.each do |stream|
        @sources[stream.source].delete(stream.partition)
        @sources.delete(stream.source) if @sources[stream.source].empty?
      end
    end

    private

    def stream(source, partition, name)
      stream = (@sources[source] ||= {})[partition.b] ||=
        Stream.new(source, partition.b, @destination.company(partition.b)).tap { |new| @streams << new }
      stream.name ||= name
      stream
    end

    # A file with a damaged start counts as one of the others, which are read line by line.
    def inherit(name)
      return unless (match = /\Abuffer\.q#{@filters}(\h{8})(\h{16})\.log\z/.match(name))

      @serial = [@serial, match[2].hex].max
      text = File.binread(path = "#{@folder}/#{name}")
      return unless (first = text[/\A.*\n/]) && @destination.whole?(first)

      stream = stream(match[1].hex, @destination.partition(@destination.address_in(first)), nil)
      stream.chunks << (chunk = Chunk.new(path, stream))
      resize(chunk, text.bytesize, text.count("\n"))
      text.clear
      chunk.begun_at = File.mtime(path)
      chunk.inherited = true
    rescue SystemCallError, JSON::ParserError
      nil
    end

    def write(stream, lines, written)
      stream.written_at = Blindspot.clock
      if stream.chunks.empty? || (stream.chunks.all?(&:busy) && !stream.failed_since)
        stream.waiting_since = stream.written_at
      end
      lines.texts.each do |text, count|
        chunk = open_chunk(stream, text.bytesize)
        written << [chunk, chunk.bytes, chunk.records]
        add(chunk, text, count)
      end
    end

    def open_chunk(stream, bytes)
      last = stream.chunks.last
      return last if last && !(last.busy || last.inherited || last.lines) && last.bytes + bytes <= CHUNK_BYTES

      path = format('%s/buffer.q%s%08x%016x.log', @folder, @filters, stream.source, @serial += 1)
      Chunk.new(path, stream).tap { |chunk| stream.chunks << chunk }
    end

    def add(chunk, text, count)
      FileUtils.mkdir_p(@folder) if chunk.bytes.zero? && !File.directory?(@folder)
      File.binwrite(chunk.path, text, mode: 'ab')
      resize(chunk, chunk.bytes + text.bytesize, chunk.records + count)
      text.clear # frees it now, and not at the next collection
    end

    def take_back(chunk, bytes, records)
      resize(chunk, bytes, records)
      File.truncate(chunk.path, bytes) if records.positive?
    rescue SystemCallError
      chunk.inherited = true # nothing more is written to it, and its lines are checked
    end

    # On Windows, a virus scanner may have the file open.
    def delete(path)
      File.delete(path)
    rescue Errno::ENOENT
      nil
    rescue SystemCallError
      @undeleted << path
    end
  end
end
