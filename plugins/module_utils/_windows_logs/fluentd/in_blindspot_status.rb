# frozen_string_literal: true

require 'fluent/plugin/input'
require 'fluent/version'
require_relative 'blindspot_support'

module Fluent
  module Plugin
    # Shows the pipeline's health without a port: in a file, and by one record at each start.
    class BlindspotStatusInput < Input
      Plugin.register_input('blindspot_status', self)
      helpers :timer

      FORMAT = 1
      INTERVAL = 2

      config_param :path, :string
      config_param :config_dir, :string

      def start
        super
        @started = Time.now
        tick
        timer_execute(:blindspot_status, INTERVAL) { tick }
      end

      private

      def tick
        write
        announce unless @announced
      end

      def announce
        message = "fluentd #{Fluent::VERSION} started with the configuration in #{@config_dir}"
        entry = { 'message' => message, 'level' => 'info', 'identifier' => 'fluentd' }
        router.emit('entry.status', EventTime.now, entry)
        @announced = true
      rescue Buffer::BufferOverflowError, SystemCallError => e
        log.warn 'The start record has to wait', error: e
      end

      def write
        buffer = Blindspot::HEALTH.buffer
        status = { format: FORMAT, config_dir: @config_dir, pid: Process.pid, started: @started, updated: Time.now,
                   buffered_bytes: buffer.stage_size + buffer.queue_size, buffer_limit_bytes: buffer.total_limit_size,
                   **Blindspot::HEALTH.to_h }
        status.transform_values! { |value| value.is_a?(Time) ? value.getutc.strftime('%FT%T.%LZ') : value }
        # ASCII, because Windows PowerShell reads a file without a byte-order mark in the system's code page.
        Blindspot.replace_file(@path, JSON.generate(status, ascii_only: true))
      rescue SystemCallError => e
        log.warn 'Cannot write the status file', error: e
      end
    end
  end
end
