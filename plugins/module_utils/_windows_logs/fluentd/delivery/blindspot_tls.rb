# frozen_string_literal: true

require 'openssl'

module Blindspot
  # Whom a connection trusts, and who we are. Reading the files at once lets --dry-run find a bad one.
  class Tls
    CERTIFICATE = /-----BEGIN CERTIFICATE-----.+?-----END CERTIFICATE-----/m

    attr_reader :expiries

    # The server's certificate must carry one of `names`, whatever address it is reached by.
    # With `public_cas`, those that Ruby ships with are trusted beside `ca`.
    def initialize(names:, ca: nil, cert: nil, key: nil, passphrase: nil, public_cas: false, insecure: false,
                   min_version: nil)
      @names = names
      trusted = OpenSSL::X509::Store.new
      trusted.set_default_paths if public_cas || ca.nil?
      certificates(ca).each { |certificate| trusted.add_cert(certificate) }
      trusted.flags = OpenSSL::X509::V_FLAG_PARTIAL_CHAIN # as in Go: the ingress' bundle may lack its root
      own, *chain = certificates(cert)
      # A bundle of CAs works while any of them does.
      @expiries = { client: own&.not_after, ca: certificates(ca).map(&:not_after).max }.compact
      @settings = { cert_store: trusted, cert: own, key: key && OpenSSL::PKey.read(key, passphrase || ''),
                    extra_chain_cert: chain, min_version: (min_version || 'TLS1_2').to_sym,
                    verify_mode: insecure ? OpenSSL::SSL::VERIFY_NONE : OpenSSL::SSL::VERIFY_PEER,
                    # The callback checks the name instead. The handshake still asks for the host, which routers go by.
                    verify_hostname: false, verify_callback: method(:verify).to_proc }
    end

    # For a Net::HTTP or an SSLContext.
    def configure(connection)
      @settings.each { |name, value| connection.public_send("#{name}=", value) }
      connection
    end

    private

    def certificates(text)
      text.to_s.scan(CERTIFICATE).uniq.map { |pem| OpenSSL::X509::Certificate.new(pem) }
    end

    def verify(trusted, context)
      return trusted unless trusted && context.error_depth.zero?
      return true if @names.any? { |name| OpenSSL::SSL.verify_certificate_identity(context.current_cert, name) }

      context.error = OpenSSL::X509::V_ERR_HOSTNAME_MISMATCH
      false
    end
  end
end
