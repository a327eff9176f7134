# frozen_string_literal: true

require 'blindspot_destination'

module Blindspot
  # The bulk API of Elasticsearch 5+ or OpenSearch. A buffered line is ACTION TAB RECORD, as in release 0.1.0.
  class ToElasticsearch < Destination
    kind 'elasticsearch'

    MAX_REQUEST_BYTES = 4 * 1024 * 1024
    LINE = /\A\{"create":\{"_index":"([^"\t]+)","_id":"[^"\t]+"\}\}\t\{[^\t]*\}\n\z/
    PATH = '/_bulk?filter_path=errors,items.*._index,items.*.status,items.*.error'
    ALIASES = { 'application' => 'app-write', 'infrastructure' => 'infra-write', 'audit' => 'audit-write' }.freeze
    DAILY = { 'infrastructure' => '.operations', 'audit' => '.audit' }.freeze
    TYPES = { 'elasticsearch5' => 'com.redhat.viaq.common', 'elasticsearch6' => '_doc' }.freeze
    # These come with status 400 too, but are the store's trouble and no fault of the record.
    PASSING = /index_closed_exception|no write index|maximum (?:normal )?shards open/
    ALL_STORED = /"errors": ?false/ # near the start of the answer, which saves parsing the rest

    def initialize(*)
      super
      @varies ||= @settings['layout'] == 'daily'
    end

    def start_line(pieces, address, record)
      pieces.push('{"create":{"_index":"', address, '","_id":"', record.id, %("}}\t))
    end

    def address_in(line)
      Blindspot.utf8(line[LINE, 1])
    end

    def partition(address)
      address
    end

    private

    # Without a template, the index that a Linux node of Logging 4 or 5 would choose.
    def address(way, record)
      return filled(way, record)['index'].gsub(NEEDS_ESCAPING, '_').sub(/\A\z/, '_') if @templates.any?

      type = way.stored['log_type']
      return ALIASES.fetch(type) unless @settings['layout'] == 'daily'

      day = Time.at(record.time / NANOSECONDS).utc.strftime('%Y.%m.%d')
      return "#{DAILY[type]}.#{day}" if DAILY.key?(type)

      name, uid = way.stored['kubernetes'].values_at('namespace_name', 'namespace_id')
      uid ? "project.#{name}.#{uid}.#{day}" : ".orphaned.#{day}"
    end

    def reach
      detect
      Verdict::STORED
    end

    # The bytes depend on the store's version, which may have to be asked for first.
    def body(lines)
      lines
    end

    def transmit(lines, _lines)
      product = @settings['product'] == 'auto' ? (@detected ||= detect) : @settings['product']
      response = post(lines, TYPES[product])
      return Verdict.of_status(response) unless (answered = response.code.start_with?('2'))

      ALL_STORED.match?(response.body[0, 80]) ? Verdict::STORED : verdicts(answer_of(response)['items'], lines.size)
    ensure
      @detected = nil unless answered # the store may come back as another version
    end

    def post(lines, type)
      body = type ? lines.map { |line| line.sub('"_id"', %("_type":"#{type}","_id")) }.join : lines.join
      body.tr!("\t", "\n")
      @server.request('POST', PATH, body, 'Content-Type' => 'application/x-ndjson')
    ensure
      body&.clear
    end

    def verdicts(items, count)
      return Verdict.new(:broken, "#{items&.size.to_i} answers came for #{count} records") unless items&.size == count

      items.map do |answer|
        item = answer.values.first
        next Verdict::STORED if [200, 201, 409].include?(item['status']) # 409: stored by an earlier try

        why = reason(item)
        Verdict.new(item['status'] == 400 && !PASSING.match?(why) ? :suspect : :later, why, named: true)
      end
    end

    def reason(item)
      error = item['error']
      "#{item['_index']}: #{item['status']} #{error.is_a?(Hash) ? error.values_at('type', 'reason').join(': ') : error}"
    end

    # A user who may only write gets 403 here. Such stores are recent ones, which want no type.
    def detect
      response = @server.request('GET', '/')
      return 'recent' if response.code == '403'
      raise "HTTP #{response.code} #{response.body}" unless response.code == '200'

      version = JSON.parse(response.body).fetch('version', {})
      version['distribution'] || "elasticsearch#{version['number'].to_i}"
    end
  end
end
