# frozen_string_literal: true

require 'blindspot_family'
require 'blindspot_journal'
require 'blindspot_shared_positions'

module Blindspot
  # The families of one source, with how far each output has got in them, and keeps that on disk.
  class Positions
    # `held` is by family and output, and `stopped` is the last sign of life of the earlier run.
    Stored = Struct.new(:files, :held, :stopped)

    attr_reader :stopped

    # The block makes a Format.
    def initialize(path, joining_path, outputs, &new_format)
      @outputs = outputs
      @new_format = new_format
      @families = {}
      @shared = SharedPositions.new(path, joining_path)
      @journal = Journal.new(path.sub(/(\.pos)?\z/, '.journal'))
      stored = @journal.load(@shared)
      @inherited = stored.nil?
      restore(stored || @shared.load)
      @next_sharing = 0
      @stale = @unshared = true
    end

    # Whether they are from the files that all releases share, which know neither outputs nor archives.
    def inherited?
      @inherited
    end

    def families
      @families.values
    end

    def empty?
      @families.empty?
    end

    def files
      @families.each_value.flat_map(&:files)
    end

    def family(name, held = Family::NOTHING)
      @families[name] ||= Family.new(name, @outputs, held, &@new_format)
    end

    def new_file(path, inode, archive)
      LogFile.new(path, inode, @outputs.to_h { |output| [output, Cursor::START] }, archive ? 1 : 0, archive: archive)
    end

    def add(family, file)
      family.add(file)
      save(file) unless @stale
    end

    def forget(file)
      file.family.remove(file)
      moved
    end

    def drop(family)
      @families.delete(family.name) if family.files.empty?
    end

    def moved
      @stale = @unshared = true
    end

    # In one write, so that a kill cannot part a position from the entries that are held there.
    def save(file, family = nil, lane = nil)
      @unshared = true
      writing { @stale || @journal.long? ? rewrite : @journal.append(file, family, lane) }
    end

    # The shared files are written whole, so the more files there are, the less often.
    def round
      writing do
        rewrite if @stale
        share if @unshared && Blindspot.clock >= @next_sharing
      end
    end

    def close
      @next_sharing = 0
      moved
      round
      @journal.close
    end

    private

    def restore(stored)
      @stopped = stored.stopped
      by_family = stored.files.group_by { |file| Format.family(file.name) }
      (by_family.keys | stored.held.keys).each do |name|
        restore_family(name, by_family.fetch(name, []), stored.held.fetch(name, {}))
      end
    end

    def restore_family(name, files, held)
      sources = @outputs.to_h { |output| [output, source_for(output, files, held)] }
      own = family(name, sources.transform_values { |source| held.fetch(source, Family::NOTHING) })
      own.lanes.each { |lane| lane.after_gap = true } if files.empty?
      files.each do |file|
        file.cursors = sources.transform_values { |source| file.cursors.fetch(source, Cursor::START) }
        file.unseen = true
        own.add(file)
      end
    end

    # A new output goes on where a removed one was, as it may be the same store under another name.
    def source_for(output, files, held)
      earlier = files.flat_map { |file| file.cursors.keys } | held.keys
      return output if earlier.include?(output)

      progress = ->(name) { files.sum { |file| file.cursors.fetch(name, Cursor::START).position } }
      (earlier - @outputs).min_by(&progress) || earlier.max_by(&progress)
    end

    # A failure costs nothing yet: the records have been passed on, and the next call writes all positions again.
    def writing
      yield
      PAUSES.clear(self)
    rescue SystemCallError => e
      moved
      PAUSES.note(self, "the positions cannot be saved: #{Blindspot.reason(e)}")
    end

    def rewrite
      @journal.rewrite(families, @shared.checksum)
      @stale = false
    end

    def share
      @shared.save(families) { |*checksums| @journal.vouch_for(checksums) }
      @unshared = false
      @next_sharing = Blindspot.clock + 0.5 + (files.size / 250.0)
    end
  end
end
