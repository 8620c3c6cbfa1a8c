"""Reaching an MQTT broker: its URL, what it will accept, and why a connection failed."""

import os
import ssl
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote, urlsplit

import paho.mqtt.client as paho
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from gateway.errors import UserError
from gateway.mqtt.client import Client, HungUp
from gateway.mqtt.credentials import PASSWORD_VARIABLE, Credentials, read_password, tls_context
from gateway.mqtt.payloads import Limits, Message, new_identifier

STEADY_S = 10  # a connection that ends sooner counts as one more failure

_RETRY_WAITS_S = (0.25, 0.5, 1, 2)
_PORTS = {"mqtt": 1883, "mqtts": 8883, "ws": 80, "wss": 443}
_ALIASES = {"tcp": "mqtt", "ssl": "mqtts", "tls": "mqtts"}
_USUAL_PATH = "/mqtt"
# Why a broker refuses a connection, as MQTT 5 numbers the reasons. paho converts 3.1.1's.
_BAD_LOGIN = (134, 135)
_OTHER_VERSION = (129, 130, 132)
_NO_RETAIN, _NO_QOS = 154, 155
_WRONG_PROTOCOL = (
    ssl.SSLError,
    paho.WebsocketConnectionError,
    ConnectionResetError,
    BrokenPipeError,
)
_STRICT_CHECKS = range(78, 95)  # OpenSSL's errors under X509_V_FLAG_X509_STRICT


class BrokerAway(UserError):
    """The broker cannot be reached, or has hung up. Trying again may work."""


class BrokerRefused(UserError):
    """The login or the certificate is wrong. Trying again will not help."""


@dataclass(frozen=True)
class Broker:
    host: str
    port: int
    user: str | None = None
    password: str | None = field(default=None, repr=False)
    tls: ssl.SSLContext | None = None
    path: str | None = None
    """Of a WebSocket."""
    mqtt5: bool = True
    """Whether to try MQTT 5 before 3.1.1."""

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        scheme = ("ws" if self.path else "mqtt") + ("s" if self.tls else "")
        return f"{scheme}://{host}:{self.port}{self.path or ''}"


def parse_broker(
    url: str, ca_file: Path | None = None, credentials: Credentials | None = None
) -> Broker:
    """No message quotes the URL, in case a password was typed into it."""
    shape = (
        "the broker's URL should look like mqtt://host:1883, mqtts://user@host:8883 "
        "or wss://host/mqtt"
    )
    url, credentials = url.strip(), credentials or Credentials()
    if ":" in url.split("://", 1)[-1].rpartition("@")[0]:
        raise UserError(
            "take the password out of the broker's URL, where other users of this computer "
            f"can see it, and set {PASSWORD_VARIABLE} or give --password-file instead"
        )
    try:
        parts = urlsplit(url if "://" in url else f"mqtt://{url}")
        host, port = parts.hostname, parts.port
        (host or "").encode("idna")
    except ValueError:
        raise UserError(shape) from None
    scheme = _ALIASES.get(parts.scheme, parts.scheme)
    path = (parts.path or _USUAL_PATH) if scheme in ("ws", "wss") else None
    bad_path = (" " in path or not path.isascii()) if path else parts.path.strip("/")
    if scheme not in _PORTS or not host or port == 0 or bad_path or parts.query or parts.fragment:
        raise UserError(shape)
    is_tls = scheme in ("mqtts", "wss")
    if not is_tls and (ca_file or credentials.client_cert or credentials.client_key):
        what = "a CA file" if ca_file else "a client certificate"
        raise UserError(f"{what} is only of use with an mqtts:// or wss:// broker")
    user = unquote(parts.username) if parts.username else None
    password = os.environ.get(PASSWORD_VARIABLE) if user else None
    if credentials.password_file:
        if not user:
            raise UserError("--password-file needs a user name in the broker's URL: user@host")
        password = read_password(credentials.password_file)
    tls = tls_context(ca_file, credentials) if is_tls else None
    return Broker(host, port or _PORTS[scheme], user, password, tls, path)


def retry_wait_s(failures: int) -> float:
    return _RETRY_WAITS_S[min(failures, len(_RETRY_WAITS_S) - 1)]


@asynccontextmanager
async def connect(
    broker: Broker, identifier: str | None = None, will: Message | None = None
) -> AsyncIterator[Client]:
    """One connection. Its failure, at the start or later, raises BrokerAway or BrokerRefused.

    If an error or a cancellation ends it, the broker publishes the will.
    """
    client = await _negotiate(broker, identifier or new_identifier(), will)
    keep_will = will is not None
    try:
        yield client
        keep_will = False
    except HungUp:
        raise BrokerAway(f"lost the broker at {broker}") from None
    finally:
        await client.close(keep_will)


