"""Prometheus through the real API server's port-forward."""

import os
from pathlib import Path

import pytest
import yaml

from lab.api import manifest
from lab.pki import Authority
from lab.world import HOST
from support.connecting.servers import HttpProxy, Server

pytestmark = pytest.mark.lab("monitoring", "pods")

RBAC = "rbac.authorization.k8s.io"


@pytest.fixture
def admin():
    return yaml.safe_load(Path(os.environ["KUBECONFIG"]).read_text())


@pytest.mark.parametrize("scheme", ["http", "https", "socks5"])
def test_a_query_goes_through_a_proxy_with_a_login(scene, admin, scheme):
    proxy = scene.servers[scheme]
    if scheme == "https":  # its certificate must come from the cluster's CA
        pair = Authority("lab-ca", Path(os.environ["LAB_DIR"], "pki")).issue("proxy", HOST)
        proxy = Server(HttpProxy, scheme, scene.visits, pair)
    proxy.login = "me:pw"
    admin["clusters"][0]["cluster"]["proxy-url"] = f"{scheme}://me:pw@{HOST}:{proxy.port}"
    for ours in scene.ours:
        outcome = ours(scene.folder, {}, "query", "large", kubeconfig=admin)
        assert outcome.results == [7, 1], outcome
    assert len(scene.visits) >= 6, "for each client, one tunnel for the API and one for each query"


def test_the_rights_are_those_of_the_impersonated_groups(scene, admin, api):
    namespace, made = "openshift-monitoring", []
    for group, resource, verbs in (
        ("listers", "pods", ["list"]),
        ("forwarders", "pods/portforward", ["get", "create"]),
    ):
        role = {"apiGroup": RBAC, "kind": "Role", "name": group}
        made += [
            manifest("Role", group, namespace, rules=[{"apiGroups": [""], "resources": [resource], "verbs": verbs}]),
            manifest("RoleBinding", group, namespace, roleRef=role, subjects=[{**role, "kind": "Group"}]),
        ]
    api.apply(*made)
    try:
        for ours in scene.ours:
            admin["users"][0]["user"].update({"as": "bob", "as-groups": ["listers"]})
            assert 'User "bob" cannot' in ours(scene.folder, {}, "query", kubeconfig=admin).error
            both = ours(scene.folder, {}, "query", kubeconfig=admin, impersonate_groups=["listers", "forwarders"])
            assert both.results == [7], both
    finally:
        for item in made:
            api.delete(item["kind"], item["metadata"]["name"], namespace)
