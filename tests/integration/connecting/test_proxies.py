"""The way to the API server, beside the real kubectl, and what we say when something else answers."""

import pytest

from lab.world import HOST
from support.connecting.servers import NAME

pytestmark = pytest.mark.lab("pods")  # which installs the oldest client

LOGIN, ENCODED = "dom\\me:marked0secret@:/ü", "dom%5Cme:marked0secret%40%3A%2F%C3%BC"
PAGE = "<!DOCTYPE html>\n<html><head><title>Sign in</title></head><body>marked0secret</body></html>"


@pytest.mark.parametrize("scheme", ["http", "https", "socks5"])
@pytest.mark.parametrize("where", ["HTTPS_PROXY", "proxy-url"])
def test_a_proxy_gets_its_login_and_the_server_does_not(scene, scheme, where):
    def through(proxy):
        cluster = {"server": scene.servers["staging"].url.replace(HOST, NAME)}
        environment = {"KUBECONFIG": "config"}
        (cluster if where == "proxy-url" else environment)[where] = proxy
        scene.write("config", scene.config(cluster=cluster))
        return environment

    assert scene.as_kubectl(**through(scene.proxy(scheme)))["server"] == "staging"
    scene.servers[scheme].login = LOGIN
    seen = scene.as_kubectl(**through(scene.proxy(scheme, ENCODED)))
    assert (seen["login"], seen["server"]) == (LOGIN, "staging")
    assert "proxy-authorization" not in seen
    for action, login in (("version", "me:marked0secret"), ("forward", "me:marked0secret"), ("version", "")):
        error = scene.error(action, **through(scene.proxy(scheme, login)))
        assert f"proxy {scene.proxy(scheme)}" in error
        assert "login" in error
        assert "marked0secret" not in error


@pytest.mark.parametrize(
    ("server", "variables", "proxy"),
    [
        ("staging", {"https_proxy": "http"}, "http"),
        ("staging", {"HTTPS_PROXY": "http", "https_proxy": "socks5", "HTTP_PROXY": "https"}, "http"),
        ("staging", {"HTTP_PROXY": "http", "ALL_PROXY": "http"}, None),
        ("loopback", {"HTTPS_PROXY": "http"}, None),
        ("plain", {"HTTP_PROXY": "http", "HTTPS_PROXY": "socks5"}, "http"),
        ("plain", {"HTTPS_PROXY": "http"}, None),
    ],
)
def test_which_variable_counts(scene, server, variables, proxy):
    environment = {name: scene.proxy(scheme, "me:pw") for name, scheme in variables.items()}
    seen = scene.as_kubectl(KUBECONFIG=scene.write("config", scene.config(server)), **environment)
    assert (seen["server"], seen.get("proxy")) == (server, proxy)


def test_a_proxy_without_a_scheme(scene):
    proxy = scene.proxy("http", "me:pw").removeprefix("http://")
    assert scene.as_kubectl(KUBECONFIG=scene.write("config", scene.config()), HTTPS_PROXY=proxy)["login"] == "me:pw"


@pytest.mark.parametrize(
    ("host", "no_proxy", "bypassed"),
    [
        *((HOST, entry, True) for entry in ("*", f"other, {HOST} ", "192.0.2.0/24", "192.0.2.9/24", HOST + ":{port}")),
        *((HOST, entry, False) for entry in ("10.0.0.0/8,::1,[::1]:1", f"{HOST}:1", HOST.partition(".")[2])),
        *((NAME, entry, True) for entry in ("EXAMPLE.test", ".example.test", "*.example.test", NAME + ":{port}")),
        *((NAME, entry, False) for entry in ("ample.test", f".{NAME}", f"{NAME}:1", "192.0.2.0/24,,")),
    ],
)
def test_no_proxy(scene, host, no_proxy, bypassed):
    staging = scene.servers["staging"]
    scene.write("config", scene.config(cluster={"server": staging.url.replace(HOST, host)}))
    no_proxy = no_proxy.format(port=staging.port)
    seen = scene.as_kubectl(KUBECONFIG="config", HTTPS_PROXY=scene.proxy("http"), NO_PROXY=no_proxy, no_proxy="other")
    assert ("proxy" not in seen) == bypassed


def test_proxy_url_comes_before_all_variables(scene):
    scene.write("config", scene.config(cluster={"proxy-url": scene.proxy("http")}))
    assert scene.as_kubectl(KUBECONFIG="config", HTTPS_PROXY=scene.proxy("socks5"), NO_PROXY="*")["proxy"] == "http"


def test_the_options_for_a_proxy(scene):
    scene.write("config", scene.config(cluster={"proxy-url": scene.proxy("socks5")}))
    options = {"proxy": scene.proxy("http"), "proxy_headers": {"proxy_basic_auth": "me:pw", "user_agent": None}}
    for action in ("version", "forward"):
        scene.error(action, options, KUBECONFIG="config")
        assert scene.taken()[0] == {"proxy": "http", "login": "me:pw", "method": "CONNECT"}
        scene.error(action, {**options, "no_proxy": HOST}, KUBECONFIG="config")
        assert [visit.get("server") for visit in scene.taken()] == ["staging"]


@pytest.mark.parametrize(
    "proxy",
    [
        f"http://me:marked0secret@{HOST}:1",
        f"http://me:marked0secret/x@{HOST}:1",
        f"http://marked0secret:1#x@{HOST}:1",
        f"http://me:[marked0secret@{HOST}:1",
        f"ftp://me:marked0secret@{HOST}:1",
    ],
)
@pytest.mark.parametrize("action", ["version", "forward"])
def test_a_proxy_that_cannot_be_used_is_named_without_its_password(scene, proxy, action):
    error = scene.error(action, KUBECONFIG=scene.write("config", scene.config()), HTTPS_PROXY=proxy)
    assert "HTTPS_PROXY" in error
    assert "marked0secret" not in error


@pytest.mark.parametrize("status", [200, 302, 403, 404, 503])
@pytest.mark.parametrize("action", ["get", "discover", "forward"])
def test_a_web_page_is_not_taken_for_the_api(scene, status, action):
    scene.servers["staging"].answer = (status, {"Content-Type": "text/html", "Location": "/login"}, PAGE)
    error = scene.error(action, KUBECONFIG=scene.write("config", scene.config()))
    assert "HTML" in error
    assert scene.servers["staging"].url in error
    assert "marked0secret" not in error


@pytest.mark.parametrize("body", ["", "OK", "[]", '{"status": "fine"}', PAGE])
def test_nor_is_any_other_answer(scene, body):
    scene.servers["staging"].answer = (200, {}, body)
    assert "Kubernetes API" in scene.error("get", KUBECONFIG=scene.write("config", scene.config()))
