# frozen_string_literal: true

# The words of a scenario, which reads files on a clock of its own.
module Scenario
  include Blindspot

  # What it has `got`, and for which messages it has no room.
  Outlet = Struct.new(:name, :got, :refuses, :lost, :crowded?, :working?, :figures) do
    def lose(count, _reason) = self.lost += count
    def report(**figures) = self.figures = figures
    def room?(entry) = refuses.nil? || !refuses.match?(entry.values_at('path', 'container_id', 'channel').join)
  end

  Target = Struct.new(:outlets, :offered) do
    def named(name) = outlets.find { _1.name == name }
    def room?(name, entry) = named(name).room?(entry)
    def wants?(name, _entry) = name != 'elsewhere'

    def offer(entries, names)
      self.offered += entries.size
      taking, full = names.select { wants?(_1, nil) }.map { named(_1) }.partition { _1.room?(entries.first) }
      taking.each { |outlet| outlet.got.concat(entries.map { Blindspot.utf8(_1['message']) }) }
      Struct.new(:stored, :refused).new(taking, full.to_h { [_1.name, Blindspot::Full.new('full')] })
    end
  end

  def prepare(given)
    @given = given
    @locked = []
    @pending = {}
    @outlets = Hash.new { |all, name| all[name] = Outlet.new(name, [], nil, 0, false, true) }
    now = @now = [0]
    Blindspot.define_singleton_method(:clock) { now.first }
    Dir.chdir(given['folder'])
  end

  def result(own)
    { it: own, read: output('a').got, lost: HEALTH[:lost], unreadable: UNREADABLE.lasting, paused: PAUSES.lasting }
  end

  def output(name) = @outlets[name]
  def target(names = %w[a]) = @target = Target.new(names.map { output(_1) }, 0)
  def offered = @target.offered
  def full(name = 'a', source = //) = output(name).refuses = source
  def mend(name = 'a') = output(name).refuses = nil
  def lock(*names) = @locked = names
  def sleep(seconds) = @now[0] += seconds

  def start(keeps_open: false, outputs: %w[a])
    stop
    format = Blindspot.const_get("#{@given['format']}Format")
    disk = Disk.new(self)
    patterns = @given.values_at('paths', 'excluded').map { |list| list.map { File.expand_path(_1) } }
    positions = Positions.new('state/a.pos', 'state/a.json', outputs) { format.new('h') }
    @tail = Tail.new(watch: Watch.new(disk, *patterns, gzip: format == CriFormat), positions:, disk:, keeps_open:,
                     encoding: @given['encoding'], target: target(outputs))
  end

  def stop
    @tail&.close
    @tail = nil
  end

  def kill
    ObjectSpace.each_object(File).reject(&:closed?).each(&:close)
    [UNREADABLE, PAUSES].each { _1.send(:initialize) }
    Lag::BYTES.clear
    @tail = nil
  end

  def pass(seconds = 10)
    limit = Blindspot.clock + seconds
    step while Blindspot.clock < limit
  end

  def step
    sleep(@tail.step)
    complete_deletions
  end

  def append(path, text) = FileUtils.mkdir_p(File.dirname(path)) && File.open(path, 'ab') { _1.write(text) }
  def cri(texts, tag = 'F') = Array(texts).map { "2026-02-02T14:14:03.5Z stdout #{tag} #{_1}\n" }.join
  def open_paths = Dir.glob('/proc/self/fd/*').select { File.symlink?(_1) }.map { File.readlink(_1) }
  def handles = open_paths.count { _1.include?('/logs/') }

  # As the kubelet does: it keeps a number of rotated files, and compresses all but the newest.
  def rotate(path, keep: 4)
    rotated = Dir.glob("#{path}.*")
    rotated.shift(rotated.size - keep + 1).each { File.delete(_1) } if rotated.size >= keep
    rotated.grep_v(/\.gz\z/).each { compress(_1) }
    File.rename(path, format('%s.20260202-%06d', path, @rotations = @rotations.to_i + 1))
    append(path, '')
  end

  def compress(path)
    File.binwrite("#{path}.gz", Zlib.gzip(File.binread(path)))
    File.delete(path)
  end

  # As on Server 2019, the name stays until the last handle is closed. Windows denies opening it, and Wine does not.
  def delete_later(path, opening = :denied)
    @pending[File.expand_path(path)] = opening
    complete_deletions
  end

  def complete_deletions = @pending.delete_if { |path, _| !open_paths.include?(path) && File.delete(path) }

  def open(path)
    complete_deletions
    raise Errno::EACCES, path if @locked.include?(File.basename(path)) || @pending[path] == :denied

    File.open(path, 'rb')
  end
end
