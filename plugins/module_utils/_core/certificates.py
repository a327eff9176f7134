"""Checks on PEM text. Each function takes the value's name, for its errors, and never shows the value."""

from __future__ import annotations

from datetime import datetime, timezone

from .errors import InputError, MissingLibraryError

try:
    from cryptography import x509
    from cryptography.exceptions import UnsupportedAlgorithm
    from cryptography.hazmat.primitives import serialization
except ImportError as error:
    _IMPORT_ERROR: ImportError | None = error
else:
    _IMPORT_ERROR = None

_BEGIN = "-----BEGIN CERTIFICATE-----"


def expiry(name: str, pem: str) -> datetime:
    """When the first certificate expires, in UTC. In a chain, that is the holder's own."""
    return expiries(name, pem)[0]


def expiries(name: str, pem: str) -> list[datetime]:
    """When each certificate of a bundle expires, in UTC."""
    # cryptography 42 added the first attribute and deprecated the second.
    return [
        getattr(certificate, "not_valid_after_utc", None) or certificate.not_valid_after.replace(tzinfo=timezone.utc)
        for certificate in _certificates(name, pem)
    ]


def has_alternative_name(name: str, pem: str) -> bool:
    return any(isinstance(one.value, x509.SubjectAlternativeName) for one in _certificates(name, pem)[0].extensions)


def check_key_matches(cert_name: str, cert_pem: str, key_name: str, key_pem: str) -> None:
    certificate = _certificates(cert_name, cert_pem)[0]
    try:
        key = serialization.load_pem_private_key(key_pem.encode(), None)
    except TypeError:
        raise InputError(f"{key_name} needs a passphrase. Remove it with: openssl pkey -in KEY") from None
    except (ValueError, UnsupportedAlgorithm):
        raise InputError(f"{key_name} is not a private key in PEM form. Give the key file's whole content.") from None
    form = (serialization.Encoding.DER, serialization.PublicFormat.SubjectPublicKeyInfo)
    if key.public_key().public_bytes(*form) != certificate.public_key().public_bytes(*form):
        raise InputError(
            f"{key_name} does not match {cert_name} ({certificate.subject.rfc4514_string()}). "
            "Give the key that this certificate was issued for."
        )


def _certificates(name: str, pem: str) -> list[x509.Certificate]:
    if _IMPORT_ERROR:
        raise MissingLibraryError(_IMPORT_ERROR, "cryptography")
    try:
        certificates = [x509.load_pem_x509_certificate((_BEGIN + rest).encode()) for rest in pem.split(_BEGIN)[1:]]
    except ValueError:
        certificates = []
    if not certificates:
        raise InputError(f"{name} is not a certificate in PEM form. Give the certificate file's whole content.")
    return certificates
