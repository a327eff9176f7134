import hashlib

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core import pins
from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._core.sources import Source
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import provenance
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.download import Downloader
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_metrics import settings

GOOD, OTHER = (hashlib.sha256(text).hexdigest() for text in (b"good", b"other"))
URL = "https://127.0.0.1:1/a.msi"


@pytest.fixture
def choose(tmp_path):
    """The offline folder has the file."""
    (tmp_path / "a.msi").write_bytes(b"good")

    def choose(version="2.0.0", checksum=None, before=None, peers=(), has_version=True, source=None, **options):
        wish = provenance.Wish(source or Source(URL, checksum, "r"), version, False, True, has_version)
        recorded = provenance.recorded_installers([*filter(None, [before]), *peers])
        return provenance.choose(
            wish, before or {}, recorded, Downloader(tmp_path, tmp_path, offline=tmp_path, **options)
        )

    return choose


def entry(version, sha256=None, **given):
    return {"version": version, "given": given, **({"installer": {"sha256": sha256, "source": URL}} if sha256 else {})}


def test_the_first_files_digest_is_recorded_and_holds_the_nodes_step(choose):
    assert choose() == (GOOD, {"sha256": GOOD, "source": URL})


@pytest.mark.parametrize(
    "situation",
    [
        {"peers": [entry("2.0.0", OTHER)]},
        {"before": entry("2.0.0", OTHER)},
        {"peers": [entry("2.0.0", checksum=OTHER)]},  # as release 0.2.0 has recorded it
        {"peers": [entry("1.0.0", OTHER)], "has_version": False},
    ],
)
def test_a_later_node_or_run_must_get_the_same_file_unless_the_admin_names_another(choose, situation):
    with pytest.raises(InputError, match=f"{GOOD}, not {OTHER} as when it was first installed"):
        choose(**situation)
    assert choose(checksum=GOOD, **situation).checksum == GOOD


def test_another_version_needs_a_checksum_only_where_the_last_one_had_one(choose):
    assert choose(before=entry("1.0.0", OTHER)).checksum == GOOD
    with pytest.raises(InputError, match=r"2\.0\.0 needs one too\. Set r_checksum"):
        choose(before=entry("1.0.0", OTHER, checksum=OTHER))


def test_a_recorded_digest_is_not_enough_where_checksums_are_required(choose):
    with pytest.raises(InputError, match="blindspot_require_checksums"):
        choose(peers=[entry("2.0.0", GOOD)], requires_checksums=True)
    assert choose(checksum=GOOD, requires_checksums=True).checksum == GOOD


def test_nothing_is_claimed_about_an_installer_that_this_release_has_not_run(choose):
    assert choose(checksum=GOOD, before=entry("2.0.0")).installer == {}


def test_the_pinned_version_must_match_from_a_mirror_too(choose):
    given = {"msi_url": URL, "version": pins.WINDOWS_EXPORTER_VERSION}
    with pytest.raises(InputError, match=f"not {pins.WINDOWS_EXPORTER_SHA256} as this release pins it"):
        choose(source=settings.source(given))
    assert choose(source=settings.source({**given, "checksum": GOOD})).checksum == GOOD
    assert settings.source({"msi_url": URL}).checksum is None, "the file has yet to say which version it is"
