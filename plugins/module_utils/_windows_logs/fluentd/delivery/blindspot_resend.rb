# frozen_string_literal: true

require 'blindspot_handover'

module Blindspot
  # Sends the records that were set aside again, through the filters in force, when a file asks for it. Those that
  # cannot be sent go back, and so do those that the store refuses once more.
  class Resend
    REQUEST = 'resend.request'
    SLICE_BYTES = 1024 * 1024
    NOTHING_YET = { sent: 0, dropped: 0, kept: 0, done: false }.freeze

    def initialize(router, rejected, state_folder)
      @router = router
      @rejected = rejected
      @request = "#{File.dirname(state_folder)}/#{REQUEST}"
      @folder = "#{state_folder}/resend"
      @report = { id: nil, **NOTHING_YET }
      @files = files
      @chunks = []
    end

    def step
      begin_anew if File.size?(@request)
      return if @report[:done] || (@files.empty? && !@report[:id])

      @files.shift if @files.any? && finish?(@files.first)
      @report[:done] = @chunks.keep_if { |chunk| chunk.records.positive? }.empty? && @files.empty?
      HEALTH.report(resend: @report.dup)
    end

    private

    def files
      Dir.glob('*.jsonl', base: @folder).map { |name| "#{@folder}/#{name}" }
    end

    def begin_anew
      id = Blindspot.utf8(File.binread(@request, 100)).strip
      @rejected.move_to(@folder)
      File.delete(@request)
      @files = files
      @report = { id:, **NOTHING_YET }
    end

    # A slice leaves the file as soon as it is buffered, so that a restart repeats little.
    def finish?(path)
      entries = File.exist?(path) ? File.binread(path).lines : []
      bytes = 0
      slice = entries.shift([entries.index { |entry| (bytes += entry.bytesize) > SLICE_BYTES } || entries.size, 1].max)
      return false unless pass_on?(slice)

      entries.empty? ? FileUtils.rm_f(path) : Blindspot.replace_file(path, entries.join)
      entries.empty?
    end

    def pass_on?(entries)
      parsed = entries.map { |entry| parse(entry) }
      return false unless parsed.flat_map(&:last).uniq.all? { |name| @router.feeds[name].outlet.room?('') }

      handover = Handover.new(@router)
      kept = entries.zip(parsed).reject { |_entry, (stored, names)| stored && handover.add(stored, names) == :taken }
      @chunks.concat(handover.commit)
      @rejected.put_back(kept.map { |entry, _parsed| "#{entry.chomp}\n" })
      @report.merge!({ **handover.counts, kept: kept.size }) { |_name, total, more| total + more }
      true
    end

    # The record, and the outputs that it is for: its own, or all if that is gone.
    def parse(entry)
      name, record = JSON.parse(Blindspot.utf8(entry.delete("\0"))).values_at('output', 'record')
      [StoredRecord.parse(record), @router.feeds.key?(name) ? [name] : @router.feeds.keys]
    rescue StandardError
      [nil, []]
    end
  end
end
