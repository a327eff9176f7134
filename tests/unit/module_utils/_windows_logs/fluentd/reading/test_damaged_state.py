"""What a power cut can leave of the files in which reading keeps its place."""

import pytest

DAMAGES = [
    r'File.binwrite(path, "\0" * File.size(path))',
    r'File.binwrite(path, "\0" * 40, 0)',
    "File.truncate(path, 0)",
    "File.truncate(path, File.size(path) / 2)",
    "File.binwrite(path, Random.new(1).bytes(300))",
    "File.write(path, '[1]')",
    """File.write(path, '{"a":null}')""",
    "File.delete(path); Dir.mkdir(path)",
]


def each_damage(code):
    damages = ", ".join(f"->(path) {{ {damage} }}" for damage in DAMAGES)
    return f"[{damages}].each_with_index.map do |damage, turn|{code}\nend"


@pytest.mark.parametrize("names", ["a.pos", "a.json", "a.journal", "a.pos a.json a.journal"])
def test_reading_goes_on_and_skips_nothing(run, names):
    code = each_damage(f"""
        FileUtils.rm_rf(%w[logs state]); output('a').got.clear
        append('logs/0.log', cri('one') + cri('t', 'P')); start; pass(1); stop
        lost = HEALTH[:lost]; %w[{names}].each {{ damage["state/#{{_1}}"] }}
        append('logs/0.log', cri('wo')); start; pass; start; pass; stop
        [output('a').got.dup, HEALTH[:lost] - lost]""")
    found = run(code, format="Cri")
    assert found["paused"] == []
    for got, lost in found["it"]:
        if " " in names:
            assert got[-2:] == ["one", "two"] or (got[-1], lost) == ("wo", 1)
        else:
            assert (got, lost) == (["one", "two"], 0)


def test_the_half_joined_entries_of_docker_and_of_stack_traces(run):
    code = each_damage("""
        append(path = "state/#{turn}.json", '{"a":{"message":"YQ=="}}'); damage[path]
        Joiner.new(DockerFormat.new('h'), path).step { _1.convert(1, 'log' => 'a', 'partial_message' => true) }
        Joiner.new(format = DockerFormat.new('h'), path).then { format.convert(1, 'log' => 'b').first['message'] }""")
    assert run(code)["it"] == ["ab"] * len(DAMAGES)


@pytest.mark.parametrize(("suffixes", "expected", "lost"), [("['']", "<7/>", False), ("['', '.copy']", None, True)])
def test_the_event_channels_go_on_from_the_copy_or_count_a_gap(run, suffixes, expected, lost):
    code = each_damage(f"""
        path = "state/#{{turn}}.json"
        Bookmarks.new(path).tap {{ _1.values['system'] = '<7/>' }}.save
        {suffixes}.each {{ damage[path + _1] }}
        own = Bookmarks.new(path).tap(&:save)
        [own.values['system'], JSON.parse(File.read(path))['system']]""")
    found = run(code)
    assert (found["it"], found["lost"]) == ([[expected] * 2] * len(DAMAGES), len(DAMAGES) * lost)
