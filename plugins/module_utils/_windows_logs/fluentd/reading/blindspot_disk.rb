# frozen_string_literal: true

require 'blindspot_long_folder'

module Blindspot
  # The logs' file system. A pod's names can make a path longer than the 260 characters that Windows takes as it is.
  class Disk
    WINDOWS = File::ALT_SEPARATOR == '\\'
    LONG = 240 # bytes; Windows and Ruby append a little
    GONE = [Errno::ENOENT, Errno::ENOTDIR].freeze

    # Windows' notation for a path of any length.
    def self.extended(path)
      "\\\\?\\#{path.sub(%r{\A//}, 'UNC/').chomp('/').tr('/', '\\')}"
    end

    # `opener` has `open(path)`, in a way that lets others rename and delete the file.
    def initialize(opener)
      @opener = opener
    end

    def open(path)
      @opener.open(native(path))
    end

    def stat(path)
      File.stat(native(path))
    end

    def children(path)
      return LongFolder.children(native(path)) if long?(path)

      Dir.children(path, encoding: Encoding::UTF_8).each { |name| name.force_encoding(Encoding::UTF_8) }
    end

    # On Windows, only fluentd's own wrapper gives the number that release 0.1.0 stored.
    def inode_of(io)
      io.respond_to?(:ino) ? io.ino : io.stat.ino
    end

    # Nil if another file is there, or none.
    def open_as(path, inode)
      io = path && self.open(path)
      return io if io && inode_of(io) == inode

      io&.close
    rescue *GONE
      nil
    end

    def found?(path, inode)
      io = open_as(path, inode)
      io&.close
      !io.nil?
    end

    # The paths of a folder's files, by inode.
    def inodes_in(folder)
      children(folder).each_with_object({}) do |name, inodes|
        next unless stat(path = File.join(folder, name)).file?

        inodes[inode_of(io = self.open(path))] = path
        io.close
      rescue *GONE, Errno::EACCES
        next
      end
    rescue *GONE
      {}
    end

    private

    def long?(path)
      WINDOWS && path.bytesize >= LONG
    end

    def native(path)
      long?(path) ? Disk.extended(File.absolute_path(path)) : path
    end
  end
end
