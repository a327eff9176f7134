"""From an output's spec to its address, its credentials and the warnings."""

import subprocess

import pytest
import yaml

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import BlindspotError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs import config
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.folder import synchronize
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.forwarder import values
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.forwarder.references import References
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.forwarder.translation import Translation
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.pipeline import Pipeline
from lab import fluentd
from lab.api import manifest
from lab.loki import OUTPUT
from lab.pki import Authority
from support import reference
from support.forwarding import ROUTE, STACK, cluster_with, output, routing, spec_with, translated

NAMESPACE = "openshift-logging"


def only(spec_output, *objects, secrets=None, **options):
    found, warnings = translated(spec_with(spec_output), secrets, cluster_with(*objects), **options)
    return found.outputs[0], warnings


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    authority = Authority("ca", tmp_path_factory.mktemp("pki"))
    return [file.read_text() for file in (authority.cert, *authority.issue("client"))]


def test_the_sample_with_every_output_passes_the_dry_run_and_keeps_secrets_in_their_files(pem, tmp_path):
    spec = yaml.safe_load(reference("logging/forwarder-outputs.yaml").read_text())["spec"]
    search = {"user": "u", "pass": "hush\n", **dict(zip(("ca.pem", "client.pem", "client.key"), pem))}
    secrets = {
        "loki": {"bearer": "hush\n"},
        "splunk": {"hec": "hush"},
        "search": search,
        "company-ca": {"bundle.pem": pem[0]},
    }
    found, warnings = translated(spec, secrets)
    assert [one.kind for one in found.outputs] == ["otlp", "loki", "elasticsearch", "otlp", "http", "splunk", "syslog"]
    assert [warning.split()[0] for warning in warnings] == [
        "forwarder.outputs[bus]",
        "The",
    ]
    files = config.render(Pipeline(None, "n", str(tmp_path), f"{tmp_path}/state", event_channels=(), forwarded=found))
    assert {
        name: (text, config.is_secret(name), config.is_ours(name)) for name, text in files.items() if "hush" in text
    } == {
        f"credentials/store-{name}": ("hush", True, True)
        for name in ("own-loki.token", "search.password", "siem.token")
    }
    assert files["fluentd.conf"].count(f"buffer_kib {512 * 1024 // 7}\n") == 7
    synchronize(tmp_path, files, check_mode=False)
    done = subprocess.run([*fluentd.command(), "--dry-run", *config.arguments(str(tmp_path))], capture_output=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_common_sample_goes_to_the_route_with_the_ingress_ca_and_our_own_token(pem):
    spec = yaml.safe_load(reference("logging/forwarder-lokistack.yaml").read_text())["spec"]
    ca = manifest("ConfigMap", "default-ingress-cert", "openshift-config-managed", data={"ca-bundle.crt": pem[0]})
    found, warnings = translated(spec, get=cluster_with(STACK, ROUTE, ca), namespace=NAMESPACE, writer_token="")
    (store,) = found.outputs
    assert (store.url, store.credentials, warnings) == ("https://loki.apps.example", {"ca": pem[0]}, [])
    assert store.is_writer


def test_a_stack_without_a_route_is_reached_by_its_service_and_its_own_limits_count():
    limits = {
        "global": {"ingestion": {"maxLineSize": 500_000}},
        "tenants": {"application": {"ingestion": {"maxLineSize": 9000}}},
    }
    service = manifest("Service", "logging-loki-gateway-http", NAMESPACE, spec={"clusterIP": "172.30.0.9"})
    store, (warning,) = only(OUTPUT, {**STACK, "spec": {**STACK["spec"], "limits": limits}}, service)
    assert (store.url, store.settings["line_bytes"]) == ("https://172.30.0.9:8080", 9000)
    assert (store.connection["names"], "no Route" in warning) == ([f"logging-loki-gateway-http.{NAMESPACE}.svc"], True)


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({}, "http://u:p@proxy:3128"),
        ({"url": "https://logs.inside.example"}, None),
        ({"url": "http://store.example"}, None),
        ({"proxyURL": "http://own:8080"}, "http://own:8080"),
    ],
)
def test_the_proxy_is_the_outputs_own_or_the_clusters(fields, expected):
    status = {"httpsProxy": "http://u:p@proxy:3128", "noProxy": ".inside.example,10.0.0.0/8"}
    proxy = {"apiVersion": "config.openshift.io/v1", "kind": "Proxy", "metadata": {"name": "cluster"}, "status": status}
    assert only(output("http", **fields), proxy, uses_cluster_proxy=True)[0].credentials.get("proxy") == expected


def test_a_login_in_the_url_or_a_header_leaves_the_configuration_and_is_never_recorded():
    for fields in ({"url": "https://u:hush@a"}, {"url": "https://a/b?key=hush"}, {"headers": {"X-Api-Key": "hush"}}):
        spec = spec_with(output("http", **fields))
        files = config.render(Pipeline(None, "n", "/c", forwarded=routing(spec)))
        assert [config.is_secret(name) for name, text in files.items() if "hush" in text] == [True]
        with pytest.raises(BlindspotError, match="is recorded in the cluster") as error:
            values.recordable("forwarder", spec)
        assert "hush" not in str(error.value)


def test_secrets_that_only_the_node_has_stay_there():
    spec = spec_with(output("http", headers={"X-Api-Key": {"secretName": "a", "key": "b"}}))
    found = Translation("it", values.recordable("it", spec), ["all"], True).routing(References(None, secrets=None))
    assert found.outputs[0].credentials == {"headers": None}
    files = config.render(Pipeline(None, "n", "/c", forwarded=found))
    assert "headers_file '/c/credentials/store-out.headers'" in files["fluentd.conf"]
    assert "credentials/store-out.headers" not in files


def test_a_buffer_outlasts_a_new_address_but_not_a_new_index():
    first, moved, other = (
        only(output("elasticsearch", index=index, url=url))[0].buffer
        for index, url in (("a", "https://a"), ("a", "https://b"), ("b", "https://a"))
    )
    assert first == moved != other


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (spec_with(OUTPUT), "LokiStack openshift-logging/logging-loki, which does not exist"),
        (spec_with(output("http", url="store.example")), "has no scheme"),
        (spec_with(output("syslog", url="tcp://relay")), "has no port"),
        (spec_with(output("elasticsearch")), r"outputs\[out\].elasticsearch has no index"),
        (spec_with(output("elasticsearch", index="{log_type}")), "nothing to send.*not of the form"),
        (spec_with(output("splunk", authentication={"token": {"secretName": "a", "key": "b"}})), "Add {a: {b: VALUE}}"),
        (spec_with(output("http", headers={"X": "a\nb"})), "cannot be sent in HTTP"),
        (spec_with(output("http", proxyURL="https://proxy")), "only kind of proxy"),
        (spec_with(output("kafka")), "kafka is not supported"),
        (spec_with(refs=["aplication"]), "Did you mean application"),
        ({"outputs": {"name": "a"}}, "outputs must be a list"),
    ],
)
def test_refusals(spec, message):
    with pytest.raises(BlindspotError, match=message):
        translated(spec, get=cluster_with())
