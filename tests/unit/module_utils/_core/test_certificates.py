import datetime

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.certificates import check_key_matches, expiry
from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from lab.pki import Authority


@pytest.fixture(scope="module")
def pem(tmp_path_factory):
    authority = Authority("ca", tmp_path_factory.mktemp("pki"))
    cert, key = authority.issue("client", days=10)
    chain = cert.read_text() + authority.cert.read_text()
    return {"chain": chain, "key": key.read_text(), "other key": authority.key.read_text(), "cut": chain[:200]}


def test_a_chain_is_judged_by_its_first_certificate(pem):
    check_key_matches("cert", pem["chain"], "key", pem["key"])
    assert (expiry("cert", pem["chain"]) - datetime.datetime.now(datetime.timezone.utc)).days == 9


@pytest.mark.parametrize(
    ("cert", "key", "message"),
    [("chain", "other key", "does not match"), ("chain", "chain", "not a private key"), ("cut", "key", "not a cert")],
)
def test_refusals(pem, cert, key, message):
    with pytest.raises(InputError, match=message):
        check_key_matches("cert", pem[cert], "key", pem[key])
