"""Reaching an MQTT broker: its URL, TLS, the password, and why a connection failed."""

import logging
import os
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

import aiomqtt

from gateway.errors import UserError
from gateway.mqtt.topics import LIVE_PREFIX as LIVE_PREFIX
from gateway.mqtt.topics import REPLAY_PREFIX as REPLAY_PREFIX
from gateway.mqtt.topics import check_site as check_site

PASSWORD_VARIABLE = "BITTABLE_MQTT_PASSWORD"
KEEP_ALIVE_S = 15
TIMEOUT_S = 10

_RETRY_WAITS_S = (0.25, 0.5, 1, 2)
_PORTS = {"mqtt": 1883, "mqtts": 8883}
_BAD_LOGIN = (4, 5, 134, 135)  # as MQTT 3.1.1 and 5 number them


def _is_not_a_late_acknowledgement(record: logging.LogRecord) -> bool:
    """aiomqtt logs a traceback when the broker answers a request that has been cancelled."""
    return not (record.exc_info and record.exc_info[0] is KeyError)


_LOGGER = logging.getLogger(__name__)
_LOGGER.addFilter(_is_not_a_late_acknowledgement)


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

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{'mqtts' if self.tls else 'mqtt'}://{host}:{self.port}"


def parse_broker(url: str, ca_file: Path | None = None) -> Broker:
    """No message quotes the URL, in case a password was typed into it."""
    shape = "the broker's URL should look like mqtt://host:1883 or mqtts://user@host:8883"
    url = url.strip()
    if ":" in url.split("://", 1)[-1].rpartition("@")[0]:
        raise UserError(
            "take the password out of the broker's URL, where other users of this computer "
            f"can see it, and set {PASSWORD_VARIABLE} instead"
        )
    try:
        parts = urlsplit(url if "://" in url else f"mqtt://{url}")
        host, port = parts.hostname, parts.port
        (host or "").encode("idna")
    except ValueError:
        raise UserError(shape) from None
    extras = parts.path.strip("/") or parts.query or parts.fragment
    if parts.scheme not in _PORTS or not host or port == 0 or extras:
        raise UserError(shape)
    if ca_file and parts.scheme != "mqtts":
        raise UserError("a CA file is only of use with an mqtts:// broker")
    user = unquote(parts.username) if parts.username else None
    password = os.environ.get(PASSWORD_VARIABLE) if user else None
    tls = _tls_context(ca_file) if parts.scheme == "mqtts" else None
    return Broker(host, port or _PORTS[parts.scheme], user, password, tls)


def _tls_context(ca_file: Path | None) -> ssl.SSLContext:
    try:
        return ssl.create_default_context(cafile=ca_file)
    except ssl.SSLError:
        raise UserError(f"{ca_file} holds no certificate in PEM form") from None
    except OSError as error:
        raise UserError(f"cannot read the CA file {ca_file}: {error.strerror}") from None


def retry_wait_s(failures: int) -> float:
    return _RETRY_WAITS_S[min(failures, len(_RETRY_WAITS_S) - 1)]


@asynccontextmanager
async def connect(
    broker: Broker,
    *,
    identifier: str | None = None,
    will: aiomqtt.Will | None = None,
    incoming_limit: int = 1000,
) -> AsyncIterator[aiomqtt.Client]:
    """One connection. Its failure, at the start or later, raises BrokerAway or BrokerRefused."""
    client = aiomqtt.Client(
        broker.host,
        broker.port,
        username=broker.user,
        password=broker.password,
        identifier=identifier,
        logger=_LOGGER,
        will=will,
        tls_context=broker.tls,
        keepalive=KEEP_ALIVE_S,
        timeout=TIMEOUT_S,
        max_queued_incoming_messages=incoming_limit,
        socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
    )
    client.pending_calls_threshold = 1000  # above it, aiomqtt logs a warning at each publish
    try:
        async with AsyncExitStack() as stack:
            try:
                await stack.enter_async_context(client)
            except aiomqtt.MqttError as error:
                raise _explain(broker, error) from None
            yield client
    except aiomqtt.MqttError:
        raise BrokerAway(f"lost the broker at {broker}") from None


def _explain(broker: Broker, error: aiomqtt.MqttError) -> UserError:
    cause = error.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        return BrokerRefused(
            f"the certificate of {broker} is not trusted: {cause.verify_message.rstrip('.')}. "
            "Check the host's name, or give its authority's certificate with --ca-file."
        )
    if isinstance(error, aiomqtt.MqttCodeError) and error.rc in _BAD_LOGIN:
        if not broker.user:
            cure = f"Put a user name in the URL (user@host), and set {PASSWORD_VARIABLE}."
        elif broker.password is None:
            cure = f"Set {PASSWORD_VARIABLE} to the password of {broker.user}."
        else:
            cure = f"Check the user name ({broker.user}) and the password in {PASSWORD_VARIABLE}."
        return BrokerRefused(f"{broker} refused the login. {cure}")
    reason = cause.strerror if isinstance(cause, OSError) and cause.strerror else error
    return BrokerAway(f"cannot reach the broker at {broker}: {reason}")
