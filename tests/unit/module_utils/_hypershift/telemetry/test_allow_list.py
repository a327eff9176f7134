import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError, MissingLibraryError
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.telemetry import allow_list
from ansible_collections.blindspot.openshift.plugins.module_utils._prometheus import promql
from support import reference


def test_a_list_as_people_write_it():
    text = "\ufeffmatches:\r\n# why\r\n- ' a '\r\n-\r\n- '{b=\"c, d\"}'\r\n- a\r\n"
    assert allow_list.read(text) == ["a", '{b="c, d"}']


@pytest.mark.parametrize(("revision", "count"), [("de21d1e8", 97), ("release-4.14", 167), ("main", 211)])
def test_real_lists(revision, count):
    text = reference(f"hypershift/telemetry/telemetry-config-{revision}.yaml").read_text()
    assert len(allow_list.read(text)) == count


@pytest.mark.parametrize(
    ("literal", "value"),
    [(r'"\n\\\"\u00e9\xc3\xa9\101"', '\n\\"ééA'), (r"'\'#'", "'#"), (r"`\d`", r"\d"), ('""', "")],
)
def test_strings_are_read_as_go_reads_them(literal, value):
    (selector,) = allow_list.parse(f"a{{b={literal}}} # it's a comment").values()
    assert selector.on("b")[0].value == value


@pytest.mark.parametrize(
    "selector",
    ["a{", "sum(a)", "a[5m]", "a offset 1m", '{a=""}', '{a=~".*"}', 'a{b=~"("}', r'a{b=~"\."}', 'a{b="1" or b="2"}'],
)
def test_a_wrong_selector_is_named(selector):
    with pytest.raises(InputError) as caught:
        allow_list.parse(["fine", selector])
    assert f"selector 2, {selector}," in str(caught.value)


@pytest.mark.parametrize("selector", ['{a!=""}', '{a!~".*"}', '{a=~".+"}'])
def test_a_selector_needs_no_name(selector):
    assert list(allow_list.parse([selector])) == [selector]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("other: []", "no key `matches`"),
        ("matches: {a: b}", "must be a list"),
        ('matches:\n- {__name__="a"}', "Put it in quotes"),
        ("matches:\n- a\n b: [", "line 3"),
        ("matches: [" + "a," * 5001 + "]", "more than 5000"),
        ("matches: ['" + "(" * 65 + "']", "more than 64 deep"),
        ("matches: ['" + "a+" * 300 + "a']", "more than 256 operators"),
        ("matches: [" + "a" * 17000 + "]", "longer than 16384"),
    ],
    ids=lambda value: value[:20],
)
def test_a_wrong_list_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        allow_list.read(text)


def test_a_missing_parser_is_named(monkeypatch):
    monkeypatch.setattr(promql, "_IMPORT_ERROR", ImportError("gone"))
    with pytest.raises(MissingLibraryError, match="pip install promql-parser"):
        allow_list.parse(["a"])
