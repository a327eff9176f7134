# frozen_string_literal: true

require_relative 'blindspot_support'

module Blindspot
  # Shapes entries into ViaQ records, and names the index that a Linux node would choose for each.
  class Viaq
    INFRASTRUCTURE = /\A(?:default|openshift|kube)\z|\A(?:openshift|kube)-/
    MAX_CHARACTERS = 1_000_000 # six bytes each at worst, in JSON, which fits a buffer chunk
    WORDS = { 'critical' => %w[f fatal panic crit critical], 'error' => %w[e err error], 'warn' => %w[w warn warning],
              'info' => %w[i info information notice], 'debug' => %w[debug trace] }.freeze
    LEVELS = WORDS.flat_map { |level, words| words.product([level]) }.to_h.freeze
    SYSLOG_LEVELS = { 'critical' => 'crit', 'error' => 'err', 'warn' => 'warning' }.freeze
    KLOG_LEVEL = /\A([IWEF])\d{4} \d\d:/
    NAMED_LEVEL = /\b[Ll]evel"?[=:] ?"?([A-Za-z]+)/
    BARE_LEVEL = /\b(FATAL|CRITICAL|ERROR|WARN(?:ING)?|INFO|DEBUG)\b/

    # `pods` answers `describe(pod)` with the API's part of the "kubernetes" field.
    def initialize(hostname:, layout:, version:, node_ip: nil, cluster_id: nil, pods: nil)
      @hostname = hostname
      @daily = layout == 'daily'
      @pods = pods
      @openshift = { 'cluster_id' => cluster_id }.compact
      @collector = { 'name' => 'fluentd', 'inputname' => 'fluent-plugin-blindspot', 'version' => version }
      @collector[node_ip.include?(':') ? 'ipaddr6' : 'ipaddr4'] = node_ip if node_ip
    end

    def records(entries)
      received = sequence = Blindspot.now
      pipeline = { 'collector' => @collector.merge('received_at' => timestamp(received)) }
      known = {}.compare_by_identity # the entries of one file share their pod
      entries.flat_map do |entry|
        pod = entry['pod']
        origin = pod ? (known[pod] ||= container(pod, entry['container_id'])) : node(entry)
        time = timestamp(entry['time'] || received)
        pieces(entry).map do |message, id|
          origin.merge('@timestamp' => time, 'message' => message, 'level' => level(entry, message),
                       'hostname' => @hostname, 'viaq_msg_id' => id, 'viaq_index_name' => index(origin, time),
                       'pipeline_metadata' => pipeline, 'openshift' => @openshift.merge('sequence' => sequence += 1))
        end
      end
    end

    private

    def pieces(entry)
      message = Blindspot.utf8(entry['message'])
      message.chop! while message.end_with?("\r", "\n")
      id = entry['id'] || Blindspot.message_id
      return [[message, id]] if message.bytesize <= MAX_CHARACTERS

      (0...message.size).step(MAX_CHARACTERS).map do |start|
        [message[start, MAX_CHARACTERS], Blindspot.message_id("#{id} #{start}")]
      end
    end

    def container(pod, container_id)
      kubernetes = { 'namespace_name' => pod['namespace'], 'pod_name' => pod['name'], 'pod_id' => pod['uid'],
                     'container_name' => pod['container'], 'host' => @hostname }
      kubernetes.merge!(@pods.describe(pod)) if @pods
      from_api = kubernetes.delete('container_id')
      container_id ||= from_api
      { 'log_type' => INFRASTRUCTURE.match?(pod['namespace']) ? 'infrastructure' : 'application',
        'log_source' => 'container', 'kubernetes' => kubernetes,
        'docker' => container_id && { 'container_id' => container_id } }.compact
    end

    def node(entry)
      trusted = { 'PID' => entry['pid'], 'SYSTEMD_UNIT' => entry['unit'] }.compact
      given = { 'SYSLOG_IDENTIFIER' => entry['identifier'], 'SYSLOG_FACILITY' => entry['channel'],
                'MESSAGE_ID' => entry['event_id'] }.compact
      { 'log_type' => 'infrastructure', 'log_source' => 'node', 'file' => entry['path'],
        'systemd' => { 't' => trusted, 'u' => given } }.compact
    end

    def level(entry, message)
      level = entry['level'] || begin
        start = message[0, 200]
        LEVELS.fetch((start[KLOG_LEVEL, 1] || start[NAMED_LEVEL, 1] || start[BARE_LEVEL, 1])&.downcase, 'unknown')
      end
      @daily ? SYSLOG_LEVELS.fetch(level, level) : level
    end

    def index(origin, time)
      infrastructure = origin['log_type'] == 'infrastructure'
      return infrastructure ? 'infra-write' : 'app-write' unless @daily

      day = time[0, 10].tr('-', '.')
      return ".operations.#{day}" if infrastructure

      name, uid = origin['kubernetes'].values_at('namespace_name', 'namespace_id')
      uid ? "project.#{name}.#{uid}.#{day}" : ".orphaned.#{day}"
    end

    def timestamp(nanoseconds)
      second, fraction = nanoseconds.divmod(NANOSECONDS)
      known = @second # read once: each source calls from a thread of its own
      known = @second = [second, Time.at(second).utc.strftime('%Y-%m-%dT%H:%M:%S')] unless known&.first == second
      "#{known.last}.#{(fraction / 1000).to_s.rjust(6, '0')}+00:00"
    end
  end
end
