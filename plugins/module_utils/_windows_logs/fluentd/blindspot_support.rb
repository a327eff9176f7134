# frozen_string_literal: true

# What several of our plugins share. Like every blindspot_*.rb, it needs only Ruby's standard library.
# The stages' folders become one on the node, so each file has a name of its own and is required by that name.
#
# fluentd runs Ruby with binary as the default encoding, and Windows translates line ends in text mode,
# so every file is read and written as bytes and every conversion to UTF-8 is explicit.

require 'fileutils'
require 'json'
require 'securerandom'

module Blindspot
  NANOSECONDS = 1_000_000_000
  NEEDS_ESCAPING = /["\\\x00-\x1f]/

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
  def message_id(time, high = nil, low = nil)
    high, low = SecureRandom.bytes(8).unpack('NN') unless high
    [[time, high, low].pack('Q>NN')].pack('m0')
  end

  # Raises on Windows while another program has the file open; callers try again at their next turn.
  # If it is `durable`, a power cut leaves the old content or the new one, and not zeros.
  def replace_file(path, content, durable: false)
    FileUtils.mkdir_p(File.dirname(path))
    File.open("#{path}.new", 'wb') do |file|
      file.write(content)
      file.fsync if durable
    end
    File.rename("#{path}.new", path)
  end

  # What the block makes of a state file's bytes, or nil if the file is missing or the block raises.
  # A damaged file is moved out of the way, where an admin can still look at it.
  def read_state(path)
    yield File.binread(path)
  rescue Errno::ENOENT
    nil
  rescue StandardError => e
    HEALTH.report(count: { faults: 1 }, last_fault: "#{utf8(path)} was damaged, and has been replaced (#{e.class})")
    FileUtils.rm_rf("#{path}.damaged")
    FileUtils.mv(path, "#{path}.damaged", force: true)
    nil
  end

  def reason(error)
    utf8(error.message[0, 500])
  end

  # For work that is repeated for ever. An error shows in the status, and the next turn comes as usual.
  def surviving(log)
    yield
  rescue StandardError => e
    HEALTH.report(count: { faults: 1 }, last_fault: "#{e.class}: #{reason(e)}")
    log.warn 'A step has failed, and will be tried again', error: e, at: e.backtrace&.first
    nil
  end

  # Figures for status.json, which any thread may report.
  class Tally
    def initialize(**values)
      @lock = Mutex.new
      @values = values
    end

    def report(count: {}, **values)
      @lock.synchronize { @values.merge!(values).merge!(count) { |_name, total, more| total + more } }
    end

    def lose(records, reason)
      report(count: { lost: records }, last_loss: reason)
    end

    def [](name)
      @lock.synchronize { @values[name] }
    end

    def to_h
      @lock.synchronize { @values.dup }
    end
  end

  # Troubles that end by themselves. Only one that lasts is worth showing.
  class Troubles
    PATIENCE_SECONDS = 3

    def initialize
      @lock = Mutex.new
      @open = {}
    end

    def note(key, reason)
      @lock.synchronize { @open[key] = [@open[key]&.first || Blindspot.clock, reason] }
    end

    def clear(key)
      @lock.synchronize { @open.delete(key) } unless @open.empty?
    end

    def lasting
      @lock.synchronize { @open.values }.filter_map { |since, why| why if since + PATIENCE_SECONDS < Blindspot.clock }
    end
  end

  # The sources must wait, and then offer the same entries again.
  class Full < StandardError; end
  # The same for one pod, while the others go on.
  class NotYet < StandardError; end

  HEALTH = Tally.new(metadata: 'off', metadata_error: nil, lost: 0, last_loss: nil, faults: 0, last_fault: nil,
                     stranded_bytes: 0)
  PAUSES = Troubles.new
  UNREADABLE = Troubles.new
  UNMATCHED = Troubles.new
end
