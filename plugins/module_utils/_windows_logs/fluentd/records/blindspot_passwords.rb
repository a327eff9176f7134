# frozen_string_literal: true

module Blindspot
  # The mask `passwords`. Where a value's end is in doubt, it takes too much. Its patterns take linear time.
  module Passwords
    STARS = '***'
    HINTS = %w[pass pwd secret token key authorization ://].freeze
    NAME = /pass(?:word|wd|phrase)|pwd|secret|(?:api|account|access|secret)[_-]?key
           |(?:access|auth|refresh|(?<![a-z]))token/ix
    SECRET_FIELD = /(?:#{NAME}|authorization)\z/i
    QUOTED = /"\K(?:[^"\\\n]++|\\.?|"")*+ | '\K(?:[^'\n]++|'')*+ | \\++"\K(?:[^\\\n]++|\\++(?!"))*+
             | \{(?!\s*\\*")\K(?:[^}\n]++|\}\})*+/x
    # In a connection string, a value may have spaces.
    NEXT_KEY = /(?:\w{1,40}|[A-Z][\w ]{0,40}|user id|data source|initial catalog)=/
    BEFORE_A_SEMICOLON = /(?>(?:(?!\s\w{1,40}=)[^;\n"]){1,200})(?=;\s?(?:#{NEXT_KEY}|"|$))/
    FOUND = %r{[?&][\w.-]{0,30}?#{NAME}=\K[^&\s"]++
              |#{NAME}(?:\\*+["'])?\s{0,9}[=:][ \t]{0,9}(?:#{QUOTED}|\K#{BEFORE_A_SEMICOLON}|\K[^\s\{]\S*+)
              |#{NAME}>\K[^<\n]++(?=</)
              |://[^\s/:@]{0,200}:\K[^\s/]{1,500}(?=@)
              |(?i:authorization)\\*+["']?\s{0,9}[=:]\s{0,9}\[?\\*+["']?
               (?:(?i:basic|bearer|negotiate|ntlm|splunk|token|apikey)[\ +]\K[^\s"'\\,\]]++|\K[^\n"'\\]++)}x

    module_function

    def mask(text, _source)
      lower = text.downcase(:ascii)
      HINTS.any? { |word| lower.include?(word) } ? text.gsub(FOUND, STARS) : text
    end
  end
end
