import base64
import json

from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.telemetry import remote_write


def test_plain_names_take_one_step():
    steps = remote_write.telemetry_relabel_configs(["b", '{__name__=~"a:.*"}'])
    assert steps == [{"action": "keep", "sourceLabels": ["__name__"], "regex": "a:.*|b"}]


def test_no_step_has_what_the_operator_would_omit_or_expand():
    steps = remote_write.telemetry_relabel_configs(['a{b="",c!="$(D)"}', '{e=~"[$](F)|g$(H)"}'])
    assert all(value for step in steps for value in step.values())
    assert "$(H)" not in json.dumps(steps)
    assert "$(D)" not in json.dumps(steps)


def test_the_entry_names_the_secret_and_sends_no_metadata():
    entry = remote_write.entry(["a"], "credentials", "https://receiver.example/write")
    assert entry["url"] == "https://receiver.example/write"
    assert entry["authorization"]["credentials"] == {"name": "credentials", "key": "token"}
    assert entry["metadataConfig"] == {"send": False}


def test_the_token_is_what_telemeter_decodes():
    claims = json.loads(base64.b64decode(remote_write.token("id", 'a"b='), validate=True))
    assert claims == {"cluster_id": "id", "authorization_token": 'a"b='}
