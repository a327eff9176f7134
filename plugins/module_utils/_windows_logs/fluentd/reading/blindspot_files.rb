# frozen_string_literal: true

require 'blindspot_positions'

module Blindspot
  # Follows files through renames and deletions, and decides which stay open.
  class Files
    MAX_OPEN = 500
    SPARE_HANDLES = 12 # for the buffers and the connections
    REVIEW_SECONDS = 3
    PAUSED_SECONDS = 60

    # `opener` has `open(path)`, in a way that lets others rename and delete the file.
    # An open file can be read after its deletion, but gets in the way of some writers: hence `keeps_open`.
    def initialize(positions, opener, keeps_open)
      @positions = positions
      @opener = opener
      @most_open = @limit = keeps_open ? MAX_OPEN : 0
      @open = {}.compare_by_identity # the one that was used longest ago comes first
      @at = positions.files.each_value.to_h { |file| [file.path, file] }
      @folders = {}
    end

    def new_round
      @folders.clear
      @most_open = @open.empty? || handles_to_spare? ? [@most_open + 1, @limit].min : @open.size / 2
      release
    end

    # Server 2019 keeps a deleted file's name while we have it open, and so its folder. Yields those that may be such.
    def review
      now = Blindspot.clock
      @open.keys.each do |file|
        next unless file.place && file.reviewed_at + REVIEW_SECONDS <= now

        file.reviewed_at = now
        next close(file) if file.denied_at && file.denied_at + PAUSED_SECONDS <= now

        reopen(file) if !file.denied_at && found?(file.place, file.inode)
      rescue Errno::EACCES
        yield deny(file)
      end
    end

    def all
      @positions.files.values
    end

    # Takes note of what Watch reports, and returns the files that it concerns.
    def update(path, stat)
      return [displace(@at[path])].compact unless stat

      io = @opener.open(path)
      file = identify(path, inode_of(io))
      displaced = displace(@at[path]) unless @at[path].equal?(file)
      rename(file, path) unless file.place == path || found?(file.place, file.inode)
      @at[path] = file
      file.size = stat.size if stat.size > file.size
      file.modified = stat.mtime.to_f
      file.denied_at = nil
      keep(file, io)
      [displaced, file].compact
    rescue Errno::EACCES
      raise unless @at[path]&.io

      [deny(@at[path])]
    ensure
      file ? release : io&.close
    end

    # Yields with the file open. Returns :deleted if it is nowhere.
    def with_open(file)
      io = file.io || open_at(file.place, file.inode) || search(file)
      return :deleted unless io

      file.denied_at = nil unless io.equal?(file.io)
      keep(file, io)
      yield
    ensure
      release
    end

    # Where a file that has left its place is now, if it is still in its folder.
    def new_name(file)
      folder = File.dirname(file.path)
      (@folders[folder] ||= inodes_in(folder))[file.inode]
    end

    def close(file)
      @open.delete(file)
      file.close
    end

    def forget(file)
      close(file)
      @at.delete(file.path) if @at[file.path].equal?(file)
      @positions.forget(file)
    end

    private

    def deny(file)
      file.denied_at ||= Blindspot.clock
      file.size = file.io.size if file.io
      file
    end

    # A pending deletion then completes, whether or not the system has told us of it.
    def reopen(file)
      return if file.io.size > file.position && file.read_at + PAUSED_SECONDS > Blindspot.clock

      close(file)
      file.read_at = Blindspot.clock
      (io = open_at(file.place, file.inode)) && keep(file, io)
    end

    def handles_to_spare?
      spare = []
      SPARE_HANDLES.times { spare << File.open(File::NULL) }
    rescue SystemCallError
      false
    ensure
      spare.each(&:close)
    end

    # On Windows, only fluentd's own wrapper gives the number that release 0.1.0 stored.
    def inode_of(io)
      io.respond_to?(:ino) ? io.ino : io.stat.ino
    end

    # The inode of a deleted file soon serves another. Files are rotated within their folder.
    def identify(path, inode)
      known = @positions.files[inode]
      return known if known && (same_folder?(known.path, path) || known.io || found?(known.place, inode))

      @positions.files[inode] = LogFile.new(path, inode)
    end

    def same_folder?(one, other)
      File.dirname(one.scrub).casecmp?(File.dirname(other.scrub))
    end

    def rename(file, path)
      @at.delete(file.path) if @at[file.path].equal?(file)
      file.path = file.place = path
      file.moved_at = Blindspot.clock
    end

    def displace(file)
      return unless file

      @at.delete(file.path) if @at[file.path].equal?(file)
      file.place = nil
      file.moved_at = Blindspot.clock
      file
    end

    def keep(file, io)
      file.close unless file.io.equal?(io)
      file.io = io
      @open.delete(file)
      @open[file] = true
    end

    # One that has no place may be deleted, and then has only this handle.
    def release
      close(@open.each_key.find(&:place) || @open.each_key.first) while @open.size > @most_open
    end

    def open_at(path, inode)
      io = path && @opener.open(path)
      return io if io && inode_of(io) == inode

      io&.close
    rescue Errno::ENOENT, Errno::ENOTDIR
      nil
    end

    def found?(path, inode)
      io = open_at(path, inode)
      io&.close
      !io.nil?
    end

    # It may have been renamed to something that no pattern covers.
    def search(file)
      if file.place
        displace(file)
        @folders.delete(File.dirname(file.path))
      end
      open_at(new_name(file), file.inode)
    end

    def inodes_in(folder)
      Dir.children(folder, encoding: Encoding::UTF_8).each_with_object({}) do |name, inodes|
        path = File.join(folder, name.force_encoding(Encoding::UTF_8))
        inodes[@opener.stat(path).ino] = path if File.file?(path)
      rescue Errno::ENOENT, Errno::EACCES
        next
      end
    rescue Errno::ENOENT, Errno::ENOTDIR
      {}
    end
  end
end
