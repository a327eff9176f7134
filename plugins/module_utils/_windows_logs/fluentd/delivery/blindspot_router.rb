# frozen_string_literal: true

require 'blindspot_feed'

module Blindspot
  # Hands entries to the outputs. Each takes all of them or none, whatever the others do.
  class Router
    # The outlets that have buffered something, and by name the error with which each other one has refused.
    Offer = Struct.new(:stored, :refused)

    attr_reader :pipelines, :feeds

    def initialize(pipelines, outlets, joining_folder, &)
      @pipelines = pipelines
      @lock = Mutex.new
      files = traces_files(outlets.map(&:name), joining_folder)
      @feeds = outlets.to_h do |outlet|
        [outlet.name, Feed.new(outlet, pipelines_to(outlet.name), files[outlet.name], &)]
      end
    end

    def outlets
      @feeds.each_value.map(&:outlet)
    end

    def offer(entries, names = nil)
      masked = nil
      (names ? @feeds.values_at(*names) : @feeds.values).each_with_object(Offer.new([], {})) do |feed, offer|
        masked ||= MASKS.apply(entries)
        offer.stored << feed.outlet if synchronize { feed.take(masked) }
      rescue Full, NotYet, SystemCallError => e
        offer.refused[feed.outlet.name] = e
      end
    end

    def room?(name, entry)
      @feeds[name].room?(entry)
    end

    def wants?(name, entry)
      @feeds[name].wants?(entry)
    end

    def flush_traces
      @feeds.each_value do |feed|
        synchronize { feed.flush_traces }
      rescue NotYet
        next
      end
    end

    # Only one thread at a time may use the feeds.
    def synchronize(&)
      @lock.synchronize(&)
    end

    private

    def pipelines_to(name)
      @pipelines.select { |pipeline| pipeline.outputs.include?(name) }
    end

    # The first output that joins traces has the file in which release 0.2.0 kept them for all. The others start from a
    # copy of it.
    def traces_files(names, folder)
      shared = "#{folder}/traces.json"
      joining = names.select { |name| pipelines_to(name).any?(&:joins_traces?) }
      first, *others = joining.empty? ? names : joining
      files = names.to_h { |name| [name, name == first ? shared : "#{folder}/traces-#{name}.json"] }
      files.values_at(*others).reject { |path| File.exist?(path) }.each do |path|
        Blindspot.replace_file(path, File.exist?(shared) ? File.binread(shared) : '{}')
      end
      files
    end
  end
end
