"""What a client shows a broker, and whom it trusts: passwords and certificates, from files."""

import ssl
from json import detect_encoding
from pathlib import Path
from typing import NamedTuple, NoReturn

from gateway.errors import UserError

PASSWORD_VARIABLE = "BITTABLE_MQTT_PASSWORD"
LONGEST_PASSWORD = 65_535  # MQTT's limit, in bytes


class Credentials(NamedTuple):
    password_file: Path | None = None
    client_cert: Path | None = None
    client_key: Path | None = None


def read_password(path: Path) -> str:
    """The file's one line. Spaces are part of a password."""
    try:
        with path.open("rb") as file:
            data = file.read(LONGEST_PASSWORD + 1)
        text = data.decode(detect_encoding(data))
    except OSError as error:
        raise UserError(f"cannot read the password file {path}: {error.strerror}") from None
    except UnicodeError:
        raise UserError(f"the password file {path} is not text in UTF-8 or UTF-16") from None
    lines = [line for line in text.replace("\r", "\n").split("\n") if line.strip(" \t\x1a")]
    if len(lines) != 1 or len(data) > LONGEST_PASSWORD:
        raise UserError(f"the password file {path} should hold one line: the password alone")
    return lines[0]


def tls_context(ca_file: Path | None, credentials: Credentials) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=ca_file)
    except ssl.SSLError:
        raise UserError(f"{ca_file} holds no certificate in PEM form") from None
    except OSError as error:
        raise UserError(f"cannot read the CA file {ca_file}: {error.strerror}") from None
    if credentials.client_cert:
        _load_certificate(context, credentials.client_cert, credentials.client_key)
    elif credentials.client_key:
        raise UserError("--client-key needs the certificate that it belongs to, in --client-cert")
    return context


def _load_certificate(context: ssl.SSLContext, certificate: Path, key: Path | None) -> None:
    def refuse_to_ask() -> NoReturn:  # a service has nobody to type it
        raise UserError(
            f"the key in {key or certificate} has a pass phrase. "
            "Make a copy without one: openssl pkey -in FILE -out COPY"
        )

    for path in (certificate, key or certificate):
        try:
            path.open("rb").close()
        except OSError as error:
            raise UserError(f"cannot read {path}: {error.strerror}") from None
    try:
        context.load_cert_chain(certificate, key, refuse_to_ask)
    except ssl.SSLError as error:
        if "MISMATCH" in str(error.reason) or "NO_CERTIFICATE" in str(error.reason):
            raise UserError(
                f"the key in {key or certificate} is not that of {certificate}"
            ) from None
        where = f"and {key} its key" if key else "with its key, unless --client-key gives that"
        raise UserError(f"{certificate} should hold a certificate in PEM form, {where}") from None
