# frozen_string_literal: true

# What several of our plugins share. Like every blindspot_*.rb, it needs only Ruby's standard library.
#
# fluentd runs Ruby with binary as the default encoding, and Windows translates line ends in text mode,
# so every file is read and written as bytes and every conversion to UTF-8 is explicit.

require 'fileutils'
require 'json'
require 'securerandom'

module Blindspot
  NANOSECONDS = 1_000_000_000

  module_function

  def utf8(bytes)
    text = bytes.dup.force_encoding(Encoding::UTF_8)
    text.valid_encoding? ? text : text.scrub
  end

  def now
    Process.clock_gettime(Process::CLOCK_REALTIME, :nanosecond)
  end

  def clock
    Process.clock_gettime(Process::CLOCK_MONOTONIC)
  end

  # A viaq_msg_id: 16 bytes, like a UUID. With the time first, the store can skip old segments in its search for a twin.
  def message_id(time, eight_bytes = SecureRandom.bytes(8))
    [[time, eight_bytes].pack('Q>a8')].pack('m0')
  end

  # Raises on Windows while another program has the file open; callers try again at their next turn.
  def replace_file(path, content)
    FileUtils.mkdir_p(File.dirname(path))
    File.binwrite("#{path}.new", content)
    File.rename("#{path}.new", path)
  end

  # The figures for status.json, which any thread may report.
  class Health
    attr_accessor :buffer

    def initialize
      @lock = Mutex.new
      @values = { delivered: 0, last_delivery: nil, retries: 0, failing: false, last_error: nil, last_error_at: nil,
                  rejected: 0, last_rejection: nil, metadata: 'off', metadata_error: nil }
    end

    def report(count: {}, **values)
      @lock.synchronize { @values.merge!(values).merge!(count) { |_name, total, more| total + more } }
    end

    def to_h
      @lock.synchronize { @values.dup }
    end
  end

  HEALTH = Health.new
end
