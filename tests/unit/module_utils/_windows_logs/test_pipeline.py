import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._windows_logs.pipeline import ExtraFile
from support.pipelines import read_pipeline

LEAST = {"es_host": "store.example", "hostname": "Win-1", "config_dir": "C:\\a b\\config\\", "state_dir": "C:\\state"}
CERT = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n"
KEY = "-----BEGIN PRIVATE KEY-----\nhush\n-----END PRIVATE KEY-----\n"


def read(**given):
    return read_pipeline({**LEAST, **given})


def test_values_as_people_write_them():
    pipeline = read(extra_files=["C:\\a,b.log", {"path": "D:/b.log", "encoding": "cp1252"}], event_channels="A, a,B")
    assert (pipeline.config_dir, pipeline.hostname, pipeline.event_channels) == ("C:/a b/config", "win-1", ("a", "B"))
    assert pipeline.extra_files == (ExtraFile("C:/a,b.log"), ExtraFile("D:/b.log", "Windows-1252"))
    assert (pipeline.old_log_root, read(log_root="/log").old_log_root) == ("C:/k", None)
    assert read(es_host="2001:db8::1").store.url == "https://[2001:db8::1]:9200"


def test_only_an_address_with_its_own_ca_may_show_the_certificate_of_the_service():
    assert read(es_host="192.0.2.2", es_ca_cert=CERT).store.certificate_names[1].startswith("elasticsearch.")
    assert read(es_host="192.0.2.2").store.certificate_names == ("192.0.2.2",)
    assert read(es_ca_cert=CERT).store.certificate_names == ("store.example",)


def test_secrets_stay_out_of_repr_and_of_certificates():
    login = {"es_username": "u", "es_password": " hush ", "api_url": "https://api", "api_token": "hush"}
    pipeline = read(es_client_cert=KEY + CERT, es_client_key=KEY, **login)
    assert "hush" not in repr(pipeline)
    assert (pipeline.store.client_cert, pipeline.store.password) == (CERT, " hush ")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"es_password": "hush"}, "Set es_username"),
        ({"es_client_cert": CERT}, "Set es_client_key"),
        ({"es_client_key": "hush"}, "not PEM"),
        ({"es_ca_cert": KEY}, "holds no certificate"),
        ({"es_ca_cert": CERT, "es_scheme": "http"}, "uses no certificates"),
        ({"api_token": "hush"}, "Set api_url"),
        ({"api_token": "hush\nhush"}, "no token has"),
        ({"api_url": "https://u:hush@api"}, "without a user"),
        ({"log_root": "C:\temp"}, "single quotes"),
        ({"state_dir": "state"}, "absolute path"),
        ({"extra_files": ["/a|/b"]}, "Leave out"),
        ({"extra_files": [{"path": "/a", "encoding": "klingon"}]}, "Choose from"),
        ({"extra_files": ["/a", {"path": "/a", "encoding": "utf16"}]}, "twice, with different settings"),
    ],
)
def test_refusals(given, message):
    with pytest.raises(InputError, match=message) as error:
        read(**given)
    assert "hush" not in str(error.value)
