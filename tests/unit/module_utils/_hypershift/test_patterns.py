"""The packed programs match users' patterns with nothing but Python's standard library."""

import pytest

from support import program_files

PUSHER = """
from blindspot._hypershift.guests.program.exposition import Filter
steps = [
    {"action": "keep", "sourceLabels": ["__name__"], "regex": "([a-z]+_?)+_bucket"},
    {"sourceLabels": ["path"], "regex": "(([a-z]+/?)+)[.]json", "targetLabel": "stem"},
    {"action": "labeldrop", "regex": "([a-z]+_?)+_id"},
]
name, long = "apiserver_request_duration_seconds", "a" * 60
page = [f"{name}_count 1", f'{name}_bucket{{path="{long}",{long}="x"}} 2', f'{name}_bucket{{path="a/b.json"}} 3']
pushed = Filter(steps, set())(page).text()
assert [line[-1] for line in pushed.splitlines()] == ["2", "3"] and pushed.count('stem="a/b"') == 1, pushed
"""
AGENT = """
from blindspot._hypershift.components import BY_KEY
from blindspot._hypershift.metrics_sets import MetricsSet
assert MetricsSet("SRE", {"kubeAPIServer": ["([a-z]+_?)+_total"]}).relabelings(BY_KEY["kubeAPIServer"])
assert MetricsSet("Telemetry", required={"kubeAPIServer": ["([a-z]+_?)+_sum"]}).relabelings(BY_KEY["kubeAPIServer"])
"""


@pytest.mark.parametrize(
    ("program", "script"),
    [("_hypershift.guests.program.main", PUSHER), ("_hypershift.agent.program.main", AGENT)],
    ids=["push", "agent"],
)
def test_an_accepted_pattern_does_not_hang_a_program(program, script, tmp_path):
    program_files.run_beside(program, script, tmp_path)
