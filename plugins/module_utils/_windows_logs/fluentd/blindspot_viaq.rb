# frozen_string_literal: true

require_relative 'blindspot_support'

module Blindspot
  # Shapes entries into ViaQ records, and names the index that a Linux node would choose for each.
  class Viaq
    INFRASTRUCTURE = /\A(?:default|openshift|kube)\z|\A(?:openshift|kube)-/
    MAX_CHARACTERS = 1_000_000 # six bytes each at worst, in JSON, which fits a buffer chunk
    NEEDS_ESCAPING = /["\\\x00-\x1f]/
    WORDS = { 'critical' => %w[f fatal panic crit critical], 'error' => %w[e err error], 'warn' => %w[w warn warning],
              'info' => %w[i info information notice], 'debug' => %w[debug trace] }.freeze
    LEVELS = WORDS.flat_map { |level, words| words.product([level]) }.to_h.freeze
    SYSLOG_LEVELS = { 'critical' => 'crit', 'error' => 'err', 'warn' => 'warning' }.freeze
    # The first of: klog's letter, a field called level, a level in capitals.
    LEVEL = /\A[IWEF](?=\d{4} \d\d:)|[Ll]evel"?[=:] ?"?\K[A-Za-z]+|\b(?:FATAL|CRITICAL|ERROR|WARN(?:ING)?|INFO|DEBUG)\b/
    LEVEL_WITHIN = 200 # characters

    # `pods` answers `describe(pod)` with the API's part of the "kubernetes" field.
    def initialize(hostname:, layout:, version:, node_ip: nil, cluster_id: nil, pods: nil)
      @hostname = hostname
      @daily = layout == 'daily'
      @pods = pods
      @cluster = cluster_id && %("cluster_id":#{string(cluster_id)},)
      @collector = { 'name' => 'fluentd', 'inputname' => 'fluent-plugin-blindspot', 'version' => version }
      @collector[node_ip.include?(':') ? 'ipaddr6' : 'ipaddr4'] = node_ip if node_ip
    end

    # Each has an "index", an "id" and the record as "json". What records share is turned into JSON only once.
    def documents(entries)
      received = sequence = Blindspot.now
      pipeline = { 'collector' => @collector.merge('received_at' => timestamp(received)) }
      common = { 'hostname' => @hostname, 'pipeline_metadata' => pipeline }
      known = {}.compare_by_identity # the entries of one file share their pod
      entries.each_with_object([]) do |entry, documents|
        origin, start = known[entry['pod'] || entry] ||= origin_of(entry, common)
        time = timestamp(entry['time'] || received)
        each_piece(entry, received) do |message, id|
          json = %(#{start},"@timestamp":"#{time}","message":#{string(message)},"level":"#{level(entry, message)}",)
          json << %("viaq_msg_id":"#{id}","openshift":{#{@cluster}"sequence":#{sequence += 1}}})
          documents << { 'index' => index(origin, time), 'id' => id, 'json' => json }
        end
      end
    end

    private

    def string(text)
      NEEDS_ESCAPING.match?(text) ? JSON.generate(text) : %("#{text}")
    end

    def origin_of(entry, common)
      fields = entry['pod'] ? container(entry['pod'], entry['container_id']) : node(entry)
      [fields, JSON.generate(common.merge(fields)).delete_suffix('}')]
    end

    def each_piece(entry, received)
      message = Blindspot.utf8(entry['message'])
      message.chop! while message.end_with?("\r", "\n")
      id = entry['id'] || Blindspot.message_id(received)
      return yield message, id if message.bytesize <= MAX_CHARACTERS

      (0...message.size).step(MAX_CHARACTERS) do |start|
        yield message[start, MAX_CHARACTERS], [id.unpack1('m0') + [start].pack('N')].pack('m0')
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
      level = entry['level'] || LEVELS.fetch(message[0, LEVEL_WITHIN][LEVEL]&.downcase, 'unknown')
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
      second = nanoseconds / NANOSECONDS
      known = @second # read once: each source calls from a thread of its own
      known = @second = [second, Time.at(second).utc.strftime('%Y-%m-%dT%H:%M:%S')] unless known&.first == second
      format('%s.%06d+00:00', known.last, nanoseconds % NANOSECONDS / 1000)
    end
  end
end
