# frozen_string_literal: true

require 'blindspot_family'
require 'blindspot_succession'

module Blindspot
  # Follows files through renames, copies, compression and deletion.
  class Files
    def initialize(positions, watch, disk, handles)
      @positions = positions
      @watch = watch
      @disk = disk
      @handles = handles
      @at = positions.files.to_h { |file| [file.path, file] }
      @by_inode = positions.files.to_h { |file| [file.inode, file] }
      @arrivals, @changed, @missing = Array.new(3) { Set.new.compare_by_identity }
    end

    # Returns the files that have changed, and those that are nowhere.
    def round
      @handles.new_round
      @watch.round { |path, stat| stat ? update(path, stat) : displace(@at[path]) }
      @handles.review { |file, what| what == :gone ? displace(file) : deny(file) }
      start unless @started
      look_for_originals
      searched = search_missing
      @arrivals.group_by { |file| Format.family(file.name) }.each { |name, arrivals| admit(name, arrivals) }
      @arrivals.to_a.each { |copy| copy.place ? @handles.close(copy) : forget(copy) }
      @started = true
      gone = searched.reject { |file| file.place || file.io }
      [@changed, gone].map { |files| files.select(&:family) }.tap { @changed.clear }
    end

    # Yields the file's text. Returns nil if it has left its place, as only the next round can tell where it is.
    def with_text(file)
      reopen(file, file.place) unless file.io
      (file.io ? yield(file.text) : displace(file)).tap { UNREADABLE.clear(file) }
    rescue Text::Overwritten
      overwritten(file)
    rescue SystemCallError => e # such as a writer's lock: the file keeps its position, and is tried again
      @handles.close(file) unless file.in_danger?
      UNREADABLE.note(file, Blindspot.reason(e))
      nil
    ensure
      @handles.release
    end

    def close(file)
      @handles.close(file)
      file.denied_at = nil
      @missing << file unless file.place
    end

    def forget(file)
      vacate(file)
      [@missing, @changed, @arrivals].each { |files| files.delete(file) }
      UNREADABLE.clear(file)
      @positions.forget(file) if file.family
    end

    private

    def start
      @positions.files.select(&:unseen).each { |file| with_text(file) { |text| seen(file, text) } }
      @positions.families.each(&:sort)
    end

    def update(path, stat)
      io = @disk.open(path)
      file = identify(path, io)
      displace(@at[path]) unless @at[path].equal?(file)
      move(file, path) unless file.place == path || (@watch.covers?(file.place) && @disk.found?(file.place, file.inode))
      @at[path] = file
      file.watched = true
      file.modified = io.stat.mtime.to_f
      @handles.keep(file, io)
      seen(file, file.text)
    rescue Errno::EACCES
      raise unless (known = @at[path])

      known.size = [known.size, stat.size].max unless known.archive
      known.io ? deny(known) : raise
    ensure
      io && file&.io.equal?(io) ? @handles.release : io&.close
    end

    def seen(file, text)
      file.measure(text, changed: true)
      file.unseen = file.denied_at = file.rotated_away = nil
      @changed << file
    end

    # The inode of a deleted file soon serves another, and a file that is emptied starts another log.
    # Files are rotated within their folder.
    def identify(path, io)
      known = @by_inode[inode = @disk.inode_of(io)]
      archive = path.end_with?('.gz')
      near = known && (same_folder?(known.path, path) || known.io || @disk.found?(known.place, inode))
      return known if near && (known.path == path || !(archive || known.archive)) && known.still?(io)

      detach(known) if known
      (@by_inode[inode] = @positions.new_file(path, inode, archive)).tap { |file| @arrivals << file }
    end

    def same_folder?(one, other)
      File.dirname(one.scrub).casecmp?(File.dirname(other.scrub))
    end

    def move(file, path)
      @at.delete(file.path) if @at[file.path].equal?(file)
      @watch.look_again(file.path)
      file.path = file.place = path
      file.left_at = Blindspot.clock
    end

    def deny(file)
      file.denied_at ||= Blindspot.clock
      @changed << file
    end

    def displace(file)
      return unless file

      @at.delete(file.path) if @at[file.path].equal?(file)
      file.left_at = Blindspot.clock if file.place
      file.place = file.watched = nil
      [@missing, @changed].each { |files| files << file }
      nil
    end

    def detach(file)
      vacate(file)
      file.inode = nil
      displace(file)
    end

    def overwritten(file)
      @watch.look_again(file.place) if file.place
      detach(file)
    end

    def vacate(file)
      @handles.close(file)
      @at.delete(file.path) if @at[file.path].equal?(file)
      @by_inode.delete(file.inode) if @by_inode[file.inode].equal?(file)
    end

    def reopen(file, path)
      return unless (io = @disk.open_as(path, file.inode))

      @handles.keep(file, io)
      raise Text::Overwritten unless file.still?(io)
    end

    # Returns those whose folder could be listed.
    def search_missing
      @missing.group_by { |file| File.dirname(file.path) }.flat_map do |folder, files|
        inodes = @disk.inodes_in(folder)
        inodes.each { |inode, path| look_at(path) if !@by_inode[inode]&.place && @watch.covers?(path) }
        files.each { |file| found(file, inodes[file.inode]) }
      rescue SystemCallError => e
        files.each { |file| UNREADABLE.note(file, Blindspot.reason(e)) }
        []
      end
    end

    # A rotated file that has just appeared may be what has become of one that Watch has yet to miss.
    def look_for_originals
      names = (@arrivals & @changed).select(&:rotated?).map { |file| Format.family(file.name) }
      names.uniq.flat_map { |name| @positions.family(name).files }.each do |file|
        look_at(file.place) if file.place && !file.rotated?
      rescue SystemCallError
        next # Watch reports that
      end
    end

    # Watch may come to it only in a later round.
    def look_at(path)
      update(path, @disk.stat(path))
    rescue *Disk::GONE
      displace(@at[path])
    end

    # It may have been renamed to something that no pattern covers.
    def found(file, path)
      @missing.delete(file)
      UNREADABLE.clear(file)
      return if file.place

      file.place = path
      with_text(file) { |text| seen(file, text) } if path
    end

    def admit(name, arrivals)
      family = @positions.family(name)
      succession = Succession.new(family.files, arrivals) { |file, &use| with_text(file, &use) }
      succession.each_copy { |original, copy| continue_in(original, copy) }
      succession.rotated_away.each { |file| file.rotated_away = true }
      succession.newcomers.each do |file|
        file.pass_over if !@started && @positions.inherited? && succession.precedes_known?(file)
        @positions.add(family, file)
        @arrivals.delete(file)
        @changed << file
      end
    end

    def continue_in(original, copy)
      [original, copy].each { |file| vacate(file) }
      forget(copy)
      original.continue_in(copy)
      @at[copy.path] = @by_inode[copy.inode] = original
      @missing.delete(original)
      @changed << original
      @positions.moved
    end
  end
end
