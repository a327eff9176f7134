# frozen_string_literal: true

require 'blindspot_disk'
require 'blindspot_support'

module Blindspot
  # Tells which files of some patterns have appeared, changed or gone. Its cost follows the activity, not the number
  # of files: what has changed lately is looked at in every round, and the rest takes turns.
  class Watch
    WARM_SECONDS = 10
    COLD_ROUNDS = 4 # it takes at least so many to look at all the rest
    COLD_IN_A_ROUND = 400
    LIST_EVERY = 20 # looks, for file systems that do not change a folder's time
    # Archives, and klog's files by severity, which repeat lines of its INFO file.
    SKIPPED = %r{\.(?:zip|tmp)\z|\.log\.(?:WARNING|ERROR|FATAL)\.[^/]*\z}
    ANY_FOLDERS = '**'

    # `patterns` are what is left of each for the names inside it. `wanted` says that it is to be read, if it is a file.
    Node = Struct.new(:path, :parent, :patterns, :wanted, :children, :seen, :looks, :gone)

    # With `gzip`, the files that end in .gz count too.
    def initialize(disk, patterns, excluded, gzip: false)
      @disk = disk
      @gzip = gzip
      @included, @excluded = [patterns, excluded].map do |list|
        list.map { |pattern| pattern.split('/').map { |part| matcher(part) } }
      end
      @roots = patterns.map { |pattern| split(pattern) }.group_by(&:first).map do |folder, pairs|
        Node.new("#{folder}/", nil, pairs.map(&:last), false, {}, nil, 0)
      end
      @warm = {}.compare_by_identity
      @cold = []
    end

    # Yields the path and the File::Stat of each file that is new or has changed, and nil for one that has gone.
    # If the block raises a system error, that file comes again.
    def round(&report)
      @report = report
      @now = Blindspot.clock
      @warm.delete_if { |node, until_then| node.gone || until_then < @now }
      cold = @cold.shift([(@cold.size + COLD_ROUNDS - 1) / COLD_ROUNDS, COLD_IN_A_ROUND].min).reject(&:gone)
      @cold.concat(cold)
      [*@roots, *@warm.keys, *cold.reject { |node| @warm.key?(node) }].each { |node| look(node) unless node.gone }
    end

    def covers?(path)
      return false if path.nil? || SKIPPED.match?(path.scrub) || (!@gzip && path.end_with?('.gz'))

      fits?(@included, path) && !fits?(@excluded, path)
    end

    # Has a file reported again, although its size and time may be the same.
    def look_again(path)
      @roots.select { |root| path.start_with?(root.path) }.each do |root|
        node = path.delete_prefix(root.path).b.split('/').reduce(root) do |parent, name|
          parent&.children&.[](name.force_encoding(Encoding::UTF_8))
        end
        warm(node.tap { node.seen &&= [] }) if node
      end
    end

    private

    def split(pattern)
      parts = pattern.split('/')
      first = parts.index { |part| part.include?('*') } || (parts.size - 1)
      [parts.take(first).join('/'), parts.drop(first).map { |part| matcher(part) }]
    end

    # As on Windows, letter case does not count.
    def matcher(part)
      return ANY_FOLDERS if part == ANY_FOLDERS

      /\A#{'(?!\.)' if part.start_with?('*')}#{Regexp.escape(part).gsub('\*', '.*')}\z/i
    end

    def after(patterns, name)
      patterns.flat_map do |first, *rest|
        next [[first, *rest], *(rest.empty? ? [[]] : after([rest], name))] if first == ANY_FOLDERS

        first&.match?(name) ? [rest] : []
      end
    end

    def fits?(patterns, path)
      path.scrub.split('/').reduce(patterns) { |left, name| after(left, name) }.any?(&:empty?)
    end

    def look(node)
      stat = @disk.stat(node.path)
      seen = [stat.ino, stat.size, stat.mtime]
      if stat.directory?
        list(node, seen)
      elsif node.wanted && stat.file? && seen != node.seen
        @report.call(node.path, stat)
        warm(node.parent) if node.seen && node.seen.first != stat.ino
        changed(node, seen)
      end
      UNREADABLE.clear(node.path)
    rescue *Disk::GONE
      forget(node)
    rescue SystemCallError => e
      UNREADABLE.note(node.path, Blindspot.reason(e))
      warm(node)
    end

    def changed(node, seen)
      warm(node) if node.seen || Time.now - seen.last < WARM_SECONDS
      node.seen = seen
    end

    def list(node, seen)
      return if node.patterns.empty? || (seen == node.seen && (node.looks += 1) < LIST_EVERY)

      names = @disk.children(node.path)
      changed(node, seen) unless seen == node.seen
      # A folder's time is coarse, so a change just after this one may not show.
      node.looks = (Time.now - seen.last).abs < 2 ? LIST_EVERY : 0
      (node.children.keys - names).each { |name| forget(node.children[name]) }
      names.each { |name| add(node, name) unless node.children.key?(name) }
    end

    def add(parent, name)
      path = File.join(parent.path, name)
      ended, left = after(parent.patterns, name.scrub).uniq.partition(&:empty?)
      wanted = !ended.empty? && covers?(path)
      return if left.empty? && !wanted

      @cold << (node = parent.children[name] = Node.new(path, parent, left, wanted, {}, nil, 0))
      look(node)
    end

    def forget(node)
      node.children.values.each { |child| forget(child) }
      @report.call(node.path, nil) if node.wanted && node.seen
      UNREADABLE.clear(node.path)
      node.seen = nil
      return unless node.parent

      node.gone = true
      node.parent.children.delete(File.basename(node.path))
      warm(node.parent)
    end

    def warm(node)
      @warm[node] = @now + WARM_SECONDS if node.parent
    end
  end
end
