# frozen_string_literal: true

require 'time'
require 'blindspot_viaq'

module Blindspot
  # Delivers what is buffered for an output that has since been changed or removed. Its records become entries again
  # and go through today's pipelines, so that today's filters apply. Those that no pipeline takes stay where they are.
  class Leftovers
    # In a buffer's folder: the outputs that got a copy of all that it holds.
    TWINS = 'twins.json'
    CHUNKS = 'buffer.[bq]*.log'
    SLICE = 500
    LEVELS = { 'unknown' => 'default', 'crit' => 'critical', 'err' => 'error', 'warning' => 'warn' }.freeze
    DESCRIBED = %w[labels annotations namespace_labels namespace_id container_image container_image_id container_id
                   pod_ip pod_owner].freeze

    # `buffers` has each output's folder, by its name.
    def initialize(router, state_folder, buffers)
      @router = router
      @buffers = buffers
      folders = Dir.glob('{buffer,outputs/*}', base: state_folder).map { |name| "#{state_folder}/#{name}" }
      @left = (folders - buffers.values).flat_map { |folder| chunks(folder) }
      buffers.each { |name, folder| note_twins(name, folder) }
      @stranded = 0
    end

    # Moves one chunk, once its new outputs have shown that they work: a configuration that fails is taken back.
    def step
      chunk = @left.find { |path| audience(File.dirname(path)).all? { |name| ready?(@router.outlets[name]) } }
      return false unless chunk

      move(chunk)
      @left.delete(chunk)
    end

    private

    def chunks(folder)
      Dir.glob(CHUNKS, base: folder).map { |name| "#{folder}/#{name}" }.sort_by { |path| File.mtime(path) }
    end

    def twins(folder)
      JSON.parse(File.binread("#{folder}/#{TWINS}"))
    rescue Errno::ENOENT, JSON::ParserError
      []
    end

    def note_twins(name, folder)
      now = @router.pipelines.map(&:outputs).select { |outputs| outputs.include?(name) }.reduce(:&) - [name]
      now &= twins(folder) if chunks(folder).any?
      Blindspot.replace_file("#{folder}/#{TWINS}", JSON.generate(now)) unless now == twins(folder)
    end

    # A folder is called NAME.SHAPE. An output that has only changed its shape gets its own records back.
    def audience(folder)
      name = File.basename(folder)[/\A(.+)\./, 1]
      @buffers.key?(name) ? [name] : @buffers.keys
    end

    def ready?(outlet)
      outlet.destination.proven? && !outlet.crowded?
    end

    def move(chunk)
      folder = File.dirname(chunk)
      kept = File.binread(chunk).lines.each_slice(SLICE).flat_map do |lines|
        taken = @router.hand_down(lines.map { |line| entry(line) }, audience(folder), audience(folder) - twins(folder))
        lines.reject.with_index { |_line, index| taken[index] }
      end
      return FileUtils.rm_f([chunk, "#{chunk}.meta"]) if kept.empty?

      Blindspot.replace_file(chunk, kept.join)
      HEALTH.report(stranded_bytes: @stranded += kept.sum(&:bytesize))
    end

    # Nil where a filter has pruned what the pipelines go by.
    def entry(line)
      record = JSON.parse(line[(line.rindex("\t") + 1)..])
      time = (record['@timestamp'] || record['timestamp'])&.then { |text| (Time.iso8601(text).to_r * NANOSECONDS).to_i }
      { 'message' => (record['message'] || JSON.generate(record.fetch('structured'))).b, 'time' => time,
        'id' => record['viaq_msg_id'], 'level' => LEVELS.fetch(record['level'], record['level']),
        **(record['log_source'] == 'container' ? container(record.fetch('kubernetes')) : node(record)) }
    rescue StandardError
      nil
    end

    def container(fields)
      pod = %w[namespace name container].zip(fields.fetch_values('namespace_name', 'pod_name', 'container_name')).to_h
      described = fields.slice(*DESCRIBED) if fields.key?('labels')
      described&.slice('labels', 'namespace_labels')&.each_value do |labels|
        labels.default_proc = proc { |stored, key| stored.fetch(Viaq.stored_key(key), nil) }
      end
      { 'pod' => pod.merge('uid' => fields['pod_id']), 'stream' => fields['container_iostream'],
        'described' => described }
    end

    def node(record)
      trusted, given = %w[t u].map { |part| record.dig('systemd', part) || {} }
      { 'path' => record['file'], 'pid' => trusted['PID'], 'unit' => trusted['SYSTEMD_UNIT'],
        'identifier' => given['SYSLOG_IDENTIFIER'], 'channel' => given['SYSLOG_FACILITY'],
        'event_id' => given['MESSAGE_ID'] }
    end
  end
end
