# frozen_string_literal: true

require 'blindspot_layout'

module Blindspot
  # The record of Logging 6, as JSON. What an origin's records share is turned into JSON only once, into a Layout.
  class Viaq
    Slot = Layout::Slot
    TEXT = Slot.new('%text%')
    SLOTS = { 'level' => Slot.new('"%level%"'), 'viaq_msg_id' => Slot.new('"%id%"') }.freeze
    SEQUENCE = Slot.new('%sequence%')
    TIMES = { '@timestamp' => Slot.new('"%second%%fraction%Z"'),
              'timestamp' => Slot.new('"%second2%%fraction2%Z"') }.freeze
    LABELS = %w[labels namespace_labels].freeze
    # Any other field at the top is a source's own, or an admin's.
    STANDARD = %w[@timestamp timestamp message level viaq_msg_id hostname log_type log_source openshift kubernetes docker
                  pipeline_metadata systemd file].freeze

    # A store reads a dot as nesting, so `app` and `app.kubernetes.io/name` could not both be indexed.
    def self.stored_key(key)
      key.tr('./', '__')
    end

    # An origin's fields as they are stored, with the slots of all but the text.
    def document(fields)
      document = { **TIMES, **fields, **SLOTS }
      document['openshift'] = fields['openshift'].merge('sequence' => SEQUENCE)
      document['kubernetes'] &&= with_stored_keys(fields['kubernetes'])
      document
    end

    def fill(layout, record, text)
      layout.fill(record, text, second(record.time), fraction(record.time), record.level)
    end

    def timestamp(time)
      "#{second(time)}#{fraction(time)}Z"
    end

    private

    def with_stored_keys(kubernetes)
      labels = kubernetes.slice(*LABELS).transform_values { |all| all.transform_keys { |key| Viaq.stored_key(key) } }
      kubernetes.merge(labels).reject { |_name, value| value == {} }
    end

    # With the point that follows it.
    def second(time)
      second = time / NANOSECONDS
      @second_text = Time.at(@second = second).utc.strftime('%Y-%m-%dT%H:%M:%S.') unless @second == second
      @second_text
    end

    def fraction(time, digits = 9)
      ((time % NANOSECONDS) + NANOSECONDS).to_s.byteslice(1, digits)
    end
  end

  # The record of Logging 4 and 5, for the store that the es_ settings name.
  class EarlierViaq < Viaq
    KUBERNETES = %w[namespace_name pod_name pod_id container_name host namespace_id namespace_labels labels
                    container_image].freeze
    LEVELS = { 'default' => 'unknown', 'trace' => 'debug' }.freeze
    DAILY_LEVELS = { **LEVELS, 'critical' => 'crit', 'error' => 'err', 'warn' => 'warning',
                               'emergency' => 'emerg' }.freeze
    MICROSECONDS = Slot.new('"%second%%fraction%+00:00"')
    RECEIVED = Slot.new('"%received%"')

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

    def fill(layout, record, text)
      layout.fill(record, text, second(record.time), fraction(record.time, 6), @levels[record.level] || record.level,
                  received(record.sequence / 1_000_000))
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
