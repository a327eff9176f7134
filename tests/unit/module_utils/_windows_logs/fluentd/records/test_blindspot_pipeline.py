"""A record that the filters or the templates cannot judge is never sent."""

import json

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.forwarder.references import References
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.forwarder.translation import Translation
from support.forwarding import HOOK, bodies, cluster_with, output, play, routing, spec_with

BY_LABEL = '{.kubernetes.labels.team||"shared"}'
OUTPUTS = [output("loki", tenantKey=BY_LABEL), output("elasticsearch", index=BY_LABEL, version=8)]


@pytest.mark.parametrize("own", OUTPUTS, ids=lambda own: own["type"])
def test_only_the_output_whose_tenant_or_index_is_a_label_waits_for_the_api(own):
    spec = spec_with(own)
    spec["outputs"].append({**HOOK, "name": "plain"})
    spec["pipelines"][0]["outputRefs"].append("plain")
    script = "rig.write('gone', 'x'); rig.write('new', 'x').tap { rig.write('web', 'x'); rig.run(1) }"
    result = play(routing(spec), script, {"new": "unknown", "gone": "gone", "web": {"labels": {"team": "payroll"}}})
    (request,) = result["out"]["requests"]
    assert ("shared" in json.dumps(request), "payroll" in json.dumps(request)) == (False, True)
    assert (result["out"]["value"], result["out"]["rejected"], result["plain"]["delivered"]) == (["out"], 1, 3)


def test_without_look_ups_such_a_template_is_refused():
    def translate(template, refs=("application",)):
        translation = Translation("forwarder", spec_with(output("loki", tenantKey=template), refs=refs), ["all"], False)
        return translation.routing(References(cluster_with(), secrets={}))

    with pytest.raises(InputError, match=r"outputs\[out\] takes its tenant.*windows_logging_pod_metadata"):
        translate(BY_LABEL)
    assert translate('{.kubernetes.namespace_name||.kubernetes.labels.team||"shared"}').outputs


def test_only_what_a_pattern_cannot_judge_is_set_aside_and_its_source_takes_turns():
    drop = {"type": "drop", "drop": [{"test": [{"field": ".message", "matches": r"^(\w{1,20}\s?){1,20}$"}]}]}
    script = """
        lines = [*Array.new(4) { 'a' * 75 + "!#{_1}" } * 100, '?' * 100, 'dropped']
        refused = [rig.write('evil', *lines), rig.write('web', '!' * 100)]
        rig.run(3)
        (refused << rig.write('evil', *lines)).tap { rig.run(1) }"""
    result = play(routing(spec_with(filters=[drop])), script)["out"]
    assert result["value"] == [["out"], [], []]
    assert [record["message"] for body in bodies(result) for record in body] == ["!" * 100, "?" * 100]
    assert (result["rejected"], result["dropped"], "pattern" in result["last_rejection"]) == (400, 1, True)
