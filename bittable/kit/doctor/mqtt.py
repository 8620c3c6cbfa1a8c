"""Checks a broker by sending a message through it."""

import asyncio
import secrets

import aiomqtt

from gateway.errors import UserError
from gateway.mqtt.connection import LIVE_PREFIX, Broker, BrokerAway, connect
from gateway.mqtt.embedded import embedded_broker

from .finding import Finding, Verdict

ECHO_S = 3


def check_broker(broker: Broker | None, site: str) -> Finding:
    """Without one, checks that the built-in broker can run here."""
    # aiomqtt needs add_reader, which the default loop on Windows lacks.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        try:
            return runner.run(_check_given(broker, site) if broker else _check_built_in(site))
        except UserError as error:
            return Finding(Verdict.FIX, "broker", str(error))


async def _check_built_in(site: str) -> Finding:
    async with embedded_broker(port=0) as broker:
        if await _echoes(broker, site):
            return Finding(Verdict.OK, "broker", "the built-in one works. --mqtt checks another.")
    return Finding(Verdict.FIX, "broker", "the built-in one is silent. Use another, with --mqtt.")


async def _check_given(broker: Broker, site: str) -> Finding:
    try:
        if await _echoes(broker, site):
            return Finding(Verdict.OK, "broker", f"{broker} took a message and passed it on.")
    except BrokerAway as error:
        cure = (
            "Check its name, its port and whether it wants mqtts://, and that no firewall is in "
            "the way. Or leave out --mqtt to use the built-in broker."
        )
        return Finding(Verdict.FIX, "broker", f"{str(error).rstrip('.')}. {cure}")
    cure = f"Let this user read and write {LIVE_PREFIX}/{site}/#, or choose another --site."
    return Finding(Verdict.FIX, "broker", f"{broker} let us in, but passed nothing on. {cure}")


async def _echoes(broker: Broker, site: str) -> bool:
    """On a topic of its own and not retained, so that spectators see nothing."""
    topic = f"{LIVE_PREFIX}/{site}/doctor/{secrets.token_hex(4)}"
    async with connect(broker) as client:
        try:
            async with asyncio.timeout(ECHO_S):
                await client.subscribe(topic, qos=1)
                await client.publish(topic, b"{}", qos=1)
                await anext(client.messages)
        except (TimeoutError, aiomqtt.MqttError):  # some brokers hang up on a forbidden topic
            return False
    return True
