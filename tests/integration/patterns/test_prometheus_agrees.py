"""Our verdict on a pattern, beside that of the real Prometheus."""

import re
import subprocess

import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._prometheus import re2, relabeling
from ansible_collections.blindspot.openshift.plugins.module_utils._prometheus.selectors import quote
from support import patterns

pytestmark = pytest.mark.lab("prometheus_tools")

LARGE = ["([a-z]+_?)+_bucket", r"\pL{1000}", "(a{10}){100}", "(a|b" * 200 + ")*" * 200]
CANDIDATES = [*patterns.REFUSED, *LARGE, *patterns.generated(1500)]


def promtool(kind, content, folder):
    (folder / "checked.yml").write_text(yaml.safe_dump(content))
    return subprocess.run(["promtool", "check", kind, folder / "checked.yml"], capture_output=True, text=True)


def test_every_accepted_pattern_loads_as_we_write_it(tmp_path):
    assert [pattern for pattern in LARGE if re2.problem(pattern)] == []
    accepted = [pattern for pattern in CANDIDATES if not re2.problem(pattern)]
    written = [*accepted, *(relabeling.keep([], re2.any_of([pattern, "up"]))["regex"] for pattern in accepted)]
    steps = [{"action": "keep", "source_labels": ["__name__"], "regex": pattern} for pattern in written]
    done = promtool("config", {"scrape_configs": [{"job_name": "a", "metric_relabel_configs": steps}]}, tmp_path)
    assert done.returncode == 0, done.stderr
    # The server may be another version than promtool.
    flags = [f"--config.file={tmp_path}/checked.yml", f"--storage.tsdb.path={tmp_path}/data"]
    command = ["prometheus", *flags, "--web.listen-address=127.0.0.1:0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        verdict = next((line for line in server.stderr if re.search("Completed loading|Error loading", line)), "")
        server.kill()
    assert "Completed loading" in verdict


def test_what_we_refuse_prometheus_refuses_too(tmp_path):
    refused = [pattern for pattern in CANDIDATES if re2.problem(pattern)]
    rules = [{"record": f"r{number}", "expr": f"up{{a=~{quote(one)}}}"} for number, one in enumerate(refused)]
    done = promtool("rules", {"groups": [{"name": "a", "rules": rules}]}, tmp_path)
    theirs = {refused[int(number)] for number in re.findall(r'rule \d+, "r(\d+)"', done.stderr)}
    # Prometheus puts a pattern in parentheses, which `a)|(b` closes. It would also close the groups that we add.
    assert [one for one in set(refused) - theirs if re2.problem(f"({one})")] == []
    assert "([a-z]{1,63}[.]){1,20}io" in theirs
