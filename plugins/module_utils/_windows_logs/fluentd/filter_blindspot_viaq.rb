# frozen_string_literal: true

require 'fluent/plugin/filter'
require 'fluent/version'
require_relative 'blindspot_pods'
require_relative 'blindspot_server'
require_relative 'blindspot_viaq'

module Fluent
  module Plugin
    # Entries in, ViaQ records out.
    class BlindspotViaqFilter < Filter
      Plugin.register_filter('blindspot_viaq', self)
      helpers :timer

      API_TIMEOUT = 2

      config_param :hostname, :string
      config_param :layout, :string
      config_param :node_ip, :string, default: nil
      config_param :cluster_id, :string, default: nil
      config_param :api_url, :string, default: nil
      config_param :api_ca_file, :string, default: nil
      config_param :api_token_file, :string, default: nil

      def configure(conf)
        super
        @pods = @api_url && Blindspot::Pods.new(
          Blindspot::Server.new(@api_url, timeout: API_TIMEOUT, ca_file: @api_ca_file,
                                          authorization: "Bearer #{File.binread(@api_token_file)}")
        )
        @viaq = Blindspot::Viaq.new(hostname: @hostname, layout: @layout, version: Fluent::VERSION,
                                    node_ip: @node_ip, cluster_id: @cluster_id, pods: @pods)
      end

      def start
        super
        return unless @pods

        Blindspot::HEALTH.report(metadata: 'unknown')
        timer_execute(:blindspot_first_probe, 0.1, repeat: false) { @pods.probe }
        timer_execute(:blindspot_probe, Blindspot::Pods::FRESH_SECONDS) { @pods.probe }
      end

      def filter_stream(_tag, events)
        documents = @viaq.documents(events.to_enum.map { |_time, entry| entry })
        MultiEventStream.new([EventTime.now] * documents.size, documents)
      end
    end
  end
end
