"""The reading of files, on a clock of the test's own. Each scenario is Ruby, with these words."""

import pytest

from support.ruby import ruby

WORDS = """
    Dir.chdir(given['folder'])
    $clock, $read, $locked, $full = 0, [], [], false
    def Blindspot.clock = $clock
    $opener = Class.new do
      def open(path)
        complete_deletions
        raise Errno::EACCES, path if $locked.include?(File.basename(path)) || $pending[path] == :denied
        File.open(path, 'rb')
      end
      def stat(path) = open(path).then { |io| io.stat.tap { io.close } }
    end.new
    $given, $pending = given, {}
    def start(keeps_open: false, outlets: [])
      $tail&.close
      positions = Positions.new('state/a.pos')
      watch = Watch.new(*$given.values_at('paths', 'excluded').map { |list| list.map { File.expand_path(_1) } })
      files, joiner = Files.new(positions, $opener, keeps_open), Joiner.new(PlainFormat.new('h'), 'state/a.json')
      $tail = Tail.new(watch:, positions:, files:, joiner:, encoding: $given['encoding']) do |entries|
        raise Full, 'full' if $full
        $read.concat(entries.map { utf8(_1['message']) }) && outlets
      end
    end
    def pass(seconds = 10) = (limit = $clock + seconds; ($clock += $tail.step; complete_deletions) while $clock < limit)
    def append(path, text) = FileUtils.mkdir_p(File.dirname(path)) && File.open(path, 'ab') { _1.write(text) }
    def open_paths = Dir.glob('/proc/self/fd/*').map { File.readlink(_1) rescue '' }
    def handles = open_paths.count { _1.include?('/logs/') }
    # As on Server 2019, the name stays until the last handle is closed. Windows denies opening it, and Wine does not.
    def delete_later(path, opening = :denied) = ($pending[File.expand_path(path)] = opening; complete_deletions)
    def complete_deletions = $pending.delete_if { |path, _| !open_paths.include?(path) && File.delete(path) }
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    def scenario(code, paths=("logs/*.log", "logs/*.log.*"), excluded=(), encoding="UTF-8", **more):
        own = {
            "folder": str(tmp_path_factory.mktemp("tail")),
            "paths": paths,
            "excluded": excluded,
            "encoding": encoding,
        }
        result = "{ read: $read, lost: HEALTH[:lost], unreadable: UNREADABLE.lasting, paused: PAUSES.lasting, it: it }"
        return ruby(f"{WORDS}\nit = begin\n{code}\nend\n{result}", {**own, **more})

    return scenario
