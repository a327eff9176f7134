import re
from dataclasses import replace

from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.config import (
    SOURCES,
    is_ours,
    is_secret,
    quoted,
    render,
)
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.pipeline import (
    KubernetesApi,
    Pipeline,
    Store,
)

STORE = Store("store", ca_cert="ca", client_cert="cert", client_key="hush", username="u", password="hush")
PIPELINE = Pipeline(STORE, "win-1", "C:/p f/config-a", "C:/p f/state", api=KubernetesApi("https://api", "hush", "ca"))


def test_only_the_secret_files_hold_secrets():
    files = render(PIPELINE)
    assert {path for path, text in files.items() if "hush" in text} == set(filter(is_secret, files))


def test_every_file_is_known_as_ours():
    assert all(map(is_ours, render(PIPELINE)))


def test_the_state_is_versioned_and_does_not_move_with_the_configuration():
    def state(pipeline):
        return re.findall(r"(?:pos_file|joining_file|  path) '(C:/p f/.*)'", render(pipeline)["fluentd.conf"])

    assert state(PIPELINE) == state(replace(PIPELINE, config_dir="C:/p f/config-b"))
    assert "C:/p f/state/v1/positions/pods.pos" in state(PIPELINE)


def test_only_docker_opens_a_port_and_only_containerd_has_pod_files():
    containerd, docker = (render(replace(PIPELINE, runtime=it))["fluentd.conf"] for it in ("containerd", "docker"))
    assert ("@type forward" in containerd, "/pods/" in containerd) == (False, True)
    assert ("@type forward" in docker, "/pods/" in docker) == (True, False)


def test_quoting():
    assert quoted("it's \\ #{1+1}") == r"'it\'s \\ #{1+1}'"
    assert quoted(['a"b']) == r"""'["a\\"b"]'"""


def test_no_two_stages_have_a_file_of_one_name():
    names = [file.name for file in SOURCES.rglob("*.rb")]
    assert len(names) == len(set(names)) > 0
