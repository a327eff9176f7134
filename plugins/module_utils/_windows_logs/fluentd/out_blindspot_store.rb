# frozen_string_literal: true

require 'fluent/plugin/output'
require_relative 'blindspot_bulk'
require_relative 'blindspot_server'

module Fluent
  module Plugin
    # Buffers records and delivers them. The bundled outputs refuse Elasticsearch 5, and check a certificate
    # only against the address that they connect to.
    class BlindspotStoreOutput < Output
      Plugin.register_output('blindspot_store', self)

      TIMEOUT = 30

      config_param :url, :string
      config_param :product, :string
      config_param :rejected_file, :string
      config_param :certificate_names, :array, default: []
      config_param :ca_file, :string, default: nil
      config_param :cert_file, :string, default: nil
      config_param :key_file, :string, default: nil
      config_param :username, :string, default: nil
      config_param :password_file, :string, default: nil

      def configure(conf)
        super
        login = @username && "Basic #{["#{@username.b}:#{File.binread(@password_file)}"].pack('m0')}"
        server = Blindspot::Server.new(@url, timeout: TIMEOUT, names: @certificate_names, ca_file: @ca_file,
                                             cert_file: @cert_file, key_file: @key_file, authorization: login)
        @bulk = Blindspot::Bulk.new(server, @product, @rejected_file, log)
        @unsettled = {} # by chunk, so that a retry sends only what is left of it
      end

      def start
        super
        Blindspot::HEALTH.buffer = buffer
      end

      def format(_tag, _time, document)
        Blindspot::Bulk.line(document)
      end

      def write(chunk)
        @bulk.deliver(@unsettled[chunk.unique_id] ||= chunk.read.b.lines)
        @unsettled.delete(chunk.unique_id)
      end
    end
  end
end
