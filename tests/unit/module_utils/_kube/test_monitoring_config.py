import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._kube import monitoring_config as config

OURS = {"name": "ours", "url": "https://a.example/#x", "writeRelabelConfigs": [{"regex": "y"}, {"regex": "a\\.b\n"}]}
NEWER = {"name": "ours", "url": "https://b.example"}
THEIRS = {"url": "https://user:hunter2@c.example"}
TEXTS = [
    None,
    "",
    "\n",
    "# only a comment",
    "---\n",
    "---\n...\n",
    "---\n---\n",
    "a: 1\n---\n",
    "---\nprometheus:\n  a: 1\n--- # no more\n",
    "enableUserWorkload: n\n---",
    "null\n",
    "{}",
    "\ufeffa: 1\r\n",
    "a:\t1\t# tabs\n",
    '{\n\t"a": 1\n}\n',
    "a: |\n  no final line break",
    "a: |+\n  kept\n\n",
    "a: &x [1]\nb: *x\n# last\n",
    "a: 2024-13-45\nb:\n",
    "  a: 1\n  b: 2",
    "enableUserWorkload: false # not yet\n",
    "enableUserWorkload:   'false'",
    "enableUserWorkload:\na: 1\n",
    "enableUserWorkload:\n  false\n",
    "prometheus:",
    "prometheus:   # empty\nz: 1\n",
    "prometheus: ~ # empty\n",
    "prometheus:\n  null\n",
    "prometheus: {}\n",
    "{prometheus: , enableUserWorkload: no, }",
    "prometheus:\n    retention: 1d\n\n# next\nz: 1\n",
    "prometheus:\n  remoteWrite:\n",
    "prometheus:\n  remoteWrite: [ ] # none\n",
    "prometheus:\n  remoteWrite: [\n    {url: a}, # first\n  ]\n",
    "prometheus:\n  remoteWrite:\n  # theirs\n  - url: 'https://user:hunter2@c.example' # why\n  retention: 1d\n",
    "prometheus:\n  remoteWrite:\n    -\n      url: >\n        folded",
]


def is_subsequence(part, whole):
    rest = iter(whole)
    return all(char in rest for char in part)


def check_round_trips(text):
    enabled = config.enable_user_workload(text)
    assert config.user_workload_enabled(enabled.text)
    assert config.enable_user_workload(enabled.text, enabled.undo) == enabled
    assert config.restore_user_workload(enabled.text, json.loads(json.dumps(enabled.undo))) == text

    added = config.set_remote_write(text, OURS)
    assert [entry for entry in config.remote_writes(added.text) if entry != OURS] == config.remote_writes(text)
    assert OURS in config.remote_writes(added.text)
    assert is_subsequence((text or "").replace("null", "").replace(" ~", "").replace(" ", ""), added.text)
    assert config.set_remote_write(added.text, OURS, added.undo) == added
    assert "hunter2" not in json.dumps(added.undo)
    replaced = config.set_remote_write(added.text, NEWER, added.undo)
    assert NEWER in config.remote_writes(replaced.text)
    assert config.remove_remote_write(replaced.text, "ours", json.loads(json.dumps(replaced.undo))) == text
    if "\r\n" in (text or ""):
        assert "\n" not in (added.text + enabled.text).replace("\r\n", "")


@pytest.mark.parametrize("text", TEXTS)
def test_undoing_gives_back_every_byte(text):
    check_round_trips(text)
    check_round_trips(text and text.replace("\r", "").replace("\n", "\r\n"))


values = st.recursive(
    st.none() | st.booleans() | st.text("ab #:-\n'é", max_size=6),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from("abc"), inner, max_size=2),
    max_leaves=4,
)
writes = st.none() | st.lists(st.fixed_dictionaries({"url": values}), max_size=2)
prometheus = st.none() | st.fixed_dictionaries({}, optional={"a": values, "remoteWrite": writes, "z": values})
top_level = {"a": values, "enableUserWorkload": st.none() | st.booleans(), "prometheus": prometheus, "z": values}


@st.composite
def documents(draw):
    data, indent = draw(st.fixed_dictionaries({}, optional=top_level)), draw(st.sampled_from([2, 4]))
    style = draw(st.sampled_from(["json", True, False, False, None]))
    if style == "json":
        text = json.dumps(data, indent=indent) + "\n"
    else:
        text = yaml.safe_dump(data, default_flow_style=style, indent=indent, explicit_start=draw(st.booleans()))
    text = draw(st.sampled_from(["", "\ufeff", "# head\n"])) + text[:-1] + draw(st.sampled_from(["", "\n", " # end\n"]))
    return text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@settings(max_examples=40)
@given(documents())
def test_generated_texts_round_trip(text):
    check_round_trips(text)


