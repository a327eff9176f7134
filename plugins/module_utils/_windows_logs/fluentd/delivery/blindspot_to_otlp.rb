# frozen_string_literal: true

require 'blindspot_loki_destination'
require 'blindspot_trace_context'
require 'blindspot_viaq'

module Blindspot
  # OTLP over HTTP, in JSON, with the attributes that a Linux node sends.
  class ToOtlp < LokiDestination
    kind 'otlp'

    PATH = '/otlp/v1/logs'
    EMPTY = '{"resourceLogs":[]}'
    MAX_ATTRIBUTES = 110 # Loki refuses more than 128, with those of the record
    MAX_WITH_OWN = 120
    USUAL_END = /\A"container_iostream":"(\w+)","host":"[^"]*"\},"level":"(\w+)","viaq_msg_id":"[^"]*","message":(?=")/
    RESOURCE = {
      %w[openshift cluster_id] => %w[openshift.cluster.uid openshift.cluster_id],
      %w[log_source] => %w[openshift.log.source log_source],
      %w[log_type] => %w[openshift.log.type log_type],
      %w[hostname] => %w[k8s.node.name kubernetes.host],
      %w[kubernetes namespace_name] => %w[k8s.namespace.name kubernetes.namespace_name],
      %w[kubernetes pod_name] => %w[k8s.pod.name kubernetes.pod_name],
      %w[kubernetes container_name] => %w[k8s.container.name kubernetes.container_name],
      %w[kubernetes pod_id] => %w[k8s.pod.uid],
      %w[systemd t PID] => %w[process.pid],
      %w[systemd t SYSTEMD_UNIT] => %w[service.name],
      %w[systemd u SYSLOG_IDENTIFIER] => %w[process.executable.name]
    }.freeze
    LABELS = { %w[openshift labels] => 'openshift.label.', %w[kubernetes labels] => 'k8s.pod.label.' }.freeze

    private

    def address(way, record)
      named = RESOURCE.flat_map { |path, names| names.product([Fields.dig(way.sent, path)]) }
      labels = LABELS.flat_map { |path, start| Fields.dig(way.sent, path).to_a.map { |key, it| [start + key, it] } }
      JSON.generate([tenant(way, record), (named + labels).to_h.compact.first(MAX_ATTRIBUTES).to_h])
    end

    def own_path
      ''
    end

    def body(lines)
      resource = JSON.parse(address_in(lines.first)).last
      now = Blindspot.now
      middles = Hash.new { |known, own| known[own] = middle(*own, now, MAX_WITH_OWN - resource.size) }
      pieces = [%({"resourceLogs":[{"resource":#{JSON.generate(attributes: attributes(resource))},).b, '"scopeLogs":[{"logRecords":[']
      start = lines.first.index("\t") + 1
      lines.each do |line|
        *own, text = cut_out(line) || parse(line)
        pieces.push('{"timeUnixNano":"', line.byteslice(start...line.index("\t", start)), middles[own], text, '}',
                    TraceContext.fields(text), '}', ',')
      end
      pieces[-1] = ']}]}]}'
      pieces.join
    end

    # What stands between a record's time and its text.
    def middle(iostream, level, more, now, room)
      own = attributes('log.iostream' => iostream, 'level' => level, **flat(more || {}).first(room).to_h)
      fields = { observedTimeUnixNano: now.to_s, severityText: level, attributes: own }.compact
      %(",#{JSON.generate(fields)[1...-1]},"body":{"stringValue":).b
    end

    # A pod's usual record ends with all that is needed, which saves parsing it.
    def cut_out(line)
      match = (start = line.index('"container_iostream":"')) && USUAL_END.match(line.byteslice(start, 512))
      match && [match[1], match[2], nil, line.byteslice((start + match.end(0))...-2)]
    end

    def parse(line)
      record = Fields.parse(record_of(line))
      text = Fields.text(record['message'] || record['structured'])
      [record.dig('kubernetes', 'container_iostream'), record['level'],
       record.except(*Viaq::STANDARD, 'structured'), JSON.generate(text).b]
    end

    def flat(fields, start = '')
      fields.flat_map { |name, it| it.is_a?(Hash) ? flat(it, "#{start}#{name}.") : [[start + name, Fields.text(it)]] }
    end

    # A request that was taken in part must not be sent again, and the answer does not say which records are missing.
    def verdict(response)
      return super unless response.code.start_with?('2')

      part = answer_of(response).values_at('partialSuccess', 'partial_success').grep(Hash).first || {}
      count, reason = [%w[rejectedLogRecords rejected_log_records], %w[errorMessage error_message]].map do |names|
        part.values_at(*names).compact.first.to_s
      end
      Verdict.new(:stored, "the receiver has discarded them: #{reason}", discarded: [count.to_i, 0].max)
    end

    def attributes(values)
      values.compact.map { |key, value| { key: key, value: { stringValue: value } } }
    end
  end
end
