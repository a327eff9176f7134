import base64
from dataclasses import replace

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import ClusterError
from ansible_collections.blindspot.openshift.plugins.module_utils._core.objects import Ref
from ansible_collections.blindspot.openshift.plugins.module_utils._core.run import Run
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.manifests import manifest
from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle.by_gitops import ByGitOps
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import scrape_login
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.feature import FINISHED, PREPARED
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics.feature import Monitoring
from support.memory_cluster import context
from support.planning import plan, recorded

TARGETS, NODE = Monitoring.targets, manifest("v1", "Node", "n")


def planned(*live, held=()):
    """The Secrets with the wanted password and with Prometheus' login, and the rule."""
    notes = [{"login": login.username, "expires": 1000 + number} for number, login in enumerate(held)]
    return scrape_login.Plan(TARGETS, context(*live), notes, True).objects()


def test_prometheus_gets_a_new_password_only_once_every_node_has_it():
    password, login, rule = planned()
    old = scrape_login.sent_in(login)
    assert (old, len(old.password)) == (scrape_login.wanted_in(password), 48)
    assert planned(password, login, held=[old])[:2] == [password, login]

    changed, same, _ = planned(login, held=[old, old])
    new = scrape_login.wanted_in(changed)
    assert (same, new.username != old.username) == (login, True)
    assert planned(changed, login, held=[new, old])[1] == login
    _, moved, woken = planned(changed, login, held=[new, new])
    assert scrape_login.sent_in(moved) == new
    assert woken["metadata"]["labels"] != rule["metadata"]["labels"]
    assert woken["spec"]["groups"][0]["rules"][0]["expr"] == "vector(1000)"


@pytest.mark.parametrize(
    "text", [b"short", b"x" * 73, b"with a space inside it", "pässwörter-sind-lang".encode("latin-1")]
)
def test_an_admins_own_password_may_end_in_a_line_end_but_must_suit_bcrypt(text):
    def with_password(data):
        return scrape_login.wanted_in({**planned()[0], "data": {"password": base64.b64encode(data).decode()}})

    assert with_password(b"x" * 16 + b"\r\n") == with_password(b"x" * 16)
    with pytest.raises(ClusterError, match="16 to 72 ASCII"):
        with_password(text)


def objects(job, state, stage, given):
    feature = Monitoring([job], stage)
    return {(item["kind"], Ref.of(item).name): item for item in feature.objects(given, feature.decide(given).state)}


def ports(found):
    return sorted(subset["ports"][0]["name"] for subset in found["Endpoints", TARGETS.name]["subsets"])


def test_a_node_is_scraped_both_ways_while_it_moves_to_tls():
    plain = recorded(Monitoring, plan(Monitoring, tls=False))
    job, given = plan(Monitoring, "upgrade", plain, tls=True), context(NODE, recorded=plain)
    assert ports(objects(job, plain, PREPARED, given)) == ["https-metrics", "metrics"]
    assert ports(objects(job, plain, FINISHED, given)) == ["https-metrics"]


def test_a_rendered_monitor_names_no_missing_secret_while_it_has_targets():
    plain = recorded(Monitoring, plan(Monitoring, tls=False))

    def rendered(state, *live):
        given = replace(
            context(NODE, *live, recorded=state), run=Run.of("1.0.0", {"operation": "render"}), method=ByGitOps()
        )
        found = objects(plan(Monitoring, "render", state), state, FINISHED, given)
        assert "Secret" not in {kind for kind, _name in found}
        return "basicAuth" in found["ServiceMonitor", TARGETS.name]["spec"]["endpoints"][1], ports(found)

    assert rendered({}) == (True, ["https-metrics"])
    assert rendered(plain) == (False, ["https-metrics", "metrics"])
    assert rendered(plain, planned()[1]) == (True, ["https-metrics", "metrics"])


@pytest.mark.parametrize("given", [{"tls": False}, {"version": "0.15.0"}, {"install": False}])
def test_these_stay_plain(given):
    assert Monitoring.planner.entry(plan(Monitoring, **given))["tls"] is False
