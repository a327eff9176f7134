# frozen_string_literal: true

require 'fluent/plugin/input'
require 'fluent/version'
require 'blindspot_status'
require 'out_blindspot_router'

module Fluent
  module Plugin
    # Shows the pipeline's health: in a file, and by one record at each start.
    class BlindspotStatusInput < Input
      Plugin.register_input('blindspot_status', self)
      helpers :timer

      INTERVAL = 2

      config_param :path, :string
      config_param :config_dir, :string

      def start
        super
        @target = router.match(BlindspotRouterOutput::TAG)
        @status = Blindspot::Status.new(Blindspot.utf8(@config_dir), @target.outlets)
        @unannounced = @target.outlets.map(&:name)
        tick
        timer_execute(:blindspot_status, INTERVAL) { tick }
      end

      private

      def tick
        announce if @unannounced.any?
        write
      end

      def announce
        message = "fluentd #{Fluent::VERSION} started with the configuration in #{@config_dir}"
        entry = { 'message' => message.b, 'level' => 'info', 'identifier' => 'fluentd' }
        @unannounced = @target.offer([entry], @unannounced).refused.keys
      end

      def write
        Blindspot::PAUSES.lasting.uniq.each { |reason| log.warn "Reading is paused: #{reason}" }
        Blindspot.replace_file(@path, @status.json)
      rescue SystemCallError => e
        log.warn 'Cannot write the status file', error: e
      end
    end
  end
end
