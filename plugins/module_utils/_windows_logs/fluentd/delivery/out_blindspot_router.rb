# frozen_string_literal: true

require 'fluent/plugin/output'
require 'fluent/version'
require 'blindspot_leftovers'
require 'blindspot_router'
require 'blindspot_server'

module Fluent
  module Plugin
    # The pipelines. Our sources call `take` themselves, because they need its answer and its errors.
    class BlindspotRouterOutput < Output
      Plugin.register_output('blindspot_router', self)
      helpers :event_emitter, :timer

      TAG = 'entries'
      API_TIMEOUT = 2

      config_param :hostname, :string
      config_param :state_dir, :string
      config_param :node_ip, :string, default: nil
      config_param :cluster_id, :string, default: nil
      config_param :api_url, :string, default: nil
      config_param :api_ca_file, :string, default: nil
      config_param :api_token_file, :string, default: nil
      config_section :pipeline, param_name: :pipelines, required: true do
        config_argument :name, :string # only for the reader
        config_param :layout, :string, default: nil
        config_param :inputs, :string
        config_param :filters, :string
        config_param :outputs, :array
      end

      def configure(conf)
        super
        login = { ca: @api_ca_file, token: @api_token_file }.compact.transform_values { |path| File.binread(path) }
        @pods = @api_url && Blindspot::Pods.new(Blindspot::Server.new(@api_url, login, timeout: API_TIMEOUT))
        @pipelines = @pipelines.map { |section| pipeline(section) }
      end

      # The sources start after all outputs.
      def start
        super
        outlets = @pipelines.flat_map(&:outputs).uniq.map { |name| router.match("output.#{name}") }
        @router = Blindspot::Router.new(@pipelines, outlets, "#{@state_dir}/joining/traces.json") do
          Blindspot::Records.new(hostname: @hostname, cluster_id: @cluster_id, pods: @pods)
        end
        buffers = outlets.to_h { |outlet| [outlet.name, Blindspot.utf8(outlet.folder)] }
        @leftovers = Blindspot::Leftovers.new(@router, Blindspot.utf8(@state_dir), buffers)
        timer_execute(:blindspot_held, 0.5) { pass_on_held }
        probe_api if @pods
      end

      def take(entries)
        @router.take(entries)
      end

      def outlets
        @router.outlets.values
      end

      def process(_tag, events)
        take(events.to_enum.map { |_time, entry| entry })
      end

      private

      def pipeline(section)
        layout = section.layout
        model = layout && Blindspot::EarlierViaq.new(layout: layout, version: VERSION, node_ip: @node_ip)
        Blindspot::Pipeline.new(model: model || Blindspot::Viaq.new, outputs: section.outputs,
                                inputs: JSON.parse(section.inputs), filters: JSON.parse(section.filters))
      end

      def pass_on_held
        @router.flush_traces
        @leftovers.step
      rescue Blindspot::Full, Blindspot::NotYet
        nil
      end

      def probe_api
        Blindspot::HEALTH.report(metadata: 'unknown')
        timer_execute(:blindspot_first_probe, 0.1, repeat: false) { @pods.probe }
        timer_execute(:blindspot_probe, Blindspot::Pods::FRESH_SECONDS) { @pods.probe }
      end
    end
  end
end
