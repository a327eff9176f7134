import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._kube import monitoring_config
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle import own_file
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.user_workload import SWITCH

HEAD = "# Ours.\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: cluster-monitoring-config\n"
OTHER = "kind: ConfigMap\nmetadata: {name: other}\ndata:\n  config.yaml: |\n    ---\n    a: 1\n"
ON = "enableUserWorkload: true"


def merged(text, edit=lambda text: monitoring_config.enable_user_workload(text).text):
    change = SWITCH.change(lambda text, undo: (edit(text), None)).change
    return own_file.merged("mine.yaml", text, SWITCH.ref, SWITCH.key, lambda item: change(item, None)[0])


CASES = {
    "a block": (
        f"{HEAD}data:\n  config.yaml: |  # see the wiki\n      # Short.\n      a: 1\n\n  # More.\n  b: x\n",
        f"{HEAD}data:\n  config.yaml: |  # see the wiki\n      # Short.\n      a: 1\n      {ON}\n\n  # More.\n  b: x\n",
    ),
    "a stripped block": (
        f"{HEAD}data:\n  config.yaml: |-\n    a: 1\n",
        f"{HEAD}data:\n  config.yaml: |-\n    a: 1\n    {ON}\n",
    ),
    "no last line end": (
        f"{HEAD}data:\n  config.yaml: |\n    a: 1",
        f"{HEAD}data:\n  config.yaml: |\n    a: 1\n    {ON}",
    ),
    "an empty block": (f"{HEAD}data:\n  config.yaml: |\n", f"{HEAD}data:\n  config.yaml: |\n    {ON}\n"),
    "no value": (f"{HEAD}data:\n  config.yaml:\n", f"{HEAD}data:\n  config.yaml: |\n    {ON}\n"),
    "quotes": (
        f'{HEAD}data:\n  config.yaml: "a: 1\\n"  # why\n',
        f"{HEAD}data:\n  config.yaml: |  # why\n    a: 1\n    {ON}\n",
    ),
    "no data": (HEAD, f"{HEAD}data:\n  config.yaml: |\n    {ON}\n"),
    "empty data": (f"{HEAD}data:\n", f"{HEAD}data:\n  config.yaml: |\n    {ON}\n"),
    "among others": (
        f"---\n{OTHER}---\n{HEAD}--- # last\n{OTHER}",
        f"---\n{OTHER}---\n{HEAD}data:\n  config.yaml: |\n    {ON}\n--- # last\n{OTHER}",
    ),
    "the text alone": ("# Short.\nhttp: {}\n", f"# Short.\nhttp: {{}}\n{ON}\n"),
    "an empty file": ("", f"{ON}\n"),
}


@pytest.mark.parametrize(("before", "after"), CASES.values(), ids=CASES)
@pytest.mark.parametrize("saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "Notepad"])
def test_only_our_key_is_added(before, after, saved):
    found = merged(saved(before))
    assert found == saved(after) or (not before and found.strip() == saved(after).strip())
    assert merged(found) == found


def test_json_stays_json():
    item = {**yaml.safe_load(HEAD), "data": {"config.yaml": "a: 1\n"}}
    assert json.loads(merged(json.dumps(item, indent="\t")))["data"] == {"config.yaml": f"a: 1\n{ON}\n"}


@settings(max_examples=150)
@given(st.sampled_from([before for before, _ in CASES.values()][:8]), st.text("a :#|\t\n'é-", max_size=12))
def test_any_text_arrives_whole(before, text):
    expected = yaml.safe_load(before)
    expected["data"] = {**(expected.get("data") or {}), "config.yaml": text}
    assert yaml.safe_load(merged(before, lambda _old: text)) == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (OTHER, "has it 0 times"),
        (HEAD.replace("kind", "knd"), "has it 0 times"),
        (f"{HEAD}---\n{HEAD}", "has it 2 times"),
        (f"{HEAD}data:\n  config.yaml:\n    a: 1\n", "must have text under data.config.yaml"),
        (f"{OTHER}---\na: [\n", "mine.yaml, in the document at line 7, is not valid YAML"),
        (f"{HEAD}data:\n  config.yaml: |\n    a: [\n", "In mine.yaml: .* not valid YAML"),
    ],
)
def test_a_refusal_names_the_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        merged(text)


def test_another_encoding_is_named(tmp_path):
    (tmp_path / "mine.yaml").write_text(HEAD, "utf-16")
    with pytest.raises(InputError, match="Save it as UTF-8"):
        own_file.read(tmp_path / "mine.yaml")
