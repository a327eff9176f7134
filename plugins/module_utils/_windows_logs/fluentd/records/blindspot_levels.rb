# frozen_string_literal: true

require 'json'
require 'strscan'

module Blindspot
  # Finds a line's level: by its format where we know that, and else by the first level's word, as a Linux node does.
  module Levels
    WORDS = { 'emergency' => %w[em emerg emergency], 'alert' => %w[a alert],
              'critical' => %w[c f fatal ftl panic crit critical 60], 'error' => %w[e err error fail severe 50],
              'warn' => %w[w wrn warn warning 40], 'notice' => %w[n notice],
              'info' => %w[i inf info information informational 30], 'debug' => %w[d dbg dbug debug verbose vrb 20],
              'trace' => %w[t trce trace 10] }.freeze
    BY_WORD = WORDS.flat_map { |level, words| words.product([level]) }.to_h.freeze
    BY_SPELLING = BY_WORD.merge(BY_WORD.transform_keys(&:upcase)).freeze
    COLOURS = /(?:\e\[[\d;]*m)*/
    # The console of .NET, with or without a time before it. The entry's text follows on indented lines.
    DOTNET = /\A[\d\s:.,T\/Z+\[\]-]{0,40}#{COLOURS}(trce|dbug|info|warn|fail|crit)#{COLOURS}: \S+\[-?\d+\]/
    DOTNET_TEXT = ' ' * 6
    JSON_KEYS = %w[level Level LogLevel @l severity Severity log.level levelname lvl].freeze
    # Before any brace, so that it cannot be a nested object's.
    JSON_FIELD = /\A\{[^{]*?"(?:#{Regexp.union(JSON_KEYS).source})": ?"?\K\w+/
    SERILOG_JSON = '{"@t":' # it leaves out the level Information
    FIELD = /(?:level="?|"[Ll]evel": ?"|<Level>)\K[A-Za-z]+/
    FIRST_WORD = /\A(?:(?:EM|[ACEWNIDT])(?=\d)|F(?=\d{4}\ \d\d:)                      # klog and its kin
                     |\d{4}-\d\d-\d\d[T\ ][\d:.,Z+-]++\ \K(?i:err|crit|fatal|severe|emerg)\b)
                 |(?i:emergency|alert|critical|error|warn|notice|\binfo\b|debug|trace)
                 |\bFATAL\b
                 |(?<=[\[\ ])(?:VRB|DBG|INF|WRN|ERR|FTL)(?=\])                        # Serilog
                 |(?<=\|)Fatal(?=\|)                                                  # NLog
                 /x
    CRASHES = ['Unhandled exception', 'Unhandled Exception', 'Traceback (most recent call last)'].freeze

    module_function

    def dotnet(message)
      BY_WORD[message[DOTNET, 1]] if DOTNET.match?(message)
    end

    def of(message)
      return 'error' if message.start_with?('Unhandled ', 'Traceback ') && message.start_with?(*CRASHES)

      own = of_json(message) if message.start_with?('{')
      own || (found(FIELD, message) if message.include?('evel')) || found(FIRST_WORD, message)
    end

    def of_json(message)
      found(JSON_FIELD, message) || begin
        words = JSON.parse(message).values_at(*JSON_KEYS).compact
        words.filter_map { |word| BY_WORD[word.to_s.downcase] }.first || ('info' if message.start_with?(SERILOG_JSON))
      end
    rescue JSON::JSONError, EncodingError
      nil
    end

    def found(pattern, message)
      scanner = Thread.current[:blindspot_levels] ||= StringScanner.new('') # it makes no MatchData
      scanner.string = message
      scanner.skip_until(pattern) && (BY_SPELLING[word = scanner.matched] || BY_WORD[word.downcase(:ascii)])
    end
  end
end
