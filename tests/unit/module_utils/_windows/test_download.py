import hashlib
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ansible_collections.blindspot.openshift.plugins.module_utils._core.errors import InputError
from ansible_collections.blindspot.openshift.plugins.module_utils._core.sources import Source
from ansible_collections.blindspot.openshift.plugins.module_utils._windows import msi
from ansible_collections.blindspot.openshift.plugins.module_utils._windows.download import Downloader
from lab.pki import Authority

CONTENT = b"an installer"
CHECKSUM = hashlib.sha256(CONTENT).hexdigest()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.seen.append((self.path, self.headers["Authorization"]))
        _, _, onward = self.path.partition("?to=")
        self.send_response(302 if onward else 403 if "denied" in self.path else 200)
        self.send_header("Location", onward)
        self.send_header("Content-Length", len(CONTENT) + ("short" in self.path))
        self.end_headers()
        self.wfile.write(CONTENT)


@contextmanager
def serving(context=None):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True) if context else server.socket
        server.seen, server.address = [], f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        try:
            yield server
        finally:
            server.shutdown()


@pytest.fixture
def server(monkeypatch):
    for name in ("http_proxy", "https_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    with serving() as server:
        yield server


@pytest.fixture
def tls_server(server, tmp_path, monkeypatch):
    authority, context = Authority("ca", tmp_path), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*authority.issue("mirror", "127.0.0.1"))
    monkeypatch.setenv("SSL_CERT_FILE", str(authority.cert))
    with serving(context) as server:
        yield server


def fetch(tmp_path, url, checksum=CHECKSUM, run="first", **options):
    (tmp_path / run).mkdir(exist_ok=True)
    return Downloader(tmp_path / "cache", tmp_path / run, **options).fetch(Source(url, checksum, "r")).path


def test_many_hosts_and_later_runs_share_one_download(server, tmp_path):
    url = f"http://{server.address}/a.msi"
    with ThreadPoolExecutor() as pool:
        assert {path.read_bytes() for path in pool.map(lambda _: fetch(tmp_path, url), range(8))} == {CONTENT}
    fetch(tmp_path, url, run="second").write_bytes(b"rotten")
    assert len(server.seen) == 1
    assert fetch(tmp_path, url, run="third").read_bytes() == CONTENT


@pytest.mark.parametrize("options", [{"checksum": None}, {"check_mode": True}])
def test_nothing_lasts_without_a_checksum_or_in_check_mode(tls_server, tmp_path, options):
    assert fetch(tmp_path, f"https://{tls_server.address}/a.msi", **options).read_bytes() == CONTENT
    assert not (tmp_path / "cache").exists()


def test_the_proxy_is_used(server, tmp_path, monkeypatch):
    monkeypatch.setenv("http_proxy", f"http://{server.address}")
    fetch(tmp_path, "http://127.0.0.1:1/a.msi")
    assert server.seen == [("http://127.0.0.1:1/a.msi", None)]


def test_credentials_are_sent_but_never_shown(server, tmp_path):
    with pytest.raises(InputError, match="HTTP 403") as raised:
        fetch(tmp_path, f"http://me:hunter2@{server.address}/denied.msi?token=hunter2")
    assert "hunter2" not in str(raised.value)
    assert server.seen == [("/denied.msi?token=hunter2", "Basic bWU6aHVudGVyMg==")]


def test_a_download_that_ends_early_is_not_kept(server, tmp_path):
    with pytest.raises(InputError, match="Cannot download"):
        fetch(tmp_path, f"http://{server.address}/short.msi", checksum=None)
    assert [path.suffix for path in (tmp_path / "first").iterdir()] == [".lock"]


def test_a_local_file_is_verified_and_must_be_an_msi(tmp_path):
    file = tmp_path / "my exporter.msi"
    file.write_bytes(CONTENT)
    assert fetch(tmp_path, file.as_uri()) == file
    with pytest.raises(InputError, match=f"checksum {CHECKSUM}, not 0"):
        fetch(tmp_path, str(file), "0" * 64)
    with pytest.raises(InputError, match="is not an MSI"):
        msi.version_of(file, Source(str(file), None, "r"), "", None)


def test_without_a_checksum_every_hop_must_be_https(server, tls_server, tmp_path):
    plain, safe = f"http://{server.address}/a.msi", f"https://{tls_server.address}/a.msi"
    assert fetch(tmp_path, f"{safe}?to={safe}", None).read_bytes() == CONTENT
    for url in (plain, f"{safe}?to={plain}", f"{safe}?to={plain}?to={safe}"):
        with pytest.raises(InputError, match=r"over plain HTTP.*r_checksum") as raised:
            fetch(tmp_path, url, None)
        assert str(raised.value).count(plain) == 1
        assert fetch(tmp_path, url).read_bytes() == CONTENT


def test_a_certificate_that_does_not_verify_is_refused(tls_server, tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(Authority("other", tmp_path).cert))
    with pytest.raises(InputError, match="CERTIFICATE_VERIFY_FAILED"):
        fetch(tmp_path, f"https://{tls_server.address}/a.msi", None)


def test_a_redirect_gets_no_login_and_cannot_lead_to_a_local_file(server, tls_server, tmp_path):
    fetch(tmp_path, f"https://me:hunter2@{tls_server.address}/a.msi?to=http://{server.address}/b.msi")
    assert server.seen == [("/b.msi", None)]
    (tmp_path / "local").write_bytes(CONTENT)
    with pytest.raises(InputError, match="no web address"):
        fetch(tmp_path, f"https://{tls_server.address}/a.msi?to={(tmp_path / 'local').as_uri()}", None)


def test_an_error_names_the_offline_copy_and_not_the_url(tmp_path):
    (tmp_path / "a.msi").write_bytes(b"another")
    with pytest.raises(InputError) as raised:
        fetch(tmp_path, "https://127.0.0.1:1/a.msi", offline=tmp_path)
    assert (str(raised.value).count(str(tmp_path / "a.msi")), "127.0.0.1" in str(raised.value)) == (1, False)
