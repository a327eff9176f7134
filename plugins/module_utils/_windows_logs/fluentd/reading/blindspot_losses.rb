# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # Counts what the outputs will never get of a file.
  class Losses
    BUSY_SECONDS = 30
    BLOCK_BYTES = 1024 * 1024

    # `stopped` is the time of day at which the earlier run ended, if that is known.
    def initialize(outlets, stopped)
      @outlets = outlets
      @stopped = stopped
    end

    # The last chance to know how much no output has got.
    def before_closing(file)
      text = file.text
      blocks = file.lead.position.step(file.size - 1, BLOCK_BYTES)
      file.unread = blocks.sum { |offset| file.family.format.count(text.bytes(offset, BLOCK_BYTES)) }
    rescue SystemCallError
      nil
    end

    # For a file that is nowhere.
    def count(file)
      lead = file.lead
      what = "#{file.name} was #{file.inode ? 'deleted' : 'overwritten'}"
      common = common_loss(file, what)
      HEALTH.lose(*common) if common
      @outlets.each do |outlet|
        own = file.cursors[outlet.name]
        next if own.position >= lead.position

        outlet.lose([lead.passed - own.passed, 1].max, "#{what} before #{outlet.name} had caught up")
      end
      (common ? file.family.lanes : file.family.lanes_behind(file)).each { |lane| lane.after_gap = true }
    end

    private

    def common_loss(file, what)
      bytes = file.size - file.lead.position
      return [[file.unread.to_i, 1].max, "#{what} with #{bytes} bytes unread"] if bytes.positive?
      return [1, "#{file.name} was rotated and deleted before its end was seen"] if file.rotated_away

      [1, "#{what} while fluentd was stopped, and was being written until then"] if file.unseen && busy?(file)
    end

    def busy?(file)
      @stopped && !file.rotated? && file.modified + BUSY_SECONDS > @stopped
    end
  end
end
