import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core import inputs, pins
from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics import settings as windows_exporter


def settings(**given):
    return windows_exporter.Settings.of(inputs.read_all("", given, windows_exporter.VARIABLES.readers))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"collectors": "cpu,cs,net"}, "cs, which was removed in 0.31"),
        ({"collectors": "gpu", "version": "0.30"}, "gpu, which was added in 0.31"),
        ({"collectors": "filetime", "version": "0.29.0"}, "filetime, which was added in 0.29.1"),
        ({"collectors": "disk_drive", "version": "0.23"}, "disk_drive, which was removed in 0.23"),
        ({"collectors": "memroy"}, "Did you mean memory"),
        ({"collectors": 'cpu" EXTRA_FLAGS="x'}, "not a collector's name"),
        ({"tls": True, "version": "0.12"}, "0.16 or newer"),
        ({"version": "0.8.3"}, "oldest"),
    ],
)
def test_what_would_stop_the_exporter_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        settings(**given)


def test_the_default_collectors_follow_the_version():
    assert set(settings(version="0.12").collectors) ^ set(settings().collectors) == {"cs", "physical_disk"}
    assert set(settings(collectors=[["defaults"], "IIS"]).collectors) == {*settings().collectors, "iis"}


def test_a_newer_exporter_may_have_collectors_that_we_do_not_know():
    assert settings(version="0.32.0", collectors="future").collectors == ("future",)


def test_the_pinned_checksum_goes_with_the_pinned_file_only():
    assert windows_exporter.source({"version": "0.31"}).checksum == pins.WINDOWS_EXPORTER_SHA256
    old = windows_exporter.source({"version": "0.12"})
    assert (old.checksum, old.location.rpartition("/download/")[2]) == (None, "v0.12.0/wmi_exporter-0.12.0-amd64.msi")


def test_flags_and_collectors_come_with_the_release_that_brought_them():
    assert [settings(version=it).listen_flag for it in ("0.20", "0.21")] == ["--telemetry.addr", "--web.listen-address"]
    assert settings(version="0.22.0", collectors="disk_drive").collectors == ("disk_drive",)
    assert settings(version="0.29.1", collectors="filetime").collectors == ("filetime",)