async def _negotiate(broker: Broker, identifier: str, will: Message | None) -> Client:
    """Asks for less each time that the broker refuses. Only MQTT 5 has it say what is wrong."""
    limits, mqtt5 = Limits(), broker.mqtt5
    while True:
        client = Client(_paho_client(broker, identifier, will, limits, mqtt5), limits, mqtt5)
        asked = replace(limits)
        answer: ReasonCode | Exception
        try:
            answer = await client.open(broker.host, broker.port)
        except (OSError, HungUp) as error:
            answer = error
        except BaseException:
            await client.close(keep_will=True)
            raise
        code = answer.value if isinstance(answer, ReasonCode) else None
        if code == 0:
            return client
        await client.close(keep_will=True)
        if code == _NO_RETAIN and asked.retain:
            limits.retain = False
        elif code == _NO_QOS and asked.qos:
            limits.qos = 0
        elif mqtt5 and (isinstance(answer, HungUp) or code in _OTHER_VERSION):
            mqtt5 = False
        elif code in _BAD_LOGIN:
            raise BrokerRefused(f"{broker} refused the login. {_login_cure(broker)}")
        else:
            raise _explain(broker, answer, client.last_error)


def _paho_client(
    broker: Broker, identifier: str, will: Message | None, limits: Limits, mqtt5: bool
) -> paho.Client:
    client = paho.Client(
        CallbackAPIVersion.VERSION2,
        identifier,
        protocol=paho.MQTTv5 if mqtt5 else paho.MQTTv311,
        transport="websockets" if broker.path else "tcp",
        reconnect_on_failure=False,
    )
    if broker.user:
        client.username_pw_set(broker.user, broker.password)
    if broker.tls:
        client.tls_set_context(broker.tls)
    if broker.path:  # an origin would mark this program as a page
        client.ws_set_options(
            broker.path, lambda usual: {name: usual[name] for name in usual if name != "Origin"}
        )
    if will:
        client.will_set(will.topic, will.payload, limits.qos, limits.retain)
    return client


def _explain(broker: Broker, cause: ReasonCode | Exception, socket_error: str) -> UserError:
    if isinstance(cause, ssl.SSLCertVerificationError):
        return BrokerRefused(_why_untrusted(broker, cause))
    alert = f"{socket_error} {cause}".upper()
    if "ALERT" in alert and ("CERTIFICATE" in alert or "UNKNOWN_CA" in alert):
        return BrokerRefused(
            f"{broker} wants a client certificate that it trusts. "
            "Give one with --client-cert and --client-key."
        )
    reason = getattr(cause, "strerror", None) or str(cause)
    if not reason or isinstance(cause, _WRONG_PROTOCOL):
        reason = f"it hung up, or gave no answer in {_protocol_and_cure(broker)}"
    return BrokerAway(f"cannot reach the broker at {broker}: {reason}")


def _protocol_and_cure(broker: Broker) -> str:
    if broker.path:
        other = "has no TLS, use ws://" if broker.tls else "has TLS, use wss://"
        return f"WebSockets. Check the port and the path; if that port {other}"
    if broker.tls:
        return "TLS. If that port has no TLS, use mqtt://; it may also want --client-cert"
    return "plain MQTT. If that port has TLS, use mqtts://; if it is for WebSockets, ws://"


def _why_untrusted(broker: Broker, error: ssl.SSLCertVerificationError) -> str:
    cure = "Check the host's name, or give its authority's certificate with --ca-file."
    if error.verify_code in _STRICT_CHECKS:
        cure = (
            "Python 3.13 and later hold certificates to RFC 5280. Make the authority's again with "
            "`openssl req -x509 -addext keyUsage=critical,keyCertSign ...`, and sign the broker's "
            "again with `-copy_extensions copy`, by OpenSSL 3."
        )
    return f"the certificate of {broker} is not trusted: {error.verify_message.rstrip('.')}. {cure}"


def _login_cure(broker: Broker) -> str:
    if not broker.user:
        return f"Put a user name in the URL (user@host), and set {PASSWORD_VARIABLE}."
    if broker.password is None:
        return f"Set {PASSWORD_VARIABLE} to the password of {broker.user}, or give --password-file."
    return (
        f"Check the user name ({broker.user}), and the password in {PASSWORD_VARIABLE} "
        "or --password-file."
    )
