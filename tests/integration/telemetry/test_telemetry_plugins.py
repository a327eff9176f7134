"""The telemetry plugins as Ansible loads them, running their documented examples."""

import json
import subprocess
import sys

import yaml

FILTERS = ("control_plane_selectors", "telemetry_relabel_configs", "telemetry_selectors")


def ansible(*command):
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def examples(kind, *names):
    pages = json.loads(ansible("ansible-doc", "--json", "-t", kind, *(f"blindspot.openshift.{name}" for name in names)))
    return [task for page in pages.values() for task in yaml.safe_load(page["examples"])]


def test_the_examples_work_in_check_mode(tmp_path):
    checks = [
        "selectors == ['{__name__=\"cluster_version\"}']",
        "kept == ['cluster_version']",
        "remote_write.writeRelabelConfigs[0].regex == 'ALERTS|cluster_version'",
        "telemetry is not changed",
        "telemetry.dropped == ['{__name__=\"cluster:cpu_usage_cores:sum\"}']",
        "telemetry.rule_groups[0].rules[0].record == 'code:apiserver_request_total:rate:sum'",
        "telemetry.required_metrics == {'cvo': ['cluster_version'], 'kubeAPIServer': ['apiserver_request_total']}",
        '\'selector 1, sum(a{b="c",d="e"}), is wrong\' in refused.msg',
    ]
    wrong = {"blindspot.openshift.telemetry_filter": {"selectors": 'sum(a{b="c",d="e"})'}}
    tasks = [
        *examples("filter", *FILTERS),
        *examples("module", "telemetry_filter"),
        {**wrong, "register": "refused", "ignore_errors": True},
        {"ansible.builtin.assert": {"that": checks}},
    ]
    variables = {"ansible_python_interpreter": sys.executable}
    playbook = tmp_path / "examples.yml"
    playbook.write_text(
        yaml.safe_dump([{"hosts": "localhost", "gather_facts": False, "vars": variables, "tasks": tasks}])
    )
    ansible("ansible-playbook", "--check", str(playbook))
