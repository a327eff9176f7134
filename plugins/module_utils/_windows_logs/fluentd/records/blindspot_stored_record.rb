# frozen_string_literal: true

require 'time'
require 'blindspot_fields'
require 'blindspot_masks'
require 'blindspot_viaq'

module Blindspot
  # A record from a buffer, or one that was set aside, made into an entry again. A filter may have pruned any of its
  # fields but the message, the type and the source.
  class StoredRecord
    LEVELS = { 'unknown' => 'default', 'crit' => 'critical', 'err' => 'error', 'warning' => 'warn',
               'emerg' => 'emergency' }.freeze
    DESCRIBED = %w[labels annotations namespace_labels namespace_id container_image container_image_id container_id
                   pod_ip pod_owner].freeze
    POD = { 'namespace' => 'namespace_name', 'name' => 'pod_name', 'container' => 'container_name',
            'uid' => 'pod_id' }.freeze

    attr_reader :document, :entry

    # Nil if it is no record.
    def self.parse(json)
      new(Fields.parse(Blindspot.utf8(json)))
    rescue StandardError
      nil
    end

    def initialize(document)
      @document = document
      @entry = { 'message' => Fields.text(document.fetch('message') { document['structured'] }).b, 'time' => time,
                 'id' => document['viaq_msg_id'], 'level' => LEVELS.fetch(document['level'], document['level']),
                 'stored_as' => document.fetch('log_type'), 'fields' => own_fields,
                 **(document['log_source'] == 'container' ? container(document.fetch('kubernetes', {})) : node) }
    end

    def labels
      @document.dig('openshift', 'labels')
    end

    # Whether the masks in force change it.
    def mask
      before = @entry
      !(@entry = MASKS.apply([before]).first).equal?(before)
    end

    private

    # Without a message, `structured` stands in its place.
    def own_fields
      fields = @document.except(*Viaq::STANDARD, *('structured' unless @document.key?('message')))
      fields = fields.merge(@document.slice('file')) if @document['log_source'] == 'container'
      fields unless fields.empty?
    end

    def time
      text = @document['@timestamp'] || @document['timestamp']
      text && (Time.iso8601(text).to_r * NANOSECONDS).to_i
    end

    def container(fields)
      described = fields.slice(*DESCRIBED) if fields.key?('labels')
      described&.slice('labels', 'namespace_labels')&.each_value do |labels|
        labels.default_proc = proc { |stored, key| stored.fetch(Viaq.stored_key(key), nil) }
      end
      { 'pod' => POD.transform_values { |name| fields[name] }, 'stream' => fields['container_iostream'],
        'described' => described }
    end

    def node
      trusted, given = %w[t u].map { |part| @document.dig('systemd', part) || {} }
      { 'path' => @document['file'], 'pid' => trusted['PID'], 'unit' => trusted['SYSTEMD_UNIT'],
        'identifier' => given['SYSLOG_IDENTIFIER'], 'channel' => given['SYSLOG_FACILITY'],
        'event_id' => given['MESSAGE_ID'] }
    end
  end
end
