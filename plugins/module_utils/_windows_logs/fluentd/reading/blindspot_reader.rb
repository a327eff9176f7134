# frozen_string_literal: true

require 'blindspot_files'

module Blindspot
  # Reads one batch for a lane, and moves the position of each output that has buffered it.
  class Reader
    BATCH_BYTES = 128 * 1024
    TRIAL_BYTES = 4 * 1024 # for an output that may refuse it again
    IDLE_SECONDS = 0.5
    RETRY_SECONDS = 1

    # `target` has `offer(entries, outputs)` and `room?(output, entry)`.
    def initialize(files, positions, target, encoding)
      @files = files
      @positions = positions
      @target = target
      @encoding = encoding
    end

    def advance(family, lane)
      lane.backlog = nil
      return rest(lane, RETRY_SECONDS) if lane.refusal && !@target.room?(lane.output, lane.sample)

      family.active.each do |file|
        batch = file.unread_by?(lane.output) && next_batch(file, lane)
        return pass_batch(family, lane, file, batch) if batch
      end
      flush(family, lane)
    end

    private

    def rest(lane, seconds)
      lane.not_before = Blindspot.clock + seconds
    end

    def next_batch(file, lane)
      cursor = file.cursors[lane.output]
      @files.with_text(file) do |text|
        loose_end = file.loose_end
        batch = text.batch(cursor, batch_bytes(file, lane, cursor), @encoding, loose_end) do |*bytes|
          file.family.format.cut(*bytes)
        end
        file.family.format.approach(text, cursor, batch) if batch
        file.measure(text)
        file.size = cursor.position if !batch && loose_end && file.loose_end # only zeros or half a character are left
        batch
      end
    end

    # What is held is saved with each batch, so the batches grow with it. A lane that is behind stops where the next
    # one is, and can then join it.
    def batch_bytes(file, lane, cursor)
      return TRIAL_BYTES if lane.refusal

      bytes = [BATCH_BYTES, lane.held.sum { |_key, entry| entry['message'].bytesize }].max
      ahead = file.cursors.each_value.map { |other| other.position - cursor.position }.select(&:positive?)
      [bytes, *ahead].min
    end

    def pass_batch(family, lane, file, batch)
      entries, held = family.format.resume(lane.held) do |format|
        (lane.after_gap ? format.take_all : []) + format.read_text(batch.lines, file.name, batch.offset)
      end
      stored = offer(family, lane, entries)
      return if lane.outputs.empty?

      cursor = Cursor.new(batch.position, batch.checksum, file.cursors[lane.output].passed + entries.size)
      file.pin(lane.outputs) if withholds?(held)
      file.advance(lane.outputs, cursor)
      lane.backlog = stored if batch.position < file.size
      commit(family, lane, held, file)
    end

    # Only at the end of the files, as an entry's end may be in what is still unread.
    def flush(family, lane)
      entries, held = lane.held.any? ? family.format.resume(lane.held, &:take_overdue) : [[]]
      rest(lane, IDLE_SECONDS)
      return lane.refusal = nil if entries.empty?

      offer(family, lane, entries)
      commit(family, lane, held, nil) if lane.outputs.any?
    end

    # The outputs that refuse leave the lane. Returns the outlets that have buffered something.
    def offer(family, lane, entries)
      return [] if entries.empty?

      answer = @target.offer(entries, lane.outputs)
      answer.refused.each do |output, error|
        own = family.split(lane, output)
        own.refusal = error
        own.sample = entries.first.except('message')
        rest(own, RETRY_SECONDS)
      end
      answer.stored
    end

    def withholds?(held)
      MASKS.active? && held.any? { |_key, entry| entry['piece'] }
    end

    def commit(family, lane, held, file)
      changed = held.any? || lane.held.any?
      released = withholds?(lane.held) && !withholds?(held) ? family.files.select { _1.release(lane.outputs) } : []
      (released - [file]).each { |other| @positions.save(other) }
      lane.held = held
      lane.refusal = lane.after_gap = nil
      @positions.save(file, family, (lane if changed))
    end
  end
end
