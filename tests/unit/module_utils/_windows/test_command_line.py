from ansible_collections.blindspot.openshift.plugins.module_utils._windows.command_line import (
    flags_of,
    msi_properties,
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
    one = flags_of(r'"C:\a b\x.exe" --config.file="C:\a b\c.yaml" --quiet')
    assert list(one.values()) == [r'--config.file="C:\a b\c.yaml"', "--quiet"]
    assert one.keys() == flags_of(r'x.exe --quiet --config.file "C:\a b\c.yaml"').keys()
