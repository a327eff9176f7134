import re

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._kube import manifests
from support import ROOT


@pytest.mark.parametrize("role", ["endpoint", "endpointslice"])
def test_a_targets_name_is_found_under_either_discovery(role):
    discovered, step = {f"__meta_kubernetes_{role}_address_target_name": "win-a"}, manifests.target_name_as("instance")
    joined = ";".join(discovered.get(label, "") for label in step["sourceLabels"])
    assert re.fullmatch(step["regex"], joined)[1] == "win-a"


def test_no_monitor_of_ours_reads_a_label_that_only_one_of_them_has():
    sources = (ROOT / "plugins").rglob("*.py")
    assert [path.name for path in sources if "__meta_kubernetes_endpoint" in path.read_text()] == []
