import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._systemd import settings

DIGEST = "@sha256:" + "0" * 64


@pytest.mark.parametrize(
    ("given", "flag"),
    [
        ({"image": "mirror:5000/exporter:v0.4.0"}, "--collector.unit-whitelist=x"),
        ({"image": "mirror:5000/exporter:0.4" + DIGEST}, "--collector.unit-whitelist=x"),
        ({"image": "quay.io/povilasv/systemd-exporter:latest"}, "--collector.unit-whitelist=x"),
        ({"image": "exporter" + DIGEST, "image_version": "0.3.0"}, "--collector.unit-whitelist=x"),
        ({"image": "exporter:v0.5.0"}, "--systemd.collector.unit-include=x"),
        ({"image": "exporter:v0.10.0"}, "--systemd.collector.unit-include=x"),
        ({"image": "192.0.2.1:5000/exporter"}, "--systemd.collector.unit-include=x"),
    ],
)
def test_flags_follow_the_version(given, flag):
    assert settings.VARIABLES.readers["image"]("image", given["image"]) == given["image"]
    assert flag in settings.upstream_flags(settings.upstream_version(given), "x")


def test_too_old_an_exporter_is_refused():
    with pytest.raises(InputError, match="oldest that works"):
        settings.upstream_version({"image": "exporter:v0.0.3"})


@pytest.mark.parametrize("image", ["https://registry/exporter", "user:marked@registry/exporter", "two words"])
def test_a_bad_image_is_refused_without_being_shown(image):
    with pytest.raises(InputError) as error:
        settings.VARIABLES.readers["image"]("image", image)
    assert image not in str(error.value)


@pytest.mark.parametrize(
    ("given", "stopped", "by_us", "obstacle", "mode"),
    [
        ({}, False, False, "", "daemonset"),
        ({"unmanage_cmo": True}, False, False, "", "daemonset"),
        ({}, True, False, "", "sidecar"),
        ({}, True, True, "", "daemonset"),
        ({}, True, False, "a profile", "daemonset"),
        ({"mode": "daemonset"}, True, False, "", "daemonset"),
        ({"mode": "sidecar"}, True, False, "", "sidecar"),
        ({"mode": "sidecar", "unmanage_cmo": True}, False, False, "", "sidecar"),
    ],
)
def test_mode(given, stopped, by_us, obstacle, mode):
    assert settings.choose_mode(given, stopped=stopped, by_us=by_us, obstacle=obstacle) == mode
