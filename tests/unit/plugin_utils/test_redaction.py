from ansible_collections.blindspot.openshift.plugins.module_utils._kube import auth
from ansible_collections.blindspot.openshift.plugins.plugin_utils import _redaction


def test_secrets_leave_the_texts_of_a_result_and_do_not_spoil_its_data():
    secrets = auth.secrets({"host": "api", "api_key": "one", "proxy_headers": {"basic_auth": "one:two"}})
    result = {"msg": "api: one:two and one", "hops": [{"subject": "one", "detail": "one"}], "job": {"node": "one"}}
    assert _redaction.in_texts(secrets, result) == {
        "msg": "api: ******** and ********",
        "hops": [{"subject": "one", "detail": "********"}],
        "job": {"node": "one"},
    }
