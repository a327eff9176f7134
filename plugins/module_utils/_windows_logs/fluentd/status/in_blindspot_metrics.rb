# frozen_string_literal: true

require 'fluent/plugin/input'
require 'blindspot_metrics'
require 'blindspot_port'
require 'out_blindspot_router'

module Fluent
  module Plugin
    # Serves the pipeline's health to Prometheus. A port that is taken is a fault in the status, and stops no log.
    class BlindspotMetricsInput < Input
      Plugin.register_input('blindspot_metrics', self)
      helpers :thread

      config_param :port, :integer
      config_param :cert_file, :string, default: nil
      config_param :key_file, :string, default: nil
      config_param :logins_file, :string, default: nil

      def configure(conf)
        super
        @gate = @cert_file && Blindspot::Gate.new(@cert_file, @key_file, @logins_file)
      end

      def start
        super
        metrics = Blindspot::Metrics.new(router.match(BlindspotRouterOutput::TAG).outlets, @gate)
        thread_create(:blindspot_metrics) do
          Blindspot.surviving(log) { serve(metrics) } || 10.times { sleep 0.5 unless stopped? } until stopped?
        end
      end

      private

      def serve(metrics)
        Blindspot::Port.listen(@port) do |sockets|
          until stopped?
            IO.select(sockets, nil, nil, 0.5)&.first&.each do |socket|
              client, = socket.accept_nonblock(exception: false)
              metrics.answer(client) unless client == :wait_readable
            end
          end
        end
      end
    end
  end
end
