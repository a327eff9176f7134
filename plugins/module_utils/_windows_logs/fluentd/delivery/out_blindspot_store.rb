# frozen_string_literal: true

require 'fluent/plugin/output'
require 'blindspot_identity'
require 'blindspot_outlet'
Dir.glob('blindspot_to_*.rb', base: __dir__).each { |name| require name }

module Fluent
  module Plugin
    # Configures one output. The router starts its outlet, and writes to that.
    #
    # fluentd's own buffer would retry whole chunks, and so let one refused pod hold up all the others.
    class BlindspotStoreOutput < Output
      Plugin.register_output('blindspot_store', self)

      CREDENTIALS = %i[ca cert key passphrase username password token query headers proxy].freeze

      config_param :name, :string
      config_param :kind, :string
      config_param :url, :string
      config_param :settings, :string
      config_param :connection, :string
      config_param :drops, :bool, default: false
      config_param :writer, :bool, default: false
      config_param :buffer_dir, :string
      config_param :buffer_kib, :integer
      config_param :senders, :integer
      config_param :retry_seconds, :string
      CREDENTIALS.each { |name| config_param :"#{name}_file", :string, default: nil }

      attr_reader :outlet

      def configure(conf)
        super
        files = CREDENTIALS.to_h { |name| [name, public_send("#{name}_file")] }.compact
        credentials = files.transform_values { |path| File.binread(path) }
        credentials[:own] = Blindspot::WRITER if @writer
        server = Blindspot::Server.new(@url, credentials, **JSON.parse(@connection, symbolize_names: true))
        destination = Blindspot::Destination::KINDS.fetch(@kind).new(JSON.parse(@settings), server)
        @outlet = Blindspot::Outlet.new(Blindspot.utf8(@name), destination,
                                        folder: Blindspot.utf8(@buffer_dir), limit_bytes: @buffer_kib * 1024,
                                        drops: @drops, senders: @senders, retry_seconds: JSON.parse(@retry_seconds))
      end

      # The sources have stopped by now.
      def shutdown
        @outlet.stop
        super
      end

      def process(_tag, _events)
        raise "Records reach the output #{@name} only through the router."
      end
    end
  end
end
