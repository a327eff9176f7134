import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.components import BY_KEY
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.guests.program.exposition import Filter
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.metrics_sets import MetricsSet


def filtered(page, steps=()):
    return Filter(list(steps), {"job", "instance", "_id"})(page.split("\n")).text()


@pytest.mark.parametrize(
    ("page", "pushed"),
    [
        ("a 1 1700000000000", "a 1\n"),
        ('a{y="2",x="1",} 1\na{x="1", y="2", z=""} 2', 'a{x="1",y="2"} 1\n'),
        (r'a{path="} \"x\",b=\"\\"} +Inf 5', r'a{path="} \"x\",b=\"\\"} +Inf' + "\n"),
        ('a{job="x",_id="other"} NaN', 'a{exported__id="other",exported_job="x"} NaN\n'),
        ('a{job="x",exported_job="y"} 1', 'a{exported_exported_job="x",exported_job="y"} 1\n'),
        ('h_bucket{le="1"} 1e3\r', 'h_bucket{le="1"} 1e3\n'),
        ("up 0\npush_time_seconds 1\n<html>\nnot a number\nalone", ""),
    ],
)
def test_what_would_fail_a_push_is_mended(page, pushed):
    assert filtered(page) == pushed


def test_the_process_metrics_get_the_pushgateways_types_even_from_an_untyped_page():
    lines = ["go_threads 3", "go_gc_duration_seconds_sum 1", "go_gc_duration_seconds_count 2", "process_cpu_total 4"]
    assert [line for line in filtered("\n".join(lines)).splitlines() if line not in lines] == [
        "# TYPE go_threads gauge",
        "# TYPE go_gc_duration_seconds summary",
        "# TYPE process_cpu_total counter",
    ]


def test_a_set_that_looks_at_labels():
    name = "apiserver_request_duration_seconds_bucket"
    page = f'{name}{{le="0.1"}} 1\n{name}{{le="0.15"}} 2\napiserver_watch_events_total 3'
    assert filtered(page, MetricsSet("SRE").relabelings(BY_KEY["kubeAPIServer"])) == f'{name}{{le="0.1"}} 1\n'


def test_a_clusters_own_steps_run_and_spare_telemetry():
    steps = [
        {"action": "Drop", "sourceLabels": ["__name__"], "regex": "etcd_.*"},
        {"sourceLabels": ["to"], "regex": "(?P<first>.)(.*)", "targetLabel": "peer", "replacement": "${2}-$first$$"},
        {"action": "labeldrop", "regex": "to"},
    ]
    page = 'etcd_server_has_leader 1\netcd_server_leader_changes_seen_total{to="abc"} 2'
    chosen = MetricsSet("SRE", followed={"etcd": steps}).relabelings(BY_KEY["etcd"])
    assert filtered(page, chosen) == 'etcd_server_leader_changes_seen_total{peer="bc-a$"} 2\n'
