"""Which cluster a set of files means. Each case runs the real kubectl, and ours must do the same."""

import json
import re
import shutil

import pytest
import yaml

from lab import sandbox
from lab.world import HOST
from support import ROOT
from support.connecting.clients import Ours

pytestmark = pytest.mark.lab("pods")  # which installs the oldest client


@pytest.fixture
def files(scene):
    staging = scene.config("staging")
    for name, content in {
        "staging": staging,
        "production": scene.config("production"),
        "namesake": scene.config("production", name="staging"),
        "empty": "",
        "comment": "# nothing\n",
        "nulls": {"clusters": None, "users": None, "contexts": None, "current-context": ""},
        "no-current": {**staging, "current-context": ""},
        "pointer": {"current-context": "production"},
        "dangling": {"current-context": "gone"},
        "user": {"users": [{"name": "staging", "user": {"token": "other"}}]},
        "twice": {**staging, "clusters": staging["clusters"] + scene.config("production", name="staging")["clusters"]},
        "broken": "users: [{token: 'marked0secret",
        "list": "- marked0secret\n",
        "misshapen": {"clusters": {"staging": "marked0secret"}},
        "documents": yaml.safe_dump_all([staging, scene.config("production")]),
        "folder/file": "",
    }.items():
        scene.write(name, content)
    return scene


def test_these_are_the_oldest_and_the_newest_client(scene):
    oldest = re.search(r"kubernetes>=(\S+)", (ROOT / "requirements.txt").read_text())[1]
    newest = re.search(r"kubernetes==(\S+)", (ROOT / "tests/requirements.txt").read_text())[1]
    assert [ours(scene.folder, {}).library for ours in scene.ours] == [oldest, newest]


@pytest.mark.parametrize(
    ("listed", "server"),
    [
        ("staging:production", "staging"),
        ("production:staging", "production"),
        ("staging:namesake", "staging"),
        ("no-current:namesake", "staging"),
        ("no-current:production", "production"),
        ("pointer:staging:production", "production"),
        ("user:staging", "staging"),
        (":missing::staging:production:staging:", "staging"),
        ("empty:comment:nulls:staging:empty", "staging"),
        ("documents", "staging"),
        ("~/staging:production", "production"),
        *((listed, None) for listed in ("missing", "empty", "no-current", "dangling:staging", "twice", "misshapen")),
        *((listed, None) for listed in ("staging:broken", "list:staging", "folder:staging")),
    ],
)
def test_files_are_merged(files, listed, server):
    files.write(".kube/config", files.config("production"))
    assert files.as_kubectl(KUBECONFIG=listed).get("server") == server
    assert "marked0secret" not in (files.error(KUBECONFIG=listed) or "")


@pytest.mark.parametrize("environment", [{}, {"KUBECONFIG": ""}])
def test_the_default_file(scene, environment):
    scene.write(".kube/config", scene.config())
    assert scene.as_kubectl(**environment)["server"] == "staging"


@pytest.mark.parametrize(("context", "server"), [("production", "production"), ("gone", None)])
def test_a_named_context(files, context, server):
    seen = files.as_kubectl(f"--context={context}", options={"context": context}, KUBECONFIG="staging:production")
    assert seen.get("server") == server


@pytest.mark.parametrize(("file", "server"), [("production", "production"), ("missing", None)])
def test_a_named_file_replaces_the_variable(files, file, server):
    seen = files.as_kubectl(f"--kubeconfig={file}", options={"kubeconfig": file}, KUBECONFIG="staging")
    assert seen.get("server") == server


@pytest.mark.parametrize(
    ("encoding", "mark", "works"),
    [("utf-8", "\ufeff", True), ("utf-16-le", "\ufeff", True), ("utf-16-be", "\ufeff", True), ("utf-16-le", "", False)],
)
def test_a_file_from_windows(scene, encoding, mark, works):
    text = mark + yaml.safe_dump(scene.config(name="prüfung"), allow_unicode=True).replace("\n", "\r\n")
    assert bool(scene.as_kubectl(KUBECONFIG=scene.write("config", text.encode(encoding)))) == works


def test_json_with_tabs(scene):
    assert scene.as_kubectl(KUBECONFIG=scene.write("config", json.dumps(scene.config(), indent="\t")))


def test_a_path_is_relative_to_the_file_that_holds_it(scene):
    config = scene.config(cluster={"certificate-authority": "ca.crt"})
    user = {"client-certificate": "a.crt", "client-key": "../two/a.key", "tokenFile": "token"}
    scene.write("one/config", {**config, "users": []})
    scene.write("two/config", {"users": [{"name": "staging", "user": user}]})
    scene.write("two/token", "from-file\n")
    for source, name in ((scene.ca.cert, "one/ca.crt"), *zip(scene.alice, ("two/a.crt", "two/a.key"))):
        shutil.copy(source, scene.folder / name)
    seen = scene.as_kubectl(KUBECONFIG="one/config:two/config")
    assert (seen["certificate"], seen["authorization"]) == (["alice"], ["Bearer from-file"])


def test_what_worked_before_and_kubectl_has_no_way_to_say(files):
    token = {"host": files.servers["production"].url, "api_key": "given\n", "ca_cert": files.ca.cert}
    for options, environment, expected in (
        ({}, {"KUBECONFIG": "~/staging"}, ("staging", "for-staging")),
        ({"kubeconfig": "~/staging:production"}, {}, ("staging", "for-staging")),
        ({"kubeconfig": files.config("production")}, {"KUBECONFIG": "staging"}, ("production", "for-production")),
        (token, {"KUBECONFIG": "broken"}, ("production", "given")),
        ({"host": token["host"]}, {"KUBECONFIG": "staging"}, ("production", "for-staging")),
        ({}, {"KUBECONFIG": "staging", "K8S_AUTH_API_KEY": "given"}, ("staging", "given")),
    ):
        assert files.error(options=options, **environment) is None
        (seen,) = files.taken()
        assert (seen["server"], seen["authorization"]) == (expected[0], [f"Bearer {expected[1]}"])


def test_in_a_pod_its_account_comes_last(files):
    account = files.write("account/token", "of-the-pod").parent
    shutil.copy(files.ca.cert, account / "ca.crt")
    mounts = [(path, path, False) for path in (ROOT, files.folder, files.ca.folder)]

    def wrap(command):
        return sandbox.command([*mounts, (account, sandbox.TOKEN_FOLDER, False)], *command, options=["--tmpfs", "/tmp"])

    def server(*flags, **more):
        return files.as_kubectl(*flags, wrap=wrap, **pod, **more).get("server")

    pod = {"KUBERNETES_SERVICE_HOST": HOST, "KUBERNETES_SERVICE_PORT": files.servers["production"].port}
    files.ours = [Ours("oldest", wrap), Ours("newest", wrap)]
    assert files.as_kubectl(wrap=wrap, **pod)["authorization"] == ["Bearer of-the-pod"]
    assert server(KUBECONFIG="staging") == "staging"
    assert server("--context=gone", options={"context": "gone"}) is None
    for default, expected in (("staging", "staging"), ("no-current", "production"), ("dangling", None)):
        files.write(".kube/config", (files.folder / default).read_text())
        assert server() == expected
    # Here kubectl takes the pod's own cluster. But the user named another, and mistyped.
    assert "does not exist" in files.error(KUBECONFIG="stagign", **pod)
    assert "no current context" in files.error(KUBECONFIG="no-current", **pod)
    for ours in files.ours:
        ours.close()
