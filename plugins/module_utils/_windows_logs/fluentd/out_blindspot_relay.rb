# frozen_string_literal: true

require 'fluent/plugin/output'
require_relative 'blindspot_formats'

module Fluent
  module Plugin
    # Turns what Docker and the event log push into entries, and makes them wait while the buffer is full.
    # An error would lose Docker's line, and stop windows_eventlog2's timer for good.
    class BlindspotRelayOutput < Output
      Plugin.register_output('blindspot_relay', self)
      helpers :event_emitter, :timer

      FORMATS = { docker: Blindspot::DockerFormat, event_log: Blindspot::EventLogFormat }.freeze

      config_param :record_format, :enum, list: FORMATS.keys
      config_param :hostname, :string
      config_param :joining_file, :string

      def start
        super
        @joiner = Blindspot::Joiner.new(FORMATS[@record_format].new(@hostname), @joining_file)
        timer_execute(:blindspot_overdue, 1) { pass_on(&:take_overdue) }
      end

      def process(_tag, events)
        pass_on do |format|
          events.to_enum.flat_map { |time, record| format.convert((time.to_r * Blindspot::NANOSECONDS).to_i, record) }
        end
      end

      private

      def pass_on
        @joiner.step do |format|
          entries = yield format
          next if entries.empty?

          router.emit_stream("entry.#{@record_format}", MultiEventStream.new([EventTime.now] * entries.size, entries))
        end
      rescue Buffer::BufferOverflowError, SystemCallError
        raise if stopped?

        sleep 1
        retry
      end
    end
  end
end
