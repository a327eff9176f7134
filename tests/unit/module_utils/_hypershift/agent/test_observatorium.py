import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core import inputs
from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._hypershift.agent import observatorium

HOST, PATH = "https://gateway.example", "/api/metrics/v1/fleet/api/v1/receive"


def receiver(**given):
    readers = {option.name.removeprefix("observatorium_"): option.read for option in observatorium.OPTIONS}
    return observatorium.receiver(inputs.read_all(observatorium.PREFIX, given, readers))


@pytest.mark.parametrize(
    "given",
    [{"url": f" {HOST}{PATH}/\n"}, {"url": f"{HOST}/", "tenant": "fleet"}, {"url": HOST + PATH, "tenant": "fleet"}],
)
def test_ways_to_name_the_tenant(given):
    assert receiver(token="marked", **given)["url"] == HOST + PATH


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"url": ""}, "needs hypershift_metrics_observatorium_url"),
        ({"url": "gateway.example"}, "not an http or https URL"),
        ({"url": "https://gateway.example:port/x"}, "not an http or https URL"),
        ({"url": "https://me:marked@gateway.example/x"}, "has a user"),
        ({"url": HOST}, "names no tenant"),
        ({"tenant": "other"}, "not the tenant other's"),
        ({"tenant": "../x"}, "Write the tenant's name"),
        ({"token": ""}, "needs credentials"),
        ({"client_id": "me"}, "without hypershift_metrics_observatorium_client_secret and"),
        ({"client_id": "me", "client_secret": "marked", "token_url": HOST}, "both set"),
        ({"client_key": "marked"}, "not PEM text"),
        ({"client_key": "-----BEGIN KEY-----marked-----END KEY-----"}, "without hypershift_.*_client_cert"),
    ],
)
def test_refusals_name_the_cause_and_no_secret(given, message):
    with pytest.raises(InputError, match=message) as refusal:
        receiver(**{"url": HOST + PATH, "token": "marked", **given})
    assert "marked" not in str(refusal.value)


def test_what_is_recorded_has_no_secret():
    assert "marked" not in str(receiver(url=HOST + PATH, client_id="me", client_secret="marked", token_url=HOST))
