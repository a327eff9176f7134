# frozen_string_literal: true

require 'blindspot_cards'
require 'blindspot_passwords'
require 'blindspot_pattern'

module Blindspot
  # Replaces what must not leave the node, nor reach its disk. Masking twice changes nothing more.
  class Masks
    UNMASKABLE = 'a mask could not be applied to it in time'
    BUILT_IN = { 'cards' => Cards, 'passwords' => Passwords }.freeze
    LEAST_QUOTED = 4 # characters of a field's secret, for it to be looked for in the message

    class Undecided < StandardError; end

    Own = Struct.new(:pattern, :replacement) do
      def mask(text, source)
        pattern.replace(text, source, replacement) or raise Undecided
      end
    end

    attr_reader :definition

    def initialize
      @lock = Mutex.new # for the watchdog
      configure('[]')
    end

    def configure(definition)
      watchdog = Watchdog.new
      @masks = JSON.parse(definition).map do |mask|
        BUILT_IN[mask] || Own.new(Pattern.new(mask['pattern'], watchdog), mask['replacement'])
      end
      @has_own = @masks.any?(Own)
      @knows_names = @masks.include?(Passwords)
      @definition = active? ? definition : ''
    end

    def active?
      !@masks.empty?
    end

    # An entry that changes is a copy. One that cannot be masked has `lost`, and no text. It may raise NotYet.
    def apply(entries)
      active? ? @lock.synchronize { entries.map { |entry| masked(entry) } } : entries
    end

    private

    def masked(entry)
      @source = entry['path'] || entry['container_id'] || entry['channel']
      @secrets = []
      before = Blindspot.utf8(entry['message'])
      fields = entry['fields'] && deep(entry['fields'])
      after = message(@secrets.reduce(before) { |text, secret| text.gsub(secret, Passwords::STARS) })
      after == before && fields == entry['fields'] ? entry : entry.merge('message' => after.b, 'fields' => fields)
    rescue Undecided
      entry.merge('message' => ''.b, 'fields' => nil, 'lost' => UNMASKABLE)
    end

    # JSON is masked field by field, which sees through its escapes and keeps it valid.
    def message(text)
      masked = plain(text)
      return masked unless text.start_with?('{', ' ', "\t") && (@has_own || masked != text || text.include?('\\'))

      parsed = JSON.parse(text)
      (fields = deep(parsed)) == parsed ? masked : whole(JSON.generate(fields))
    rescue JSON::JSONError, EncodingError, ArgumentError
      masked
    end

    # An admin's pattern may span a field's name and its value.
    def whole(json)
      @masks.grep(Own).reduce(json) { |left, mask| mask.mask(left, @source) }
    end

    def plain(text)
      @masks.each { |mask| text = mask.mask(text, @source) }
      text
    end

    def deep(value, is_secret: false)
      case value
      when Hash then value.to_h { |name, part| [plain(name), deep(part, is_secret: secret_name?(name))] }
      when Array then value.map { |part| deep(part, is_secret:) }
      when String, Numeric then is_secret ? hidden(value.to_s) : leaf(value)
      else value
      end
    end

    def secret_name?(name)
      @knows_names && Passwords::SECRET_FIELD.match?(name)
    end

    def hidden(text)
      @secrets << text if text.size >= LEAST_QUOTED
      Passwords::STARS
    end

    def leaf(value)
      masked = plain(value.to_s.scrub)
      masked == value.to_s ? value : masked
    end
  end

  MASKS = Masks.new
end
