# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # Keeps a format's half-joined entries on disk, in step with what has been passed on.
  class Joiner
    def initialize(format, path)
      @format = format
      @path = path
      @lock = Mutex.new
      @state = @saved = File.exist?(path) ? File.binread(path) : '{}'
      @format.restore(@state)
    rescue JSON::ParserError # cut short by a power failure
      @format.restore(@state = '{}')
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
      Blindspot.replace_file(@path, @state) unless @state == @saved
      @saved = @state
    rescue SystemCallError
      nil # the entries are already passed on, so the step must not fail; the next one saves
    end
  end
end
