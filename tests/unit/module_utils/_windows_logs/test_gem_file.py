import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.download import Downloader
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.service import (
    version_of_named_installer,
)
from support.windows import build_gems


def test_only_a_gem_for_windows_is_taken(tmp_path):
    downloader = Downloader(tmp_path, tmp_path)
    given = {"package_url": build_gems(tmp_path, "1.19.3"), "version": "1.19.3"}
    assert version_of_named_installer(given, downloader) == "1.19.3"
    build_gems(tmp_path, "1.19.3", platform="ruby")
    with pytest.raises(InputError, match=r"gem fetch fluentd --version 1\.19\.3 --platform x64-mingw-ucrt"):
        version_of_named_installer(given, downloader)


@pytest.mark.parametrize("given", [{"version": "1.19.3", "checksum": "0" * 64}, {"package_url": "{version}.gem"}])
def test_half_a_gems_name_is_left_for_the_record_to_complete(given):
    assert version_of_named_installer(given, downloader=None) is None
