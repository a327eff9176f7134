# frozen_string_literal: true

require 'blindspot_destination'

module Blindspot
  # The bulk API of Elasticsearch 5+ or OpenSearch. A buffered line is ACTION TAB RECORD, as in release 0.1.0.
  class ToElasticsearch < Destination
    kind 'elasticsearch'

    MAX_REQUEST_BYTES = 4 * 1024 * 1024
    LINE = /\A\{"create":\{"_index":"[^"\t]+","_id":"[^"\t]+"\}\}\t(?=\{)/
    PATH = '/_bulk?filter_path=errors,items.*._index,items.*.status,items.*.error'
    TYPES = { 'elasticsearch5' => 'com.redhat.viaq.common', 'elasticsearch6' => '_doc' }.freeze
    # These come with status 400 too, but are the store's trouble and no fault of the record.
    PASSING = /index_closed_exception|no write index|maximum (?:normal )?shards open/
    ALL_STORED = /"errors": ?false/ # near the start of the answer, which saves parsing the rest

    def initialize(*)
      super
      @varies ||= @settings['layout'] == 'daily'
    end

    def line(way, record, json)
      %({"create":{"_index":"#{address_of(way, record)}","_id":"#{record.id}"}}\t#{json}\n)
    end

    private

    # Without a template, the index that a Linux node of Logging 4 or 5 would choose.
    def address(way, record)
      return filled(way, record)['index'].gsub(NEEDS_ESCAPING, '_').sub(/\A\z/, '_') if @templates.any?

      infrastructure = way.stored['log_type'] == 'infrastructure'
      return infrastructure ? 'infra-write' : 'app-write' unless @settings['layout'] == 'daily'

      day = Time.at(record.time / NANOSECONDS).utc.strftime('%Y.%m.%d')
      return ".operations.#{day}" if infrastructure

      name, uid = way.stored['kubernetes'].values_at('namespace_name', 'namespace_id')
      uid ? "project.#{name}.#{uid}.#{day}" : ".orphaned.#{day}"
    end

    def whole?(line)
      LINE.match?(line) && line.end_with?("}\n") && line.count("\t") == 1
    end

    def reach
      detect
    end

    def send_lines(lines)
      type = TYPES[@settings['product'] == 'auto' ? (@detected ||= detect) : @settings['product']]
      body = type ? lines.map { |line| line.sub('"_id"', %("_type":"#{type}","_id")) }.join : lines.join
      body.tr!("\t", "\n")
      response = @server.request('POST', PATH, body, 'Content-Type' => 'application/x-ndjson')
      # A record at fault is named in an answer of 200.
      raise Failure, "HTTP #{response.code} #{response.body}" if response.code == '400'

      check(response)
      settle(lines, JSON.parse(response.body).fetch('items')) unless ALL_STORED.match?(response.body[0, 80])
    rescue StandardError
      @detected = nil # the store may come back as another version
      raise
    ensure
      body&.clear
    end

    def settle(lines, items)
      raise Failure, "#{items.size} answers came for #{lines.size} records" unless items.size == lines.size

      answers = lines.zip(items.map { |item| item.values.first })
      failed = answers.reject { |_, item| [200, 201, 409].include?(item['status']) } # 409: stored by an earlier try
      delivered(lines.size - failed.size)
      failed.select! { |line, it| it['status'] != 400 || PASSING.match?(reason(it)) || reject(line, reason(it)) }
      lines.replace(failed.map(&:first))
      raise Failure, reason(failed.first.last) unless failed.empty?
    end

    def reason(item)
      error = item['error']
      "#{item['_index']}: #{item['status']} #{error.is_a?(Hash) ? error.values_at('type', 'reason').join(': ') : error}"
    end

    # A user who may only write gets 403 here. Such stores are recent ones, which want no type.
    def detect
      response = @server.request('GET', '/')
      return 'recent' if response.code == '403'
      raise Failure, "HTTP #{response.code} #{response.body}" unless response.code == '200'

      version = JSON.parse(response.body).fetch('version', {})
      version['distribution'] || "elasticsearch#{version['number'].to_i}"
    end
  end
end