def test_block_style_and_json_stay_what_they_are():
    assert config.set_remote_write("prometheus:\n  a: 1 # one\n", NEWER).text == (
        "prometheus:\n  a: 1 # one\n  remoteWrite:\n  - name: ours\n    url: https://b.example\n"
    )
    assert json.loads(config.set_remote_write('{"a": 1}', OURS).text) == {"a": 1, "prometheus": {"remoteWrite": [OURS]}}
    assert 'regex: "y"' in config.set_remote_write("", OURS).text  # or Go reads it as true


def test_later_edits_by_others_stay():
    added = config.set_remote_write(None, NEWER)
    edited = "# new\n" + added.text + "  - url: theirs # why\n  retention: 1d\n"
    assert config.remove_remote_write(edited, "ours", added.undo) == (
        "# new\nprometheus:\n  remoteWrite:\n  - url: theirs # why\n  retention: 1d\n"
    )
    assert config.remove_remote_write(added.text + "  a: 1\n", "ours", added.undo) == "prometheus:\n  a: 1\n"

    enabled = config.enable_user_workload("a: 1\n")
    edited = enabled.text.replace("true", "true # noted") + "b: 2\n"
    assert config.restore_user_workload(edited, enabled.undo) == "a: 1\n# noted\nb: 2\n"
    assert config.restore_user_workload("enableUserWorkload: false\n", enabled.undo) == "enableUserWorkload: false\n"


@settings(max_examples=25)
@given(documents(), st.booleans(), st.booleans())
def test_undoing_after_another_tool_rewrote_the_text(text, flow, first):
    added = config.set_remote_write(text, OURS)
    data = yaml.safe_load(added.text)
    entries = data["prometheus"]["remoteWrite"]
    entries.insert(0 if first else len(entries), THEIRS)
    result = config.remove_remote_write(yaml.safe_dump(data, default_flow_style=flow), "ours", added.undo)
    entries.remove(OURS)
    assert yaml.safe_load(result) == data


@pytest.mark.parametrize("word", ["true", "y", "Y", "yes", "On"])
def test_what_was_already_on_stays_on(word):
    text = f"enableUserWorkload: {word}\n"
    assert config.enable_user_workload(text) == config.Edit(text, None)
    assert config.restore_user_workload(text, None) == text


@pytest.mark.parametrize("word", ["false", "n", "N", "no", "OFF"])
@pytest.mark.parametrize("end", ["", "\n---\n"])
def test_the_telemetry_opt_out_in_each_spelling_that_the_operator_reads(word, end):
    assert config.telemetry_enabled(None)
    assert not config.telemetry_enabled(f"telemeterClient: {{enabled: {word}}}{end}")


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a: 1\nb: hunter2: x\n", "line 2"),
        ("a: 1\nb: *hunter2\n", "line 2"),
        ("a: 1\nb: !hunter2 x\n", "line 2"),
        ("a: 1\nb: 'hunter2\n\n", "begins at line 2"),
        ("a:\n\tb: hunter2\n", "line 2"),
        ("a: 1\nb: hunter2\x00\n", "line 2"),
        ("a: 1\n---\nb: hunter2\n", "second document at line 3"),
        ("a: !!int hunter2\n", "YAML type"),
        ("hunter2", "mapping at line 1"),
        ("a: 1\nprometheus: hunter2\n", "mapping at line 2"),
        ("prometheus:\n  remoteWrite: {url: hunter2}\n", "list at line 2"),
        ("prometheus: {}\nprometheus: {}\n", "repeats the key prometheus at line 2"),
        ("prometheus:\n  remoteWrite:\n  - name: ours\n  - name: ours\n", "line 4"),
        ("prometheus: &p {a: hunter2}\nthanosRuler: *p\n", "anchors"),
        ("thanosRuler: &p {a: hunter2}\nprometheus: *p\n", "anchors"),
        ("a: &a [*a]", "Simplify"),
        ("[" * 500, "64 levels"),
        (BOMB, "100000 values"),
        ("#" * 2**20 + "\n", "longer than"),
    ],
    ids=lambda value: value[:24],
)
def test_what_cannot_be_edited_is_refused_without_quoting_it(text, message):
    with pytest.raises(InputError, match=message) as caught:
        config.set_remote_write(text, OURS)
    assert "hunter2" not in str(caught.value)


def test_an_odd_switch_is_not_copied_into_the_record():
    with pytest.raises(InputError, match="true or false at line 1"):
        config.enable_user_workload("enableUserWorkload: hunter2")


def test_a_newer_record_is_refused():
    with pytest.raises(InputError, match="newer release"):
        config.restore_user_workload("enableUserWorkload: true", {"format": 2})


@pytest.mark.parametrize(
    "text",
    [None, "", "# ours\nprometheus:\n  retention: 1d\n", "namespacesWithoutLabelEnforcement: [theirs]\n"],
)
def test_an_exemption_is_taken_back_to_the_byte(text):
    edit = config.exempt(text, "blindspot")
    assert "blindspot" in yaml.safe_load(edit.text)["namespacesWithoutLabelEnforcement"]
    assert config.exempt(edit.text, "blindspot", edit.undo) == edit
    assert config.end_exemption(edit.text, "blindspot", edit.undo) == text
