# frozen_string_literal: true

require 'strscan'

module Blindspot
  # Finds a line's level, in the forms that programs on Windows commonly write.
  module Levels
    WORDS = { 'critical' => %w[f fatal ftl panic crit critical], 'error' => %w[e err error fail],
              'warn' => %w[w wrn warn warning], 'info' => %w[i inf info information informational notice],
              'debug' => %w[dbg dbug debug verbose vrb], 'trace' => %w[trce trace] }.freeze
    BY_WORD = WORDS.flat_map { |level, words| words.product([level]) }.to_h.freeze
    BY_SPELLING = BY_WORD.merge(BY_WORD.transform_keys(&:upcase)).freeze
    COLOURS = /(?:\e\[[\d;]*m)*/
    # The console of .NET, with or without a time before it. The entry's text follows on indented lines.
    DOTNET = /\A[\d\s:.,T\/Z+\[\]-]{0,40}#{COLOURS}(trce|dbug|info|warn|fail|crit)#{COLOURS}: \S+\[-?\d+\]/
    DOTNET_TEXT = ' ' * 6
    FORMS = /\A[IWEF](?=\d{4}\ \d\d:)                                       # klog
            |[Ll]evel(?:"?[=:]\ ?"?|>)\K[A-Za-z]+|"@l":"\K[A-Za-z]+         # a field, also in LogMonitor's XML
            |\b(?:FATAL|CRITICAL|ERROR|WARN(?:ING)?|INFO|DEBUG)\b           # a word in capitals
            |(?<=[\[\ ])(?:VRB|DBG|INF|WRN|ERR|FTL)(?=\])                   # Serilog
            |\|\K(?:TRACE|Trace|Debug|Info|Warn|Error|Fatal)(?=\|)          # NLog
            /x
    # Naming the first letters lets the search skip most of a line.
    FIRST_FORM = /(?=[CDEFILVWl"|])#{FORMS}/
    WITHIN = 200 # characters
    LOG_MONITOR = ['<Source>', '<Log>', '{"Source"'].freeze
    WITHIN_LOG_MONITOR = 1000 # it names an event's provider, process and time first

    module_function

    def dotnet(message)
      BY_WORD[message[DOTNET, 1]] if DOTNET.match?(message)
    end

    def of(message)
      if message.bytesize > WITHIN
        message = message[0, message.start_with?(*LOG_MONITOR) ? WITHIN_LOG_MONITOR : WITHIN]
      end
      scanner = Thread.current[:blindspot_levels] ||= StringScanner.new('') # it makes no MatchData
      scanner.string = message
      scanner.skip_until(FIRST_FORM) && (BY_SPELLING[word = scanner.matched] || BY_WORD[word.downcase(:ascii)])
    end
  end
end
