"""What the role finds in each layout of the logging operator. No node is contacted."""

import os

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.client import Cluster
from ansible_collections.blindspot.openshift.plugins.module_utils._kube.reader import Facts
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs import credentials, discover
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.store import find
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.store_probe import StoreProbe
from lab import logging as store
from lab.logging import operator
from lab.pki import Authority
from lab.world import wait_for

pytestmark = pytest.mark.lab("cluster", "logging")


@pytest.fixture(autouse=True)
def restore(api):
    yield
    api.delete("Secret", "fluentd", operator.NAMESPACE)
    api.delete("Service", "elasticsearch", operator.NAMESPACE)
    # The controller deletes a Service's Endpoints after it, and must not take the new ones.
    wait_for(lambda: not api.get("Endpoints", "elasticsearch", operator.NAMESPACE), "the Endpoints to go")
    api.patch("ClusterVersion", "version", None, {"status": {"desired": {"version": "4.21.0"}}}, "/status")
    operator.install(api, store.ADDRESS, store.PORT)


def store_for(**given):
    cluster = Cluster.connect({})
    output = find(given, given, discover.offer(Facts(cluster)))
    return credentials.store_of("", credentials.gather("", output.settings, None, output.from_secrets, cluster.get))


@pytest.mark.parametrize(
    ("version", "secret", "layout"),
    [
        ("4.2.36", {"name": "fluentd", "keys": ("app-ca", "app-cert", "app-key")}, "daily"),
        ("4.4.33", {"name": "fluentd"}, "daily"),
        ("4.5.0", {"name": "fluentd"}, "aliases"),
        ("4.14.1", {"name": "collector"}, "aliases"),
    ],
)
def test_each_layout_gives_a_login_that_works(api, tmp_path, version, secret, layout):
    api.delete("Secret", "collector", operator.NAMESPACE)
    api.apply(operator.collector_secret(**secret))
    api.patch("ClusterVersion", "version", None, {"status": {"desired": {"version": version}}}, "/status")
    found = store_for()
    assert (found.url, found.layout) == ("https://192.0.2.2:9200", layout)
    StoreProbe(found, tmp_path).check()


def test_a_cluster_ip_is_checked_through_the_stores_pod(api, tmp_path):
    service = api.patch("Service", "elasticsearch", operator.NAMESPACE, {"spec": {"externalIPs": None}})
    found = store_for()
    assert found.host == service["spec"]["clusterIP"]
    assert "has the write aliases" in StoreProbe(found, tmp_path, Cluster.connect({})).check()


def test_a_node_port_is_reached_on_a_linux_node(api):
    service = api.patch(
        "Service", "elasticsearch", operator.NAMESPACE, {"spec": {"externalIPs": None, "type": "NodePort"}}
    )
    assert store_for().url == f"https://192.0.2.1:{service['spec']['ports'][0]['nodePort']}"


def test_without_elasticsearch_the_role_says_so_and_takes_an_external_store(api):
    api.delete("Service", "elasticsearch", operator.NAMESPACE)
    with pytest.raises(InputError, match=r"no Elasticsearch.*windows_logging_es_host"):
        store_for()
    assert store_for(es_host="logs.example.test").url == "https://logs.example.test:9200"


def test_a_wrong_password_and_a_wrong_ca_are_told_apart(tmp_path):
    login = {"es_host": store.ADDRESS, "es_username": os.environ["LAB_STORE_USER"], "es_password": "wrong"}
    for ca, message in (
        (os.environ["LAB_STORE_CA"], "rejects the login"),
        (Authority("other", tmp_path).cert, "does not verify"),
    ):
        found = store_for(**login, es_ca_cert=str(ca))
        assert found.client_key is None, "the cluster's key must not go to another store"
        with pytest.raises(InputError, match=message):
            StoreProbe(found, tmp_path).check()


def test_only_the_clusters_own_store_lends_its_ca_and_name_to_a_client_certificate():
    login = {"es_client_cert": os.environ["LAB_STORE_CERT"], "es_client_key": os.environ["LAB_STORE_KEY"]}
    for address in ({"es_host": "logs.example.test"}, {"es_host": store.ADDRESS, "es_port": 443}):
        external = store_for(**login, **address)
        assert (external.ca_cert, external.certificate_names) == (None, (address["es_host"],))
    name = store.SERVICE_NAMES[0]
    for address in ({}, {"es_host": store.ADDRESS}, {"es_host": "alias.example.test", "es_server_name": name}):
        own = store_for(**login, **address)
        assert (bool(own.ca_cert), own.certificate_names) == (True, (name,))
