# frozen_string_literal: true

require 'net/http'
require 'zlib'
require 'blindspot_support'
require 'blindspot_tls'

module Blindspot
  # A server, with our credentials for it. It never follows a redirect, and uses no proxy but the given one.
  class Server
    KEEP_ALIVE_SECONDS = 15
    NOT_LOGGED_IN = %w[302 401].freeze # a LokiStack's gateway redirects to its login page
    COMPRESSIONS = { 'gzip' => ['gzip', ->(body) { Zlib.gzip(body, level: Zlib::BEST_SPEED) }],
                     'zlib' => ['deflate', ->(body) { Zlib.deflate(body, Zlib::BEST_SPEED) }] }.freeze

    attr_reader :url, :tls, :timeout

    # `credentials` has the text of each, by its kind, or a Token as `own`. `trust` has further options of Tls.
    def initialize(url, credentials = {}, timeout: 30, token_type: 'Bearer', compression: nil, **trust)
      @url = URI(url)
      @timeout = timeout
      @compression = COMPRESSIONS[compression]
      @tls = Tls.new(names: [@url.hostname], **trust, **credentials.slice(:ca, :cert, :key, :passphrase))
      @query, @token = credentials.values_at(:query, :own)
      @proxy = credentials[:proxy] && URI(credentials[:proxy])
      @headers = { 'Authorization' => authorization(credentials, token_type), 'Accept-Encoding' => 'identity' }.compact
      @headers.merge!(JSON.parse(credentials[:headers])) if credentials[:headers]
      @idle = []
    end

    # `path` follows the URL's own.
    def request(method, path, body = nil, headers = {})
      if body && @compression
        headers = { 'Content-Encoding' => @compression.first, **headers }
        body = @compression.last.call(body)
      end
      own = @token ? { 'Authorization' => "Bearer #{@token.text}", **@headers } : @headers
      own = own.reject { |name, _value| headers.each_key.any? { |other| other.casecmp?(name) } }
      response = connected { |http| http.send_request(method, target(path), body, own.merge(headers)) }
      response.tap { @token.doubted = true if @token && NOT_LOGGED_IN.include?(response.code) }
    end

    def reach
      connected { true }
    end

    def to_s
      @url.to_s
    end

    private

    def authorization(credentials, token_type)
      return "#{token_type} #{credentials[:token]}" if credentials[:token]

      credentials[:username] && "Basic #{["#{credentials[:username].b}:#{credentials[:password]&.b}"].pack('m0')}"
    end

    def target(path)
      target = path.empty? ? @url.path : @url.path.chomp('/') + path
      target = '/' if target.empty?
      @query ? "#{target}#{target.include?('?') ? '&' : '?'}#{@query}" : target
    end

    # Loki gets a request for each stream, so connections are used again.
    def connected
      http = @idle.pop || connect
      yield(http).tap { @idle << http }
    rescue StandardError
      http.finish if http&.started?
      raise
    end

    def connect
      login = [@proxy&.user, @proxy&.password].map { |part| part && URI::DEFAULT_PARSER.unescape(part) }
      http = Net::HTTP.new(@url.hostname, @url.port, @proxy&.hostname, @proxy&.port, *login)
      http.open_timeout = [@timeout, 10].min
      http.read_timeout = http.write_timeout = @timeout
      http.keep_alive_timeout = KEEP_ALIVE_SECONDS
      http.max_retries = 0
      @tls.configure(http).use_ssl = true if @url.scheme == 'https'
      http.start
    end
  end
end
