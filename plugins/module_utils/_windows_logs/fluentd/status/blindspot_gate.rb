# frozen_string_literal: true

require 'digest'
require 'openssl'
require 'blindspot_tls'

module Blindspot
  # TLS and a password for the metrics port. Its files are read for each connection, so a renewal needs no restart.
  class Gate
    # `logins_file` has the SHA-256 of each Authorization header to admit.
    def initialize(cert_file, key_file, logins_file)
      @pair_files = [cert_file, key_file]
      @logins_file = logins_file
      context
    end

    def enter(client)
      OpenSSL::SSL::SSLSocket.new(client, context).tap { |socket| socket.sync_close = true }.accept
    end

    def admits?(request)
      header = request[/^authorization: *(.*?) *\r$/i, 1]
      !header.nil? && File.binread(@logins_file).split.include?(Digest::SHA256.hexdigest(header))
    end

    private

    # The earlier pair stays while only one of its files has been replaced.
    def context
      pair = @pair_files.map { |path| File.binread(path) }
      @context = context_of(*pair) unless pair == @pair
      @pair = pair
      @context
    rescue SystemCallError, ArgumentError, OpenSSL::OpenSSLError
      @context || raise
    end

    def context_of(certificates, key)
      own, *chain = certificates.scan(Tls::CERTIFICATE).map { |pem| OpenSSL::X509::Certificate.new(pem) }
      OpenSSL::SSL::SSLContext.new.tap do |context|
        context.min_version = OpenSSL::SSL::TLS1_2_VERSION
        context.add_certificate(own, OpenSSL::PKey.read(key, ''), chain)
      end
    end
  end
end
