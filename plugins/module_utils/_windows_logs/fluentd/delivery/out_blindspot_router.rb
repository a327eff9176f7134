# frozen_string_literal: true

require 'forwardable'
require 'fluent/plugin/output'
require 'fluent/version'
require 'blindspot_identity'
require 'blindspot_leftovers'
require 'blindspot_rejected'
require 'blindspot_resend'
require 'blindspot_router'
require 'blindspot_server'
require 'blindspot_transformer'
require 'out_blindspot_transformed'

module Fluent
  module Plugin
    # The pipelines. Our sources call `offer` themselves, because they need its answer.
    class BlindspotRouterOutput < Output
      Plugin.register_output('blindspot_router', self)
      helpers :event_emitter, :thread, :timer
      extend Forwardable
      def_delegators :@entries, :offer, :room?, :wants?, :outlets

      TAG = 'entries'
      API_TIMEOUT = 2
      RENEWAL_TIMEOUT = 5
      BACKLOG_FIRST_SECONDS = 10

      config_param :hostname, :string
      config_param :state_dir, :string
      config_param :rejected_file, :string
      config_param :node_ip, :string, default: nil
      config_param :cluster_id, :string, default: nil
      config_param :api_url, :string, default: nil
      config_param :api_ca_file, :string, default: nil
      config_param :api_token_file, :string, default: nil
      config_param :accounts, :string, default: nil
      config_param :describes_pods, :bool, default: false
      config_param :masks, :string, default: '[]'
      config_param :transformed, :array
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
        @login = @accounts ? { **login, own: Blindspot::READER } : login
        @pods = Blindspot::Pods.new(Blindspot::Server.new(@api_url, @login, timeout: API_TIMEOUT)) if @describes_pods
        Blindspot::MASKS.configure(Blindspot.utf8(@masks))
        @pipelines = @pipelines.map { |section| pipeline(section) }
      end

      # The sources start after all outputs.
      def start
        super
        state = Blindspot.utf8(@state_dir)
        outlets = @pipelines.flat_map(&:outputs).uniq.map { |name| router.match("output.#{name}").outlet }
        @entries = Blindspot::Router.new(@pipelines, outlets, "#{state}/joining") { new_records }
        keep_identity if @accounts
        probe_api if @pods
        open_buffers(state)
        timer_execute(:blindspot_traces, 0.5) { @entries.flush_traces }
        timer_execute(:blindspot_leftovers, 0.5) { @leftovers.step(0.25) }
        timer_execute(:blindspot_resend, 0.5) { @resend.step }
      end

      def process(_tag, _events)
        raise 'Entries reach the router only through `offer`.'
      end

      private

      def new_records
        transformer = Blindspot::Transformer.new(@transformed) do |kind, records|
          BlindspotTransformedOutput.through(router, kind, records)
        end
        Blindspot::Records.new(hostname: @hostname, cluster_id: @cluster_id, pods: @pods, transformer:)
      end

      def pipeline(section)
        layout = section.layout
        model = layout && Blindspot::EarlierViaq.new(layout:, version: VERSION, node_ip: @node_ip)
        Blindspot::Pipeline.new(model: model || Blindspot::Viaq.new, outputs: section.outputs,
                                inputs: JSON.parse(section.inputs), filters: JSON.parse(section.filters))
      end

      # A backlog goes before new lines, because Loki refuses what is far behind a stream's newest line.
      def open_buffers(state)
        rejected = Blindspot::Rejected.new(Blindspot.utf8(@rejected_file), outlets)
        unfiltered = @entries.feeds.each_value.flat_map { |feed| feed.outlet.open(feed.digest, rejected) }
        @leftovers = Blindspot::Leftovers.new(@entries, state, unfiltered)
        @resend = Blindspot::Resend.new(@entries, rejected, state)
        outlets.each { |outlet| outlet.start(log) }
        Blindspot.surviving(log) { @leftovers.step(BACKLOG_FIRST_SECONDS) }
      end

      def keep_identity
        server = Blindspot::Server.new(@api_url, @login, timeout: RENEWAL_TIMEOUT)
        identity = Blindspot::Identity.new(server, **JSON.parse(@accounts, symbolize_names: true))
        thread_create(:blindspot_identity) do
          until stopped?
            Blindspot.surviving(log) { @pods&.resume if identity.step }
            sleep 0.5
          end
        end
      end

      def probe_api
        Blindspot::HEALTH.report(metadata: 'unknown')
        timer_execute(:blindspot_first_probe, 0.1, repeat: false) { @pods.probe }
        timer_execute(:blindspot_renew, 0.5) { @pods.renew(0.4) }
        timer_execute(:blindspot_probe, Blindspot::Pods::FRESH_SECONDS) { @pods.probe }
      end
    end
  end
end
