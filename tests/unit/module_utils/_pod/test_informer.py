from unittest.mock import MagicMock

from ansible_collections.blindspot.openshift.plugins.module_utils._pod.informer import Informer
from ansible_collections.blindspot.openshift.plugins.module_utils._pod.kube import ApiError


def first_copy(*lists, ready):
    api = MagicMock()
    api.call.side_effect = lists
    api.open.side_effect = None if ready else ApiError(500, "starting")
    informer = Informer(api, ["/apis/x/v1/things"], bool, optional=True, on_change=lambda: informer.stop())
    assert informer.start().synced.wait(30)
    return informer.items()


def test_only_a_ready_server_is_believed_that_a_kind_is_missing():
    page = {"items": [{"metadata": {"name": "a"}}], "metadata": {"resourceVersion": "1"}}
    assert first_copy(ApiError(404, ""), page, ready=False) == {("", "a"): True}
    assert first_copy(ApiError(404, ""), page, ready=True) == {}
