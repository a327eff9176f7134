# frozen_string_literal: true

require 'fluent/plugin/output'
require 'blindspot_formats'
require 'blindspot_joiner'
require 'blindspot_relay'
require 'out_blindspot_router'

module Fluent
  module Plugin
    # Turns what Docker and the event log push into entries.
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
        @relay = Blindspot::Relay.new(router.match(BlindspotRouterOutput::TAG)) { stopped? }
        timer_execute(:blindspot_overdue, 1) { pass_on(&:take_overdue) if @joiner.overdue? }
      end

      def process(_tag, events)
        pass_on do |format|
          events.to_enum.flat_map { |time, record| format.convert((time.to_r * Blindspot::NANOSECONDS).to_i, record) }
        end
      rescue StandardError => e
        Blindspot::HEALTH.lose(events.size, "#{@record_format}: #{Blindspot.reason(e)}")
        raise
      end

      private

      def pass_on
        @joiner.step { |format| @relay.pass_on(yield(format)) }
      end
    end
  end
end
