from ansible_collections.blindspot.openshift.plugins.module_utils._windows.command_line import (
    msi_properties,
    parse,
    with_flags,
)

COMMAND = r'"C:\Program Files\x.exe" --config.file="C:\a b\c.yaml"  --port=":1" --old x'


def test_other_flags_stay_as_written():
    changed = with_flags(COMMAND, {"--port": ":2", "--old": None, "--new": r"C:\d e"})
    assert changed == r'"C:\Program Files\x.exe" --config.file="C:\a b\c.yaml" --port :2 --new "C:\d e"'


def test_a_command_that_agrees_is_untouched():
    assert with_flags(COMMAND, {"--port": ":1", "--absent": None}) == COMMAND


def test_a_quote_cannot_end_an_msi_property():
    assert msi_properties({"A": 'x" B="y', "EMPTY": ""}) == 'A="x"" B=""y"'


def test_flags_are_the_same_however_they_are_quoted():
    program, flags = parse(r'"C:\a b\x.exe" --config.file="C:\a b\c.yaml" --quiet')
    assert (program, [flag.text for flag in flags]) == (
        r'"C:\a b\x.exe"',
        [r'--config.file="C:\a b\c.yaml"', "--quiet"],
    )
    assert [flag[:2] for flag in flags] == [flag[:2] for flag in parse(r'x --config.file "C:\a b\c.yaml" --quiet')[1]]
