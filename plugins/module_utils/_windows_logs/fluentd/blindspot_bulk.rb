# frozen_string_literal: true

require_relative 'blindspot_support'

module Blindspot
  # Sends buffered lines, each `ACTION TAB RECORD`, to the bulk API of Elasticsearch 5+ or OpenSearch.
  class Bulk
    class Failure < StandardError; end

    LINE = /\A\{"create":\{"_index":"[^"\t]+","_id":"[^"\t]+"\}\}\t(?=\{)/
    PATH = '/_bulk?filter_path=errors,items.*._index,items.*.status,items.*.error'
    TYPES = { 'elasticsearch5' => 'com.redhat.viaq.common', 'elasticsearch6' => '_doc' }.freeze
    # These come with status 400 too, but are the store's trouble and no fault of the record.
    PASSING = /index_closed_exception|no write index|maximum (?:normal )?shards open/
    ALL_STORED = /"errors": ?false/ # near the start of the answer, which saves parsing the rest
    MAX_REJECTED_BYTES = 10 * 1024 * 1024

    def self.line(document)
      %({"create":{"_index":"#{document['index']}","_id":"#{document['id']}"}}\t#{document['json']}\n)
    end

    def initialize(server, product, rejected_file, log)
      @server = server
      @product = product
      @rejected_file = rejected_file
      @log = log
      @lock = Mutex.new
    end

    # Takes out of `lines` each one that is settled, stored or rejected, and raises if any is left.
    def deliver(lines)
      lines.select! { |line| whole?(line) || reject(line, 'damaged in the buffer') }
      send_lines(lines) unless lines.empty?
      HEALTH.report(failing: false)
    rescue StandardError => e
      @detected = nil # the store may come back as another version
      reason = Blindspot.utf8("#{@server}: #{e.message[0, 500]}")
      HEALTH.report(count: { retries: 1 }, failing: true, last_error: reason, last_error_at: Time.now)
      raise Failure, reason # fluentd throws the chunk away on some classes of error, but never on this one
    end

    private

    # A power failure can cut a line short, and then the next one is written onto it.
    def whole?(line)
      LINE.match?(line) && line.end_with?("}\n") && line.count("\t") == 1
    end

    def send_lines(lines)
      type = TYPES[@product == 'auto' ? (@detected ||= detect) : @product]
      body = type ? lines.map { |line| line.sub('"_id"', %("_type":"#{type}","_id")) }.join : lines.join
      response = @server.post(PATH, body.tr("\t", "\n"), 'application/x-ndjson')
      return send_halves(lines) if response.code == '413'
      raise Failure, "HTTP #{response.code} #{response.body}" unless response.code == '200'
      return settle(lines, JSON.parse(response.body).fetch('items')) unless ALL_STORED.match?(response.body[0, 80])

      delivered(lines.size)
      lines.clear
    end

    def send_halves(lines)
      return lines.select! { |line| reject(line, 'HTTP 413: too large for the store') } if lines.size == 1

      halves = lines.each_slice((lines.size + 1) / 2).to_a
      halves.each { |half| send_lines(half) }
    ensure
      lines.replace(halves.flatten) if halves
    end

    def settle(lines, items)
      raise Failure, "#{items.size} answers came for #{lines.size} records" unless items.size == lines.size

      answers = lines.zip(items.map { |item| item.values.first })
      failed = answers.reject { |_, it| [200, 201, 409].include?(it['status']) } # 409: stored by an earlier try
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
      response = @server.get('/')
      return 'recent' if response.code == '403'
      raise Failure, "HTTP #{response.code} #{response.body}" unless response.code == '200'

      version = JSON.parse(response.body).fetch('version', {})
      version['distribution'] || "elasticsearch#{version['number'].to_i}"
    end

    def delivered(count)
      HEALTH.report(count: { delivered: count }, last_delivery: Time.now) if count.positive?
    end

    # Returns false, for "do not keep it in the buffer".
    def reject(line, reason)
      kept = JSON.generate(at: Time.now.utc.strftime('%FT%TZ'), reason: reason,
                           record: Blindspot.utf8(line.sub(LINE, '').chomp))
      @lock.synchronize do
        FileUtils.mkdir_p(File.dirname(@rejected_file))
        File.rename(@rejected_file, "#{@rejected_file}.1") if File.size?(@rejected_file).to_i >= MAX_REJECTED_BYTES
        File.open(@rejected_file, 'ab') { |file| file.write(kept, "\n") }
      end
      HEALTH.report(count: { rejected: 1 }, last_rejection: reason[0, 500])
      @log.warn("The store rejects records. They are kept, with the reasons, in #{@rejected_file}")
      false
    end
  end
end
