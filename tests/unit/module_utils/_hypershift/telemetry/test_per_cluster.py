import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.telemetry.per_cluster import PerCluster


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("sum(a)", "sum by (_id) (a§)"),
        ("topk(5, a) by (x, _id)", "topk by (_id, x) (5, a§)"),
        ("max without (_id, x) (a)", "max without (x) (a§)"),
        ("a * on (x) group_left (y, z) b", "a§ * on (_id, x) group_left (y, z) b§"),
        ("a / ignoring (_id) group_right (b)(c)", "a§ / ignoring () group_right (b) (c§)"),
        ("a > bool on () -b", "a§ > bool on (_id) -b§"),
        ("max_over_time((a != -1)[2m:] offset 90s)", "max_over_time((a§ != -1)[2m:] offset 90s)"),
        ("rate(a[1h30m] offset -1m @ end())", "rate(a§[90m] offset -1m @ end())"),
        (r'label_replace(a, "x", "$1\n", "y", `(\d)`)', r'label_replace(a§, "x", "$1\n", "y", "(\\d)")'),
        ("a or vector(0)", "a§ or (group by (_id) (up§) * (0))"),
        ('a{job="j",namespace="default"}', 'a{job="j",_id!=""}'),
    ],
)
def test_every_step_keeps_clusters_apart(given, expected):
    rewritten = PerCluster(given)
    assert (rewritten.text, rewritten.obstacles) == (expected.replace("§", '{_id!=""}'), [])


@pytest.mark.parametrize(
    "given", ["a / scalar(b)", "absent(a)", "a * hour()", 'label_join(a, "_id", "", "x")', 'a{namespace="x"}']
)
def test_what_cannot_be_done_per_cluster_is_reported(given):
    assert PerCluster(given).obstacles
