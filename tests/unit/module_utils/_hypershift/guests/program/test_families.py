import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.guests.program.exposition import Filter

WHOLE = """\
# TYPE h histogram
h_bucket{le="1"} 1
h_bucket{le="+Inf"} 2
h_sum 3
h_count 2
# TYPE s summary
s{quantile="1"} 1
s_sum 1
s_count 1
# TYPE c_total counter
c_total 1
# TYPE g_count gauge
g_count 1
plain 1
"""


def page(*steps):
    return Filter(steps, set())(WHOLE.splitlines())


def keep(names):
    return {"action": "keep", "sourceLabels": ["__name__"], "regex": names}


def test_every_type_is_kept():
    assert page().text() == WHOLE


@pytest.mark.parametrize(
    ("names", "last"),
    [
        ("h_bucket", 'h_bucket{le="+Inf",blindspot_made_up="count,sum"} 2'),
        ("h_count", 'h_count{blindspot_made_up="inf,sum"} 2'),
        ("s|s_sum", 's_sum{blindspot_made_up="count"} 1'),
    ],
)
def test_what_the_pushgateway_will_make_up_is_marked(names, last):
    assert page(keep(names)).text().splitlines()[-1] == last


def test_a_histogram_that_has_lost_its_bounds_goes_untyped():
    assert page(keep("h_.*"), {"action": "labeldrop", "regex": "le"}).text() == "h_bucket 1\nh_sum 3\nh_count 2\n"


def test_only_a_refused_family_loses_its_type_and_then_its_place():
    refused, answer = page(), 'collected metric "c_total" { label:<name:"plain" > } is not a GAUGE'
    assert refused.give_way(answer) == ["c_total"]
    assert refused.text() == WHOLE.replace("# TYPE c_total counter\n", "")
    refused.give_way(answer)
    assert refused.text() == WHOLE.replace("# TYPE c_total counter\nc_total 1\n", "")


def test_a_refusal_that_names_nothing_costs_the_types_but_no_series():
    refused = page()
    assert refused.give_way("text format parsing error")
    assert not refused.give_way("text format parsing error")
    assert refused.text().splitlines() == [line for line in WHOLE.splitlines() if not line.startswith("#")]
