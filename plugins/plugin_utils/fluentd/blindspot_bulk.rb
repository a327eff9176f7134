# frozen_string_literal: true

require_relative 'blindspot_support'

module Blindspot
  # Sends buffered lines, each `INDEX TAB ID TAB JSON`, to the bulk API of Elasticsearch 5+ or OpenSearch.
  class Bulk
    class Failure < StandardError; end

    LINE = %r{\A([a-z0-9.-]+)\t([A-Za-z0-9+/=]+)\t(?=\{)}
    TYPES = { 'elasticsearch5' => 'com.redhat.viaq.common', 'elasticsearch6' => '_doc' }.freeze
    # These come with status 400 too, but are the store's trouble and no fault of the record.
    PASSING = /index_closed_exception|no write index|maximum (?:normal )?shards open/
    MAX_REJECTED_BYTES = 10 * 1024 * 1024

    def self.line(record)
      index = record.delete('viaq_index_name')
      "#{index}\t#{record['viaq_msg_id']}\t#{JSON.generate(record)}\n"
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
      lines.select! { |line| (LINE.match?(line) && line.end_with?("}\n")) || reject(line, 'damaged in the buffer') }
      send_lines(lines) unless lines.empty?
      HEALTH.report(failing: false)
    rescue StandardError => e
      @detected = nil # the store may come back as another version
      reason = Blindspot.utf8("#{@server}: #{e.message[0, 500]}")
      HEALTH.report(count: { retries: 1 }, failing: true, last_error: reason, last_error_at: Time.now)
      raise Failure, reason # fluentd throws the chunk away on some classes of error, but never on this one
    end

    private

    def send_lines(lines)
      type = TYPES[@product == 'auto' ? (@detected ||= detect) : @product]
      action = %({"create":{"_index":"\\1",#{%("_type":"#{type}",) if type}"_id":"\\2"}}\n).b
      response = @server.post('/_bulk', lines.map { |line| line.sub(LINE, action) }.join, 'application/x-ndjson')
      return send_halves(lines) if response.code == '413'
      raise Failure, "HTTP #{response.code} #{response.body}" unless response.code == '200'
      return settle(lines, JSON.parse(response.body).fetch('items')) unless response.body[0, 80].match?(/"errors":false/)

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

      # 409: an earlier attempt stored it.
      failed = lines.zip(items.map { |item| item.values.first }).reject { |_, it| [200, 201, 409].include?(it['status']) }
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
