# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # The file in which all outputs set aside the records that they cannot deliver, and the one before it.
  class Rejected
    MAX_BYTES = 10 * 1024 * 1024
    OUTPUT = /\A\{"at":"[^"]*","output":"([^"]*)"/

    def initialize(path, outlets)
      @path = path
      @outlets = outlets.to_h { |outlet| [outlet.name, outlet] }
      @lock = Mutex.new
      @counts, @older_counts = Array.new(2) { Hash.new(0) } # of what this process has written, by output
    end

    # Each of `lines` is a buffered line or a bare record, with the reason.
    def add(outlet, lines)
      return if lines.empty?

      text = lines.map { |line, reason| entry(outlet.name, line.b, reason) }.join
      @lock.synchronize do
        FileUtils.mkdir_p(File.dirname(@path))
        rotate if File.size?(@path).to_i >= MAX_BYTES
        File.binwrite(@path, torn? ? "\n#{text}" : text, mode: 'ab')
        @counts[outlet.name] += lines.size
      end
    end

    # Moves both files into a folder, the older one first.
    def move_to(folder)
      @lock.synchronize do
        FileUtils.mkdir_p(folder)
        { "#{@path}.1" => @older_counts, @path => @counts }.each_with_index do |(path, counts), index|
          File.rename(path, "#{folder}/rejected-#{Blindspot.now}-#{index}.jsonl") if File.exist?(path)
          counts.each { |name, count| @outlets[name].resent(count) }.clear
        end
      end
    end

    # Takes back entries as they were.
    def put_back(entries)
      return if entries.empty?

      @lock.synchronize do
        File.binwrite(@path, (torn? ? "\n" : '') + entries.join, mode: 'ab')
        entries.map { |entry| entry[OUTPUT, 1] }.tally.slice(*@outlets.keys).each do |name, count|
          @counts[name] += count
          @outlets[name].kept(count)
        end
      end
    end

    private

    def entry(output, line, reason)
      record = line.end_with?("}\n") ? line[((line.rindex("\t") || -1) + 1)...-1] : line.chomp
      fields = { at: Time.now.utc.strftime('%FT%TZ'), output:, reason:, record: Blindspot.utf8(record) }
      "#{JSON.generate(fields)}\n"
    end

    def torn?
      (size = File.size?(@path)) && File.binread(@path, 1, size - 1) != "\n"
    end

    def rotate
      older = "#{@path}.1"
      gone = File.exist?(older) ? File.open(older, 'rb') { |file| file.map { |line| line[OUTPUT, 1] }.tally } : {}
      File.rename(@path, older)
      reason = "#{File.basename(@path)} was full, and the oldest records that were set aside made way"
      gone.each do |name, count|
        next HEALTH.lose(count, reason) unless @outlets.key?(name)

        @outlets[name].overwritten(count, [@older_counts[name], count].min, reason)
      end
      @older_counts = @counts
      @counts = Hash.new(0)
    end
  end
end
