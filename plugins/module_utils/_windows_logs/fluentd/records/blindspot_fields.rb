# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # A field's path is a list of keys.
  module Fields
    VARYING = %w[message level structured @timestamp timestamp viaq_msg_id].freeze

    module_function

    def dig(value, path)
      path.reduce(value) { |found, key| found[key] if found.is_a?(Hash) }
    end

    def text(value)
      value.is_a?(Hash) || value.is_a?(Array) ? JSON.generate(value, max_nesting: false) : value.to_s
    end

    # Of a record that we have written. With `parse`, it is deeper than the deepest message that Ruby's parser takes.
    def parse(json)
      JSON.parse(json, max_nesting: false)
    end

    # Whether the field differs between the records of one origin.
    def varies?(path)
      VARYING.include?(path.first) || path == %w[openshift sequence]
    end

    def without(value, paths)
      value.each_with_object({}) do |(key, part), left|
        below = paths.filter_map { |first, *rest| rest if first == key }
        left[key] = below.any? && part.is_a?(Hash) ? without(part, below) : part unless below.any?(&:empty?)
      end
    end

    def only(value, paths)
      value.each_with_object({}) do |(key, part), left|
        below = paths.filter_map { |first, *rest| rest if first == key }
        next left[key] = part if below.any?(&:empty?)

        kept = only(part, below) if below.any? && part.is_a?(Hash)
        left[key] = kept if kept&.any?
      end
    end
  end

  # A forwarder's template, as the controller has parsed it: text, {"time": FORMAT} or {"paths": […], "else": TEXT}.
  class Template
    def initialize(parts)
      @parts = parts
    end

    def paths
      @parts.grep(Hash).flat_map { |part| part.fetch('paths', []) }
    end

    def varies?
      @parts.grep(Hash).any? { |part| part['time'] || part['paths'].any? { |path| Fields.varies?(path) } }
    end

    def text(way, record)
      @parts.map do |part|
        next part if part.is_a?(String)
        next Time.at(0, record.time, :nanosecond).utc.strftime(part['time']) if part['time']

        Fields.text(part['paths'].filter_map { |path| way.field(record, path) }.first || part['else'])
      end.join
    end
  end
end
