# frozen_string_literal: true

require 'set'
require 'blindspot_handles'
require 'blindspot_lag'
require 'blindspot_losses'
require 'blindspot_positions'
require 'blindspot_reader'

module Blindspot
  # Lets the files of one source take turns, and lets go of those that are done with.
  class Tail
    ROUND_SECONDS = 0.5
    CROWDED_SECONDS = 0.02
    KEEP_DELETED_SECONDS = 300 # while reading is paused; the open file still takes its space on the disk

    # `target` has the outlets, and takes the entries.
    def initialize(watch:, positions:, disk:, keeps_open:, encoding:, target:)
      @watch = watch
      @positions = positions
      @files = Files.new(positions, watch, disk, Handles.new(disk, keeps_open))
      @reader = Reader.new(@files, positions, target, encoding)
      @losses = Losses.new(target.outlets, positions.stopped)
      @lag = Lag.new(target)
      @queue = positions.families.reject(&:idle?)
      @queued = @queue.to_set.compare_by_identity
      @next_round = 0
    end

    # Does a little, and returns the seconds until there is more to do.
    def step
      round if Blindspot.clock >= @next_round
      now = Blindspot.clock
      index = @queue.index { |family| family.lanes.any? { |lane| ready?(family, lane, now) } }
      return serve(@queue.delete_at(index), now) if index

      crowded = @queue.any? { |family| family.lanes.any?(&:backlog) }
      crowded ? CROWDED_SECONDS : (@next_round - now).clamp(0, ROUND_SECONDS)
    end

    def empty?
      @positions.empty?
    end

    def close
      @positions.close
      @positions.files.each { |file| @files.close(file) }
      @lag.close
    end

    private

    # However slow the file system is, reading gets at least half of the time.
    def round
      began = Blindspot.clock
      changed, gone = @files.round
      changed.each { |file| enqueue(file.family).activate(file) }
      gone.each { |file| give_up(file) }
      @queue.flat_map(&:active).each { |file| look_after(file) }
      @positions.round
      @lag.report(@queue)
    ensure
      @next_round = Blindspot.clock + [Blindspot.clock - began, ROUND_SECONDS].max
    end

    # What has just woken goes first, so that a quiet pod does not wait for all the busy ones.
    def enqueue(family)
      @queue.unshift(family) if @queued.add?(family)
      family
    end

    def ready?(family, lane, now)
      lane.not_before <= now && !crowded?(family, lane)
    end

    # A backlog is better left in its file than put into the buffer, where the other pods' lines would wait behind it.
    # The fastest working output sets the pace. A file that may be deleted, or an outage, is reason to read on.
    def crowded?(family, lane)
      working = lane.backlog&.select(&:working?)
      working&.any? && working.all?(&:crowded?) && family.active.none?(&:in_danger?)
    end

    def serve(family, now)
      @queue << family
      family.merge_lanes
      family.lanes.select { |lane| ready?(family, lane, now) }.each { |lane| advance(family, lane) }
      retire(family.active.first) while family.active.any? && finished?(family.active.first)
      @positions.drop(family) if family.idle? && @queued.delete(@queue.pop)
      0
    end

    # An error must not cost the other files their turns.
    def advance(family, lane)
      @reader.advance(family, lane)
      UNREADABLE.clear(family)
    rescue StandardError => e
      lane.not_before = Blindspot.clock + 10
      UNREADABLE.note(family, "#{family.name}: #{Blindspot.reason(e)}")
      raise
    end

    def finished?(file)
      !file.lingering? && file.family.lanes_behind(file).empty?
    end

    # A file that has left its name is watched by nobody else.
    def look_after(file)
      @files.with_text(file) { |text| file.measure(text) } if unwatched?(file) && (file.io || file.lingering?)
      return retire(file) if finished?(file)
      return if file.io.nil? || file.lingering? || !in_the_way?(file)

      @losses.before_closing(file) if file.in_danger?
      @files.close(file)
    end

    def unwatched?(file)
      file.leaving_for && (file.denied_at || file.place != file.path)
    end

    # Nothing is held open just for an output that takes nothing while another one goes on.
    def in_the_way?(file)
      return false unless file.in_danger? || file.rotated?

      behind = file.family.lanes_behind(file)
      return behind.any? && behind.all?(&:refusal) if behind.size < file.family.lanes.size && !overstayed?(file)

      overstayed?(file)
    end

    def overstayed?(file)
      file.in_danger? && file.leaving_for >= (file.denied_at ? Handles::PAUSED_SECONDS : KEEP_DELETED_SECONDS)
    end

    def retire(file)
      file.family.deactivate(file)
      if (damage = file.archive&.damage)
        HEALTH.lose(1, "the rest of #{file.name} cannot be unpacked: #{damage}")
        file.family.lanes.each { |lane| lane.after_gap = true }
      end
      @files.close(file) if file.leaving_for || file.archive
      file.rest
      @files.forget(file) if file.place && !file.watched && !@watch.covers?(file.place)
    end

    def give_up(file)
      @losses.count(file)
      @files.forget(file)
      enqueue(file.family)
    end
  end
end
