"""Who the API server takes us for, beside the real kubectl."""

import base64
import json
import time

import pytest

from support.connecting.scene import data
from support.connecting.servers import NAME

pytestmark = pytest.mark.lab("pods")  # which installs the oldest client


def seen_with(scene, user=None, server="staging", **cluster):
    return scene.as_kubectl(KUBECONFIG=scene.write("kube/config", scene.config(server, user, cluster=cluster)))


@pytest.mark.parametrize(
    ("user", "expected"),
    [
        ({"token": "inline"}, "Bearer inline"),
        ({"tokenFile": "token"}, "Bearer from-file"),
        ({"token": "inline", "tokenFile": "token"}, "Bearer from-file"),
        ({"token": "inline", "tokenFile": "missing"}, "Bearer inline"),
        ({"token": "", "tokenFile": "token"}, "Bearer from-file"),
        ({"username": "me", "password": "pä"}, "Basic bWU6cMOk"),
        ({"tokenFile": "missing"}, None),
    ],
)
def test_tokens_and_passwords(scene, user, expected):
    scene.write("kube/token", " from-file\r\n")
    assert seen_with(scene, user).get("authorization", [None]) == [expected]


def test_a_client_certificate_as_data_leaves_no_key_behind(scene):
    user = {"client-certificate-data": data(scene.alice.cert), "client-key-data": data(scene.alice.key)}
    ca = {"certificate-authority": None, "certificate-authority-data": data(scene.ca.cert)}
    assert seen_with(scene, user, **ca)["certificate"] == ["alice"]
    temporary = scene.write("tmp/.keep", "").parent
    assert scene.error(KUBECONFIG="kube/config", TMPDIR=temporary) is None
    assert [path.name for path in temporary.iterdir()] == [".keep"]


def test_nothing_secret_goes_over_plain_http(scene):
    assert seen_with(scene, server="plain") == {"server": "plain", "prefix": ""}


def test_impersonation(scene):
    identity = {"as": "jürgen", "as-uid": "7", "as-groups": ["a", "b,c"], "as-user-extra": {"x.io/why": ["1", "2"]}}
    assert seen_with(scene, {"token": "t", **identity})["impersonate-group"] == ["a", "b,c"]
    options = {"impersonate_user": "bob", "impersonate_groups": ["d", "e"]}
    scene.write("config", scene.config(user={"token": "t", "as": "other", "as-groups": ["other"]}))
    seen = scene.as_kubectl("--as=bob", "--as-group=d", "--as-group=e", options=options, KUBECONFIG="config")
    assert (seen["impersonate-user"], seen["impersonate-group"]) == (["bob"], ["d", "e"])
    assert seen_with(scene, {"token": "t", "as-groups": ["a"]}) == {}


def test_the_servers_certificate(scene):
    assert seen_with(scene, **{"tls-server-name": NAME})["tls_name"] == NAME
    assert not seen_with(scene, **{"tls-server-name": "other.example.test"})
    assert not seen_with(scene, **{"certificate-authority": str(scene.other_ca.cert)})
    assert not seen_with(scene, **{"certificate-authority": "missing"})
    assert seen_with(scene, **{"certificate-authority": None, "insecure-skip-tls-verify": True})
    assert seen_with(scene, **{"certificate-authority": str(scene.ca.folder / "server.crt")})
    assert not seen_with(scene, **{"certificate-authority": None})
    assert scene.as_kubectl(KUBECONFIG="kube/config", SSL_CERT_FILE=scene.ca.cert)


def test_an_address_with_a_path(scene):
    config = scene.config(cluster={"server": scene.servers["staging"].url + "/k8s/clusters/c-1/"})
    assert scene.as_kubectl(KUBECONFIG=scene.write("config", config))["prefix"] == "/k8s/clusters/c-1"


def test_a_login_in_the_address_is_sent_and_never_shown(scene):
    url = scene.servers["staging"].url
    scene.write("config", scene.config(cluster={"server": url.replace("//", "//me:marked0secret@")}))
    assert scene.as_kubectl(KUBECONFIG="config")["authorization"][0].startswith("Basic ")
    assert {ours(scene.folder, {"KUBECONFIG": "config"}).server for ours in scene.ours} == {url}
    for password in ("marked0secret/x", "1#marked0secret", "[marked0secret"):
        error = scene.error(options={"host": url.replace("//", f"//me:{password}@"), "api_key": "t"})
        assert "marked0secret" not in error


def test_an_exec_plugin_gets_what_kubectl_gives_it(scene):
    # The token tells the server all that the plugin saw.
    script = (
        'INFO=$(echo "$KUBERNETES_EXEC_INFO" | grep -o -e \'"interactive": *false\' -e \'"server": *"[^"]*\' | sort)'
    )
    token = "$1-$GIVEN-$(pwd)-$(echo $INFO | tr -dc a-z0-9)"
    fields = {"args": ["one"], "env": [{"name": "GIVEN", "value": "two"}], "provideClusterInfo": True}
    user = scene.plugin({"token": token}, script, "kube/bin/plugin", command="./bin/plugin", **fields)
    assert seen_with(scene, user)["authorization"][0].startswith(
        f"Bearer one-two-{scene.folder}-interactivefalseserver"
    )


