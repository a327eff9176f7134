# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # How far each event channel has been read. Without a bookmark, the events up to now would be skipped, so there is
  # a second copy for when a power cut has damaged the first.
  class Bookmarks
    def initialize(path)
      @paths = [path, "#{path}.copy"]
    end

    def values
      @values ||= load
    end

    def save
      return if values == @saved

      json = JSON.generate(values)
      @paths.each { |path| Blindspot.replace_file(path, json, durable: true) }
      @saved = values.dup
      PAUSES.clear(self)
    rescue SystemCallError => e
      PAUSES.note(self, "the event channels' positions cannot be saved: #{Blindspot.reason(e)}")
    end

    private

    def parse(json)
      JSON.parse(json).to_hash.each_value { |bookmark| bookmark or raise TypeError }
    end

    def load
      return {} if @paths.none? { |path| File.exist?(path) }

      found = @paths.lazy.filter_map { |path| Blindspot.read_state(path) { |json| parse(json) } }.first
      HEALTH.lose(1, "the event channels' positions were damaged, so earlier events may be missing") unless found
      found || {}
    end
  end
end
