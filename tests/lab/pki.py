"""Certificates for the lab and the tests."""

import datetime
import ipaddress
from pathlib import Path
from typing import NamedTuple

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import rsa
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

PEM = serialization.Encoding.PEM


class Pair(NamedTuple):
    cert: Path
    key: Path


def _alternative_name(name):
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        return x509.DNSName(name)


def _begin(common_name, organisation, days):
    key = rsa.generate_private_key(public_exponent=65537, key_size=2048)
    parts = [(NameOID.ORGANIZATION_NAME, organisation), (NameOID.COMMON_NAME, common_name)]
    subject = x509.Name([x509.NameAttribute(oid, value) for oid, value in parts if value])
    now = datetime.datetime.now(datetime.timezone.utc)
    builder = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now + datetime.timedelta(days=min(days, 0) - 1))
        .not_valid_after(now + datetime.timedelta(days=days))
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
    )
    return key, subject, builder


class Authority:
    """A CA whose files are in `folder`. Another process gets the same CA by naming the same folder."""

    def __init__(self, name, folder):
        self.folder = Path(folder)
        self.cert, self.key = self.folder / f"{name}.crt", self.folder / f"{name}.key"
        if not self.cert.exists():
            key, subject, builder = _begin(name, None, 3650)
            signs_only = x509.KeyUsage(True, False, False, False, False, True, True, False, False)
            builder = builder.issuer_name(subject).add_extension(signs_only, critical=True)
            builder = builder.add_extension(x509.BasicConstraints(ca=True, path_length=None), critical=True)
            self._write(name, builder.sign(key, hashes.SHA256()), key)

    def issue(self, common_name, *names, organisation=None, days=365, file=None):
        """A certificate for a server with these DNS names and addresses, or for a client."""
        own_key = serialization.load_pem_private_key(self.key.read_bytes(), None)
        key, _, builder = _begin(common_name, organisation, days)
        usage = x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH, ExtendedKeyUsageOID.CLIENT_AUTH])
        builder = (
            builder.issuer_name(x509.load_pem_x509_certificate(self.cert.read_bytes()).subject)
            .add_extension(x509.AuthorityKeyIdentifier.from_issuer_public_key(own_key.public_key()), critical=False)
            .add_extension(usage, critical=False)
        )
        if names:
            builder = builder.add_extension(x509.SubjectAlternativeName(map(_alternative_name, names)), critical=False)
        return self._write(file or common_name.replace(":", "-"), builder.sign(own_key, hashes.SHA256()), key)

    def _write(self, name, certificate, key):
        pair = Pair(self.folder / f"{name}.crt", self.folder / f"{name}.key")
        pair.key.write_bytes(key.private_bytes(PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
        pair.cert.write_bytes(certificate.public_bytes(PEM))
        return pair
