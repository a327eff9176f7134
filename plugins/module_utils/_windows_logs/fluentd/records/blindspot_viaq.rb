# frozen_string_literal: true

require 'blindspot_support'

module Blindspot
  # The record of Logging 6, as JSON. What an origin's records share is turned into JSON only once: into a pattern for
  # `format`, with a slot for each field that varies.
  class Viaq
    Slot = Struct.new(:directive) do
      def to_json(*)
        directive.tr('%', "\0") # JSON never has this byte, so it survives the escaping of the other % signs
      end
    end
    TEXT = Slot.new('%3$s')
    SLOTS = { 'level' => Slot.new('"%4$s"'), 'viaq_msg_id' => Slot.new('"%5$s"') }.freeze
    SEQUENCE = Slot.new('%6$d')
    TIME = Slot.new('"%1$s.%2$09dZ"')
    LABELS = %w[labels namespace_labels].freeze

    # A store reads a dot as nesting, so `app` and `app.kubernetes.io/name` could not both be indexed.
    def self.stored_key(key)
      key.tr('./', '__')
    end

    def self.pattern(document)
      JSON.generate(document).gsub('%', '%%').tr("\0", '%')
    end

    # An origin's fields as they are stored, with the slots of all but the text.
    def document(fields)
      document = { '@timestamp' => TIME, 'timestamp' => TIME, **fields, **SLOTS }
      document['openshift'] = fields['openshift'].merge('sequence' => SEQUENCE)
      document['kubernetes'] &&= with_stored_keys(fields['kubernetes'])
      document
    end

    def json(pattern, record, text)
      time = record.time
      format(pattern, second(time), time % NANOSECONDS, text, record.level, record.id, record.sequence)
    end

    def timestamp(time)
      format('%s.%09dZ', second(time), time % NANOSECONDS)
    end

    private

    def with_stored_keys(kubernetes)
      labels = kubernetes.slice(*LABELS).transform_values { |all| all.transform_keys { |key| Viaq.stored_key(key) } }
      kubernetes.merge(labels).reject { |_name, value| value == {} }
    end

    def second(time)
      second = time / NANOSECONDS
      @second = [second, Time.at(second).utc.strftime('%Y-%m-%dT%H:%M:%S')] unless @second&.first == second
      @second.last
    end
  end

  # The record of Logging 4 and 5, for the store that the es_ settings name.
  class EarlierViaq < Viaq
    KUBERNETES = %w[namespace_name pod_name pod_id container_name host namespace_id namespace_labels labels
                    container_image].freeze
    LEVELS = { 'default' => 'unknown', 'trace' => 'debug' }.freeze
    DAILY_LEVELS = { **LEVELS, 'critical' => 'crit', 'error' => 'err', 'warn' => 'warning' }.freeze
    MICROSECONDS = Slot.new('"%1$s.%2$06d+00:00"')
    RECEIVED = Slot.new('"%7$s"')

    def initialize(layout:, version:, node_ip: nil)
      super()
      @levels = layout == 'daily' ? DAILY_LEVELS : LEVELS
      @collector = { 'name' => 'fluentd', 'inputname' => 'fluent-plugin-blindspot', 'version' => version }
      @collector[node_ip.include?(':') ? 'ipaddr6' : 'ipaddr4'] = node_ip if node_ip
    end

    def document(fields)
      document = super.except('timestamp').merge('@timestamp' => MICROSECONDS)
      document['pipeline_metadata'] = { 'collector' => @collector.merge('received_at' => RECEIVED) }
      return document unless (kubernetes = document['kubernetes'])

      id = kubernetes['container_id']&.split('://')&.last
      flat = { 'flat_labels' => kubernetes['labels']&.map { |pair| pair.join('=') } }.compact
      document['docker'] = { 'container_id' => id } if id
      document.merge('kubernetes' => kubernetes.slice(*KUBERNETES).merge(flat))
    end

    def json(pattern, record, text)
      time = record.time
      format(pattern, second(time), time % NANOSECONDS / 1000, text, @levels[record.level] || record.level, record.id,
             record.sequence, received(record.sequence / 1_000_000))
    end

    private

    # The sequence counts up from the time at which the batch was read.
    def received(millisecond)
      unless @received&.first == millisecond
        @received = [millisecond, Time.at(0, millisecond, :millisecond).utc.strftime('%Y-%m-%dT%H:%M:%S.%6N+00:00')]
      end
      @received.last
    end
  end
end
