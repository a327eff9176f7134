"""The telemetry plugins as Ansible loads them, running their documented examples."""

import sys

import yaml

from support import docs
from support.releases import run

FILTERS = ("control_plane_selectors", "telemetry_relabel_configs", "telemetry_selectors")


def examples(kind, *names):
    return [task for text in docs.examples(kind, *names).values() for task in yaml.safe_load(text)]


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
    run("ansible-playbook", "--check", str(playbook))
