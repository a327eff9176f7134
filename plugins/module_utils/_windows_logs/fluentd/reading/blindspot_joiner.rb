# frozen_string_literal: true

require 'blindspot_formats'

module Blindspot
  # Keeps a format's half-joined entries on disk, in step with what has been passed on.
  class Joiner
    NOTHING = '{}'

    # The JSON in such a file. Damage costs the entries that it had, if it had any.
    def self.stored(path)
      found = Blindspot.read_state(path) do |json|
        json.tap { Format.unpacked(JSON.parse(json)) }
      rescue StandardError
        HEALTH.lose(1, "#{Blindspot.utf8(path)} was damaged, and had a half-joined record") if json.size > NOTHING.size
        raise
      end
      found || NOTHING
    end

    def initialize(format, path)
      @format = format
      @path = path
      @lock = Mutex.new
      @format.restore(@state = @saved = Joiner.stored(path))
    end

    def overdue?
      @lock.synchronize { @format.overdue? }
    end

    # The block reads with the format and passes the entries on. If it raises, it can be repeated.
    def step
      @lock.synchronize do
        begin
          result = yield @format
        rescue StandardError
          @format.restore(@state)
          raise
        end
        save
        result
      end
    end

    private

    def save
      @state = @format.dump
      text = MASKS.active? ? @format.dump_for_disk : @state
      Blindspot.replace_file(@path, text) unless text == @saved
      @saved = text
    rescue SystemCallError
      nil # the entries are already passed on, so the step must not fail; the next one saves
    end
  end
end