def test_an_exec_plugin_may_give_a_certificate_and_a_token(scene):
    status = {"clientCertificateData": scene.alice.cert.read_text(), "clientKeyData": scene.alice.key.read_text()}
    assert seen_with(scene, scene.plugin(status))["certificate"] == ["alice"]
    assert seen_with(scene, scene.plugin({**status, "token": "t"}))["certificate"] == ["alice"]


def test_a_stored_login_comes_before_the_exec_plugin(scene):
    plugin = scene.plugin({"token": "from-plugin"})
    assert seen_with(scene, {**plugin, "token": "stored"})["authorization"] == ["Bearer stored"]
    files = {"client-certificate": str(scene.alice.cert), "client-key": str(scene.alice.key)}
    assert "authorization" not in seen_with(scene, {**plugin, **files})


@pytest.mark.parametrize(("expiry", "runs"), [("2001-01-01T00:00:00Z", 3), ("2201-01-01T00:00:00.5+02:00", 1)])
def test_an_exec_plugin_runs_again_only_when_its_token_has_expired(scene, expiry, runs):
    user = scene.plugin({"token": "$(wc -l < $RUNS)", "expirationTimestamp": expiry}, "echo >> $RUNS")
    for ours in scene.ours:
        ours(scene.folder, {"RUNS": "runs"}, *["version"] * 3, kubeconfig=scene.config(user=user))
        assert len(scene.taken()) == runs


@pytest.mark.parametrize(
    ("plugin", "cause"),
    [
        ({"script": "echo marked0secret; echo session expired >&2; exit 3"}, "exit code 3: session expired"),
        ({"script": "echo marked0secret"}, "no ExecCredential"),
        ({"status": {}}, "no ExecCredential"),
        ({"status": {"token": "marked0secret"}, "apiVersion": "client.authentication.k8s.io/v1beta1"}, "v1beta1"),
        ({"command": "no-such-plugin", "installHint": "Ask the help desk."}, "Ask the help desk."),
        ({"status": {"token": "t"}, "interactiveMode": "Always"}, "terminal"),
    ],
)
def test_a_failing_exec_plugin_is_named_and_nothing_is_sent(scene, plugin, cause):
    assert seen_with(scene, scene.plugin(**plugin)) == {}
    error = scene.error(KUBECONFIG="kube/config")
    assert "exec plugin" in error
    assert cause in error
    assert "marked0secret" not in error


def oidc(scene, lifetime):
    claims = base64.urlsafe_b64encode(json.dumps({"exp": int(time.time()) + lifetime}).encode()).decode().rstrip("=")
    config = {"id-token": f"e30.{claims}.e30", "refresh-token": "r", "client-id": "c", "client-secret": "s"}
    issuer = {"idp-issuer-url": scene.servers["production"].url, "idp-certificate-authority": str(scene.ca.cert)}
    return {"auth-provider": {"name": "oidc", "config": {**config, **issuer}}}, config["id-token"]


def test_an_oidc_token(scene):
    user, token = oidc(scene, 3600)
    assert seen_with(scene, user)["authorization"] == [f"Bearer {token}"]


@pytest.mark.parametrize("persist", [False, True])
def test_a_renewed_oidc_token_is_saved_only_on_request(scene, persist):
    issuer, renewed = scene.servers["production"], oidc(scene, 3600)[1]
    answer = {"token_endpoint": issuer.url, "id_token": renewed, "refresh_token": "r2", "access_token": "a"}
    issuer.answer = (200, {"Content-Type": "application/json"}, json.dumps(answer))
    for ours in scene.ours:
        file = scene.write("config", scene.config(user=oidc(scene, -3600)[0]))
        assert ours(scene.folder, {"KUBECONFIG": file}, "version", persist_config=persist).error is None
        assert scene.taken()[-1]["authorization"] == [f"Bearer {renewed}"]
        assert (renewed in file.read_text()) == persist


@pytest.mark.parametrize(
    "user",
    [
        {"token": "marked0secret\nmore"},
        {"client-certificate-data": "marked0secret", "client-key-data": "marked0secret"},
        {"client-certificate-data": "bWFya2VkMHNlY3JldA==", "client-key-data": "bWFya2VkMHNlY3JldA=="},
        {"auth-provider": {"name": "unknown", "config": {"key": "marked0secret"}}},
        {"exec": "marked0secret"},
    ],
)
def test_a_broken_login_is_refused_and_not_shown(scene, user):
    assert seen_with(scene, user) == {}
    assert "marked0secret" not in scene.error(KUBECONFIG="kube/config")
