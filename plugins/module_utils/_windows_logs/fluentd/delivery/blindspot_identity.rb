# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # The token of one of the node's ServiceAccounts. Any thread may read it while another replaces it.
  class Token
    Grant = Struct.new(:text, :account, :uid, :expiry, :lifetime)

    attr_reader :grant
    # Whether a server has refused it since the last renewal.
    attr_accessor :doubted

    def initialize
      @first_attempt = Queue.new
    end

    def text
      @first_attempt.pop unless @grant
      @grant&.text || raise("the node has no token: #{HEALTH[:token]&.fetch(:error)}")
    end

    # Raises for what is no ServiceAccount's token. The claims say what was really granted.
    def text=(text)
      claims = JSON.parse(text.split('.').fetch(1).tr('-_', '+/').unpack1('m'))
      account = claims.fetch('kubernetes.io').fetch('serviceaccount').values_at('name', 'uid')
      @grant = Grant.new(text, *account, claims.fetch('exp'), claims.fetch('exp') - claims.fetch('iat'))
    end

    def attempted
      @first_attempt.close
    end
  end

  READER = Token.new
  WRITER = Token.new

  # Renews the node's tokens. Only the reader's is kept on disk, as it can request both. A playbook may replace it.
  class Identity
    MOST_SECONDS = 86_400
    RETRY_SECONDS = 20
    STATES = %w[ok failing expired refused missing].freeze

    # `server` logs in with READER. `names` are the reader's, and then the writer's if there is one.
    def initialize(server, names:, namespace:, file:, seconds:)
      @server = server
      @tokens = names.zip([READER, WRITER]).to_h
      @path = "/api/v1/namespaces/#{namespace}/serviceaccounts"
      @file = file
      @request = JSON.generate(spec: { expirationSeconds: seconds })
      @due = @not_before = 0
      HEALTH.report(token: { state: 'unknown', error: nil, accounts: {} })
      take_file
    end

    # True if it has renewed them. It goes by the time that has passed, because the node's clock may be wrong.
    def step
      take_file
      return false if Blindspot.clock < @not_before || (Blindspot.clock < @due && @tokens.values.none?(&:doubted))

      @not_before = Blindspot.clock + [RETRY_SECONDS, interval].min
      state, error = READER.grant ? renew : ['missing', "#{@file} is missing or damaged"]
      @due = state == 'ok' ? Blindspot.clock + interval : 0
      report(state, error)
      state == 'ok'
    end

    private

    def interval
      [MOST_SECONDS, *@tokens.values.filter_map { |token| token.grant && (token.grant.lifetime / 4.0) }].min
    end

    def take_file
      text = File.binread(@file).strip
      return if text == @stored

      READER.text = @stored = text
      @due = @not_before = 0
    rescue StandardError # the token in memory stays, and the next renewal writes the file again
      nil
    end

    def renew
      @tokens.each do |name, token|
        response = @server.request('POST', "#{@path}/#{name}/token", @request, 'Content-Type' => 'application/json')
        return refusal(name, response) unless response.code == '201'

        token.text = JSON.parse(response.body).fetch('status').fetch('token')
        token.doubted = false
      end
      store
    rescue StandardError => e
      ['failing', "#{@server}: #{e.is_a?(JSON::ParserError) ? 'the answer is no token' : Blindspot.reason(e)}"]
    end

    def store
      Blindspot.replace_file(@file, READER.grant.text, durable: true)
      @stored = READER.grant.text
      ['ok', nil]
    end

    def refusal(name, response)
      return ['failing', "#{@server} answers HTTP #{response.code} for #{name}"] unless response.code == '401'

      READER.grant.expiry <= Time.now.to_i ? ['expired', 'it has expired'] : ['refused', 'the API server refuses it']
    end

    def report(state, error)
      grants = @tokens.values.filter_map(&:grant)
      HEALTH.report(token: { state:, error:, expires: grants.map(&:expiry).min,
                             accounts: grants.to_h { |grant| [grant.account, grant.uid] } })
      [READER, WRITER].each(&:attempted)
    end
  end
end
