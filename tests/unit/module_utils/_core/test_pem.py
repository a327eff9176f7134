import textwrap

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core import pem
from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from lab.pki import Authority

PASTED = {
    "from Windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "indented": lambda text: textwrap.indent(text, "  "),
    "folded by YAML": lambda text: text.replace("\n", " "),
    "double-spaced": lambda text: text.replace("\n", " \n\n"),
    "with literal escapes": lambda text: text.replace("\n", "\\n"),
    "exported from PKCS 12": lambda text: "Bag Attributes\n    localKeyID: 01\n" + text,
}


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    authority = Authority("ca", tmp_path_factory.mktemp("pki"))
    cert, key = authority.issue("client")
    return cert.read_text() + authority.cert.read_text(), key.read_text()


@pytest.mark.parametrize("form", PASTED)
def test_pasted_text_becomes_the_original_file(files, form):
    chain, key = files
    assert pem.certificates("name", PASTED[form](key + chain)) == chain
    assert pem.text("name", PASTED[form](key)) == key


def test_a_bundle_that_is_cut_short_is_refused_rather_than_shortened(files):
    with pytest.raises(InputError, match="cut short"):
        pem.certificates("name", files[0][:-100])


def test_an_old_style_encrypted_key_is_named(files):
    with pytest.raises(InputError, match="passphrase"):
        pem.text("name", files[1].replace("-----\n", "-----\nProc-Type: 4,ENCRYPTED\n", 1))
