# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # The file in which all outputs set aside the records that they cannot deliver.
  class Rejected
    MAX_BYTES = 10 * 1024 * 1024
    LOCK = Mutex.new

    def initialize(path, output)
      @path = path
      @output = output
    end

    def add(record, reason)
      kept = JSON.generate(at: Time.now.utc.strftime('%FT%TZ'), output: @output, reason: reason,
                           record: Blindspot.utf8(record))
      LOCK.synchronize do
        FileUtils.mkdir_p(File.dirname(@path))
        File.rename(@path, "#{@path}.1") if File.size?(@path).to_i >= MAX_BYTES
        File.open(@path, 'ab') { |file| file.write(kept, "\n") }
      end
    end
  end
end
