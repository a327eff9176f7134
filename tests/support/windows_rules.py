"""Has promtool answer queries, from made-up samples and with recording rules in force."""

import subprocess

import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._kube import stacks
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics import rules


def ours(elsewhere=(), stack=stacks.OF_PLATFORM):
    site = stacks.Site(stack, stack.namespace("windows"))
    objects = rules.objects(site, {rule["record"]: rule["expr"] for rule in elsewhere})
    return [rule for item in objects for group in item["spec"]["groups"] for rule in group["rules"]]


def assert_answers(in_force, inputs, expected, folder):
    """`expected` has the value of each label set, by query."""
    test = {
        "interval": "1m",
        "input_series": [{"series": name, "values": values} for name, values in inputs.items()],
        "promql_expr_test": [
            {
                "expr": query,
                "eval_time": "10m",
                "exp_samples": [{"labels": labels, "value": value} for labels, value in samples.items()],
            }
            for query, samples in expected.items()
        ],
    }
    (folder / "rules.yml").write_text(yaml.safe_dump({"groups": [{"name": "all", "rules": in_force}]}))
    (folder / "test.yml").write_text(yaml.safe_dump({"rule_files": ["rules.yml"], "tests": [test]}))
    done = subprocess.run(["promtool", "test", "rules", "test.yml"], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
