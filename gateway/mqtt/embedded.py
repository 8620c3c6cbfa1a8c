"""The broker that runs inside the command when no other is given. It listens on loopback only."""

import logging
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from amqtt.broker import Broker as Amqtt
from amqtt.errors import BrokerError

from gateway.errors import UserError
from gateway.mqtt.connection import Broker

LOOPBACK = "127.0.0.1"
USUAL_PORT = 1883


@asynccontextmanager
async def embedded_broker(port: int = USUAL_PORT) -> AsyncIterator[Broker]:
    """On `port` if that is free, and otherwise (or if it is 0) on any other."""
    for name in ("amqtt", "transitions"):
        logging.getLogger(name).setLevel(logging.CRITICAL)  # they report every hang-up
    for choice in (port, 0, 0):
        try:
            chosen = _free_port(choice)
            server = Amqtt(
                {
                    "listeners": {"default": {"type": "tcp", "bind": f"{LOOPBACK}:{chosen}"}},
                    "plugins": {
                        "amqtt.plugins.authentication.AnonymousAuthPlugin": {
                            "allow_anonymous": True
                        }
                    },
                }
            )
            await server.start()
        except (OSError, BrokerError):
            continue
        try:
            yield Broker(LOOPBACK, chosen)
        finally:
            await server.shutdown()
        return
    raise UserError(f"cannot start a broker on {LOOPBACK}: give another with --mqtt")


def _free_port(port: int) -> int:
    with socket.create_server((LOOPBACK, port)) as probe:
        return int(probe.getsockname()[1])
