# frozen_string_literal: true

require 'set'
require 'blindspot_files'
require 'blindspot_formats'
require 'blindspot_watch'

module Blindspot
  # Reads the files of one source in turns, a batch at a time, and moves a position only once its lines are buffered.
  class Tail
    ROUND_SECONDS = 0.5
    CROWDED_SECONDS = 0.02
    LINGER_SECONDS = 5 # a writer may go on after its file was renamed
    KEEP_DELETED_SECONDS = 300 # while reading is paused; the open file still takes its space on the disk

    # A file and its rotated ones, which are read oldest first, as a line may begin in one and end in the next.
    # `outlets` are where its last batch went, if more was left to read.
    Family = Struct.new(:name, :files, :not_before, :outlets)

    # The block takes entries, and returns the outlets that have buffered them.
    def initialize(watch:, positions:, files:, joiner:, encoding:, &pass_on)
      @watch = watch
      @positions = positions
      @files = files
      @joiner = joiner
      @encoding = encoding
      @pass_on = pass_on
      @queue = []
      @families = {}
      @behind = Set.new
      @next_round = @paused_until = 0
    end

    # Does a little, and returns the seconds until there is more to do.
    def step
      round if Blindspot.clock >= @next_round
      if Blindspot.clock >= @paused_until && (family = next_family)
        serve(family)
        return 0
      end
      @queue.any?(&:outlets) ? CROWDED_SECONDS : (@next_round - Blindspot.clock).clamp(0, ROUND_SECONDS)
    rescue Full, SystemCallError => e
      pause(e)
    end

    def close
      @positions.close
      @files.all.each { |file| @files.close(file) }
    end

    private

    def round
      @next_round = Blindspot.clock + ROUND_SECONDS
      stored = @files.all unless @started
      @started = true
      @files.new_round
      @watch.round { |path, stat| @files.update(path, stat).each { |file| enqueue(file) } }
      stored&.each { |file| enqueue(file) if file.modified.zero? } # renamed or deleted while we were stopped
      @files.review { |file| enqueue(file) }
      give_up_deleted
      @positions.save
      flush
    end

    # What has just woken goes first, so that a quiet pod does not wait for all the busy ones.
    def enqueue(file)
      name = Format.family(file.path.scrub)
      family = @families[name] ||= Family.new(name, []).tap { |new| @queue.unshift(new) }
      family.files << file unless family.files.include?(file)
      family.not_before = 0
      @behind << name
    end

    def next_family
      now = Blindspot.clock
      index = @queue.index { |family| family.not_before <= now && !crowded?(family) }
      index && @queue.delete_at(index).tap { |family| @queue << family }
    end

    # A backlog is better left in its file than put into the buffer, where the other pods' lines would wait behind it.
    # The fastest working output sets the pace. A file that may be deleted, or an outage, is reason to read on.
    def crowded?(family)
      working = family.outlets&.select(&:working?)
      working&.any? && working.all?(&:crowded?) && family.files.all? { |file| file.place && !file.denied_at }
    end

    def serve(family)
      took_backlog = family.outlets
      family.outlets = nil
      oldest_first = family.files.sort_by { |file| [file.moved_at ? 0 : 1, file.modified, -file.path.size] }
      has_read = oldest_first.any? { |file| read(file, family) }
      took_backlog&.each(&:send_now) unless family.outlets # its last lines have waited long enough
      return if has_read

      @behind.delete(family.name)
      family.not_before = Blindspot.clock + ROUND_SECONDS
      @families.delete(@queue.pop.name) if family.files.empty?
    rescue NotYet => e
      UNREADABLE.note(family, Blindspot.reason(e))
      family.not_before = Blindspot.clock + 1
    end

    # Whether it has read something.
    def read(file, family)
      left_at = file.moved_at || file.denied_at
      final = !left_at.nil? && left_at + LINGER_SECONDS < Blindspot.clock
      batch = next_batch(file, final)
      if batch.is_a?(LogFile::Batch)
        outlets = pass_on { |format| format.read(batch.lines, file.path.scrub, batch.offset) }
        family.outlets = outlets if batch.more
        file.advance(batch)
        @positions.save(file)
        UNREADABLE.clear(family)
        return true
      end
      finish(file, family, batch == :deleted) if batch == :deleted || (batch.nil? && (final || !left_at))
      false
    end

    # A file that its writer has locked keeps its position, and is tried again.
    def next_batch(file, final)
      @files.with_open(file) { file.batch(@encoding, final) }.tap { UNREADABLE.clear(file) }
    rescue SystemCallError => e
      @files.close(file) if file.place
      UNREADABLE.note(file, Blindspot.reason(e))
      :later
    end

    def finish(file, family, deleted)
      family.files.delete(file)
      @files.close(file) if file.denied_at
      file.moved_at = file.denied_at = nil
      UNREADABLE.clear(family)
      if deleted && file.unread_bytes.positive?
        HEALTH.lose(1, "#{file.path.scrub} was deleted with #{file.unread_bytes} bytes unread")
      end
      @files.forget(file) if deleted || (file.place.nil? && !@watch.covers?(@files.new_name(file)))
    end

    def give_up_deleted
      limit = Blindspot.clock - KEEP_DELETED_SECONDS
      @queue.flat_map(&:files).each { |file| @files.close(file) if file.place.nil? && file.moved_at.to_f < limit }
    end

    def flush
      pass_on { |format| format.take_overdue(@behind) } if @joiner.overdue?
    rescue NotYet
      nil
    end

    def pass_on
      outlets = @joiner.step { |format| (entries = yield format).empty? ? [] : @pass_on.call(entries) }
      PAUSES.clear(self)
      outlets
    end

    def pause(error)
      PAUSES.note(self, Blindspot.reason(error))
      @paused_until = Blindspot.clock + ROUND_SECONDS
      ROUND_SECONDS
    end
  end
end
