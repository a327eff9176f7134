"""The manual's indicators, on series whose answers are known."""

import json
import subprocess

import pytest

from support.hypershift_outlets import documented_queries

pytestmark = pytest.mark.lab("prometheus_tools")

REQUESTS, BUCKETS = "apiserver_request_total", "apiserver_request_duration_seconds_bucket"
SERIES = {
    f'{REQUESTS}{{job="apiserver", _id="a", code="200"}}': "0+60x20",
    f'{REQUESTS}{{job="apiserver", _id="a", code="404"}}': "0+15x20",
    f'{REQUESTS}{{job="apiserver", _id="a", code="503"}}': "0+25x20",
    f'{REQUESTS}{{job="apiserver", _id="b", code="200"}}': "0+10x20",
    f'{REQUESTS}{{job="apiserver", code="500"}}': "0+10x20",  # the management cluster's own
    'up{job="apiserver", _id="a", instance="1"}': "0x20",
    'up{job="apiserver", _id="a", instance="2"}': "1x20",
    'up{job="apiserver", _id="b", instance="1"}': "0x20",
    f'{BUCKETS}{{job="apiserver", _id="a", verb="GET", le="0.5"}}': "0+100x20",
    f'{BUCKETS}{{job="apiserver", _id="a", verb="GET", le="+Inf"}}': "0+100x20",
    f'{BUCKETS}{{job="apiserver", _id="a", verb="WATCH", le="0.5"}}': "0x20",
    f'{BUCKETS}{{job="apiserver", _id="a", verb="WATCH", le="+Inf"}}': "0+900x20",
}


@pytest.mark.parametrize(
    ("name", "answer"),
    [("Availability", {"a": 750, "b": 1000}), ("Reachability", {"a": 1000, "b": 0}), ("Latency", {"a": 495})],
)
def test_indicator_in_thousandths(tmp_path, name, answer):
    case = {
        "expr": f"round(1000 * ({documented_queries()[name]}))",
        "eval_time": "9m",
        "exp_samples": [{"labels": f'{{_id="{key}"}}', "value": value} for key, value in answer.items()],
    }
    series = [{"series": key, "values": values} for key, values in SERIES.items()]
    file = tmp_path / "test.yml"
    file.write_text(json.dumps({"tests": [{"interval": "30s", "input_series": series, "promql_expr_test": [case]}]}))
    done = subprocess.run(["promtool", "test", "rules", file], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
