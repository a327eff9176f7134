from ansible_collections.blindspot.openshift.plugins.module_utils._kube.auth import ARGUMENT_SPEC
from ansible_collections.blindspot.openshift.plugins.plugin_utils import _redaction


def test_no_log_values_leave_a_result_wherever_they_stand():
    spec = {**ARGUMENT_SPEC, "secret": {"type": "dict", "no_log": True}}
    options = {"host": "api", "api_key": "one", "proxy_headers": {"basic_auth": "one:two"}, "secret": {"a": "three"}}
    secrets = set(_redaction.secrets_in(options, spec))
    result = _redaction.without(secrets, {"changed": True, "lines": [{"msg": "api: one:two, three and one"}]})
    assert result == {"changed": True, "lines": [{"msg": "api: ********, ******** and ********"}]}
