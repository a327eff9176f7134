import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift import sre_config
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.components import BY_KEY, COMPONENTS
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.metrics_sets import MetricsSet
from support import reference


def test_following_our_own_configuration_changes_no_monitor():
    ours = MetricsSet("SRE", required={"etcd": ["etcd_server_id"]})
    following = MetricsSet("SRE", required=ours.required, followed=sre_config.read(sre_config.render(ours)))
    assert [following.relabelings(one) for one in COMPONENTS] == [ours.relabelings(one) for one in COMPONENTS]


def test_keys_are_read_as_hypershift_reads_them():
    followed = sre_config.read("\ufeffETCD:\r\n- {Action: keep, regex: 5, note: x}\r\nlater: []\r\n")
    assert followed == {"etcd": [{"action": "keep", "regex": "5"}]}
    assert MetricsSet("SRE", followed=followed).relabelings(BY_KEY["cvo"]) == []


def test_hypershifts_example_is_read():
    followed = sre_config.read(reference("hypershift/sre/sreconfig-example.yaml").read_text())
    assert len(followed["kubeAPIServer"]) == 11


@pytest.mark.parametrize("text", ["- a", "etcd: a", "etcd: [{regex: '('}]", "etcd: [{sourceLabels: a}]", "etcd: ["])
def test_a_broken_configuration_is_refused(text):
    with pytest.raises(InputError, match="sre-metric-set"):
        sre_config.read(text)
