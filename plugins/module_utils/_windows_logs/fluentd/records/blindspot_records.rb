# frozen_string_literal: true

require 'blindspot_levels'
require 'blindspot_pods'

module Blindspot
  # What the records of one container's stream, or of one program, have in common. `fields` are ViaQ's, but with the
  # labels' own keys, as filters and templates see them. `ways` caches what each pipeline has made of it.
  # `source` names the container, file or channel, and `stored` says that its records come from an earlier buffer.
  # `kind` is the source as record_transformer names it.
  Origin = Struct.new(:fields, :description, :ways, :source, :stored, :kind)

  # `stamp` is its time, moved just enough to differ from that of the record before it. `lost` says why it
  # must not be sent.
  Record = Struct.new(:origin, :time, :stamp, :message, :level, :id, :sequence, :lost, :structured, :structured_json)

  # Turns entries into records.
  class Records
    INFRASTRUCTURE = /\A(?:default|openshift|kube)\z|\A(?:openshift|kube)-/
    MAX_CHARACTERS = 1_000_000 # six bytes each at worst, in JSON, which fits a buffer chunk
    MAX_ORIGINS = 2000
    NODE_KEYS = %w[path pid unit identifier channel event_id stored_as].freeze
    NODE = { 'log_type' => 'infrastructure', 'log_source' => 'node' }.freeze
    AUDIT = { 'log_type' => 'audit', 'log_source' => 'auditd' }.freeze
    NOTHING = Pods::Description.new({}, :gone).freeze
    # What an origin's last record leaves for the next.
    Source = Struct.new(:origin, :time, :stamp, :dotnet_level, :own_fields)

    def self.source_name(entry)
      entry['pod']&.values_at('namespace', 'name', 'container')&.join('/') ||
        Blindspot.utf8((entry['path'] || entry['channel'] || entry['identifier']).to_s)
    end

    # Those that an input goes by, and that need no look-up.
    def self.plain_fields(entry)
      return entry['channel']&.casecmp?('Security') ? AUDIT : NODE unless (pod = entry['pod'])

      type = entry['stored_as'] || (INFRASTRUCTURE.match?(pod['namespace']) ? 'infrastructure' : 'application')
      names = { 'namespace_name' => pod['namespace'], 'pod_name' => pod['name'], 'pod_id' => pod['uid'],
                'container_name' => pod['container'] }
      { 'log_type' => type, 'log_source' => 'container', 'kubernetes' => names.compact }
    end

    # `pods` answers `describe(pod)` with the API's part of the "kubernetes" field.
    def initialize(hostname:, cluster_id: nil, pods: nil, transformer: nil)
      @transformer = transformer
      @hostname = hostname
      @common = { 'hostname' => hostname, 'openshift' => { 'cluster_id' => cluster_id }.compact }
      @pods = pods
      @sources = {}
      @sequence = 0
    end

    def of(entries)
      @received = Blindspot.now
      @sequence = [@sequence, @received].max
      pod = stream = source = nil
      records = []
      entries.each do |entry|
        unless pod && pod.equal?(entry['pod']) && stream == entry['stream']
          source = source_of(entry)
          pod, stream = entry.values_at('pod', 'stream')
        end
        add(records, source, entry)
      end
      @transformer&.apply(records)
      records
    end

    private

    def add(records, source, entry)
      message = Blindspot.utf8(entry['message'])
      message.chop! while message.end_with?("\r", "\n")
      level = entry['level'] || level_of(source, message)
      time = entry['time'] || @received
      id = entry['id'] || Blindspot.message_id(@received)
      return records << record(source, time, '', level, id).tap { _1.lost = entry['lost'] } if entry['lost']
      return records << record(source, time, message, level, id) if message.bytesize <= MAX_CHARACTERS

      (0...message.size).step(MAX_CHARACTERS) do |start|
        own_id = [id.unpack1('m0') + [start].pack('N')].pack('m0')
        records << record(source, time, message[start, MAX_CHARACTERS], level, own_id)
      end
    end

    def level_of(source, message)
      return source.dotnet_level if source.dotnet_level && message.start_with?(Levels::DOTNET_TEXT)

      (source.dotnet_level = Levels.dotnet(message)) || Levels.of(message) || 'default'
    end

    # Windows' clock is coarse, and Loki keeps only one of two equal lines with the same time.
    # A long message leaves room for the pieces into which an output may split it.
    def record(source, time, message, level, id)
      stamp = source.time == time ? source.stamp : time
      source.time = time
      source.stamp = stamp + 1 + (message.bytesize >> 9)
      Record.new(source.origin, time, stamp, message, level, id, @sequence += 1)
    end

    def source_of(entry)
      pod = entry['pod']
      key = pod ? [pod, *entry.values_at('stream', 'container_id', 'stored_as')] : entry.values_at(*NODE_KEYS)
      description = pod && describe(pod, entry['described'])
      source = @sources.delete(key) || Source.new
      unless source.origin && source.origin.description == description && source.own_fields == entry['fields']
        source.origin = origin_of(entry, description)
        source.own_fields = entry['fields']
      end
      @sources.shift if @sources.size >= MAX_ORIGINS
      @sources[key] = source
    end

    def origin_of(entry, description)
      fields = @common.merge(entry['pod'] ? container(entry, description.fields) : node(entry), entry['fields'] || {})
      stored = entry.key?('stored_as')
      Origin.new(fields, description, {}.compare_by_identity, Records.source_name(entry), stored,
                 (kind_of(entry) unless stored))
    end

    def kind_of(entry)
      return 'pods' if entry['pod'] || entry['container_id']

      entry['kind'] || (entry['channel'] ? 'events' : 'node')
    end

    # A record from an earlier buffer brings what was known of its pod then.
    def describe(pod, earlier)
      description = (@pods&.describe(pod) if pod['namespace'] && pod['name'] && pod['uid']) || NOTHING
      description.state != :known && earlier ? Pods::Description.new(earlier, :stored) : description
    end

    def container(entry, described)
      fields = Records.plain_fields(entry)
      own = { 'container_iostream' => entry['stream'], 'host' => @hostname,
              'container_id' => entry['container_id'] && "docker://#{entry['container_id']}" }.compact
      fields.merge('kubernetes' => described.merge(fields['kubernetes'], own))
    end

    def node(entry)
      trusted = { 'PID' => entry['pid'], 'SYSTEMD_UNIT' => entry['unit'] }.compact
      given = { 'SYSLOG_IDENTIFIER' => entry['identifier'], 'SYSLOG_FACILITY' => entry['channel'],
                'MESSAGE_ID' => entry['event_id'] }.compact
      { **Records.plain_fields(entry), 'file' => entry['path'], 'systemd' => { 't' => trusted, 'u' => given } }.compact
    end
  end
end
