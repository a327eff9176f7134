import pytest
from ansible.errors import AnsibleFilterError

from ansible_collections.blindspot.openshift.plugins.filter.control_plane_selectors import control_plane_selectors
from ansible_collections.blindspot.openshift.plugins.filter.telemetry_relabel_configs import telemetry_relabel_configs
from ansible_collections.blindspot.openshift.plugins.filter.telemetry_selectors import telemetry_selectors


@pytest.mark.parametrize("function", [control_plane_selectors, telemetry_relabel_configs, telemetry_selectors])
@pytest.mark.parametrize("value", [None, 5, {"a": "b"}, ["sum(a)"], "a{"])
def test_wrong_input_is_a_filter_error(function, value):
    with pytest.raises(AnsibleFilterError):
        function(value)
