import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._kube import auth
from ansible_collections.blindspot.openshift.plugins.plugin_utils import _redaction

URL = "http://me:marked0secret@proxy.example.test:3128"


@pytest.mark.parametrize(
    "options",
    [
        {"proxy": URL},
        {"proxy": URL.removeprefix("http://")},
        {"host": URL},
        {"kubeconfig": {"clusters": [{"cluster": {"proxy-url": URL}}], "users": "misshapen"}},
    ],
)
def test_a_login_in_a_url_is_hidden_where_ansible_shows_the_options(options):
    shown = str(_redaction.without(auth.secrets(options), options))
    assert "marked0secret" not in shown
    assert "proxy.example.test" in shown
