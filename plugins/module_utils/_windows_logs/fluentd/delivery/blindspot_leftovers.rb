# frozen_string_literal: true

require 'blindspot_buffer'
require 'blindspot_handover'
require 'blindspot_salvage'
require 'blindspot_to_elasticsearch'

module Blindspot
  # Delivers what was buffered under other filters, or for an output that has since been changed or removed. Its records
  # go through today's pipelines. Those that no pipeline takes stay where they are.
  class Leftovers
    # In a buffer's folder: the outputs that got a copy of all that it holds.
    TWINS = 'twins.json'
    RETRY_SECONDS = 5

    # `unfiltered` has the paths of such chunks in the outputs' own folders.
    def initialize(router, state_folder, unfiltered)
      @router = router
      @owners = router.outlets.to_h { |outlet| [outlet.folder, outlet.name] }
      folders = Dir.glob('{buffer,outputs/*}', base: state_folder).map { |name| "#{state_folder}/#{name}" }
      paths = unfiltered + (folders - @owners.keys).flat_map { |folder| chunks(folder) }
      @left = paths.sort_by { |path| [File.mtime(path), path] }.to_h { |path| [path, File.size(path)] }
      @not_before = Hash.new(0)
      @stranded = 0
      @owners.each { |folder, name| note_twins(name, folder) }
      report
    end

    # Moves chunks for about so long. Another output's go once their new outputs have shown that they work, because a
    # configuration that fails is taken back.
    def step(seconds)
      deadline = Blindspot.clock + seconds
      @left.dup.each_key do |chunk|
        break if Blindspot.clock > deadline
        next unless @not_before[chunk] <= Blindspot.clock && ready?(File.dirname(chunk))

        @not_before[chunk] = Blindspot.clock + RETRY_SECONDS
        move(chunk)
        report
      end
    end

    private

    def report
      HEALTH.report(leftover_bytes: @left.each_value.sum, stranded_bytes: @stranded)
    end

    def chunks(folder)
      Dir.glob(Buffer::CHUNKS, base: folder).map { |name| "#{folder}/#{name}" }
    end

    def twins(folder)
      Array(JSON.parse(File.binread("#{folder}/#{TWINS}")))
    rescue SystemCallError, JSON::ParserError, EncodingError
      []
    end

    def note_twins(name, folder)
      now = @router.pipelines.map(&:outputs).select { |outputs| outputs.include?(name) }.reduce(:&) - [name]
      now &= twins(folder) if chunks(folder).any?
      Blindspot.replace_file("#{folder}/#{TWINS}", JSON.generate(now)) unless now == twins(folder)
    rescue SystemCallError
      FileUtils.rm_f("#{folder}/#{TWINS}") # without it, records are at worst doubled
    end

    # A folder is called NAME.SHAPE. An output that has only changed its shape gets its own records back.
    def audience(folder)
      name = @owners[folder] || File.basename(folder)[/\A(.+)\./, 1]
      @router.feeds.key?(name) ? [name] : @router.feeds.keys
    end

    def ready?(folder)
      return true if @owners.key?(folder)

      @router.feeds.values_at(*audience(folder)).map(&:outlet).all? do |outlet|
        outlet.proven? && !outlet.crowded? && outlet.room?('')
      end
    end

    def move(chunk)
      folder = File.dirname(chunk)
      names = audience(folder)
      own = @owners.key?(folder)
      served = own ? [] : twins(folder)
      handover = Handover.new(@router)
      fates = salvage(chunk, handover, names.first, own).group_by do |line|
        stored = StoredRecord.parse(line[(line.rindex("\t") + 1)..])
        stored ? handover.add(stored, names, served:, line: (line if own)) : :stays
      end
      handover.commit
      keep(chunk, *fates.values_at(:waits, :stays).map(&:to_a))
    end

    def salvage(chunk, handover, name, own)
      shapes = own ? [@router.feeds[name].outlet.destination.class] : [Destination, ToElasticsearch]
      text = File.exist?(chunk) ? File.binread(chunk) : ''
      found = Salvage.new(text) { |line| shapes.any? { |shape| shape::LINE.match?(line) } }
      handover.batch(name).set_aside.concat(found.scraps.product([Salvage::REASON]))
      handover.batch(name).lose(found.gaps, "#{chunk} was damaged")
      found.lines
    end

    # Each line leaves the file once it is handed over, so that the wait for one pod's labels doubles no other's lines.
    def keep(chunk, waiting, staying)
      bytes = (waiting + staying).sum(&:bytesize)
      before = @left.delete(chunk) # if the file cannot be changed, it is left for the next start
      return FileUtils.rm_f([chunk, "#{chunk}.meta"]) if bytes.zero?

      Buffer.replace(chunk, waiting + staying) unless bytes == before
      waiting.empty? ? @stranded += bytes : @left[chunk] = bytes
    end
  end
end
