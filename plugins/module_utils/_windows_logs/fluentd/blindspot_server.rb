# frozen_string_literal: true

require 'net/http'
require 'openssl'
require_relative 'blindspot_support'

module Blindspot
  # An HTTP server with our credentials for it. Reading them at once lets --dry-run find a bad file.
  class Server
    CERTIFICATE = /-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----/m

    # The server's certificate must carry one of `names`, whatever address it is reached by.
    def initialize(url, timeout:, names: [], ca_file: nil, cert_file: nil, key_file: nil, authorization: nil)
      @url = URI(url)
      @timeout = timeout
      @names = names.empty? ? [@url.hostname] : names
      @headers = { 'Authorization' => authorization, 'Accept-Encoding' => 'identity' }.compact
      @trusted = OpenSSL::X509::Store.new
      ca_file ? certificates(ca_file).each { |it| @trusted.add_cert(it) } : @trusted.set_default_paths
      @cert, *@chain = certificates(cert_file) if cert_file
      @key = OpenSSL::PKey.read(File.binread(key_file), '') if key_file
    end

    def get(path)
      connect { |http| http.get(path, @headers) }
    end

    def post(path, body, type)
      connect { |http| http.post(path, body, @headers.merge('Content-Type' => type)) }
    end

    def to_s
      @url.to_s
    end

    private

    def certificates(path)
      File.binread(path).scan(CERTIFICATE).uniq.map { |pem| OpenSSL::X509::Certificate.new(pem) }
    end

    def connect(&request)
      http = Net::HTTP.new(@url.hostname, @url.port, nil) # never through the machine's proxy
      http.open_timeout = [@timeout, 10].min
      http.read_timeout = http.write_timeout = @timeout
      http.max_retries = 0
      secure(http) if @url.scheme == 'https'
      http.start(&request)
    end

    def secure(http)
      http.use_ssl = true
      http.min_version = OpenSSL::SSL::TLS1_2_VERSION
      http.cert_store = @trusted
      http.cert = @cert
      http.key = @key
      http.extra_chain_cert = @chain
      http.verify_mode = OpenSSL::SSL::VERIFY_PEER
      # The callback checks the name instead. The handshake still asks for the host, which routers go by.
      http.verify_hostname = false
      http.verify_callback = method(:verify).to_proc
    end

    def verify(trusted, context)
      return trusted unless trusted && context.error_depth.zero?
      return true if @names.any? { |name| OpenSSL::SSL.verify_certificate_identity(context.current_cert, name) }

      context.error = OpenSSL::X509::V_ERR_HOSTNAME_MISMATCH
      false
    end
  end
end
