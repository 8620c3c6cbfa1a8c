"""Checks a broker by connecting as the gateway does, and publishing to each of its topics."""

import asyncio
import json
from contextlib import suppress

from gateway.core import GatewayCore
from gateway.errors import UserError
from gateway.live import gateway_id
from gateway.log.format import to_json
from gateway.log.record import Clock, LogRecord, iso_time
from gateway.mqtt.client import Client, HungUp
from gateway.mqtt.connection import Broker, BrokerAway, connect
from gateway.mqtt.embedded import embedded_broker
from gateway.mqtt.home_assistant import HomeAssistant, summary
from gateway.mqtt.payloads import LARGEST_STATE, limit_notes, refusal_note, will_of
from gateway.mqtt.radio_topic import describe_frame
from gateway.mqtt.topics import LIVE_PREFIX, status_topic, table_topic

from . import FIX, NOTE, OK, Finding

ECHO_S = 3
_RETAINED_S = 1  # for a retained message to come, if there is one
_HEADROOM = 256  # of a packet, for its topic


def check_broker(
    broker: Broker | None, site: str, table: int = 1, home_assistant: bool = False
) -> Finding:
    """Without one, checks that the built-in broker can run here."""
    trial = _Trial(site, table, home_assistant)
    # The MQTT client needs add_reader, which the default loop on Windows lacks.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        try:
            verdict, text = runner.run(trial.given(broker) if broker else trial.built_in())
        except UserError as error:
            verdict, text = FIX, str(error)
    return Finding(verdict, "broker", text)


class _Trial:
    """Nothing is retained, and no payload says that anything was played."""

    def __init__(self, site: str, table: int, home_assistant: bool) -> None:
        root, gateway, now = f"{LIVE_PREFIX}/{site}", gateway_id(table), Clock()()
        topic, state = table_topic(root, table), GatewayCore(table, b"", now).state(now, gateway)
        self._status_topic, self._state_topic = status_topic(root, gateway), f"{topic}/state"
        self._will = will_of(self._status_topic, {"gateway": gateway, "table": table})
        self._cure = f"Let this user read and write {root}/#, or choose another --site."
        check = {"id": f"t{table}-check-{now}", "time": iso_time(now), "table": table}
        self._messages = {
            self._status_topic: self._will.payload,
            self._state_topic: to_json(state),
            f"{topic}/event": to_json({"type": "check", **check, "session": None}),
            f"{topic}/radio": to_json(describe_frame(LogRecord(now, table, b"", 0))),
        }
        if home_assistant:
            assistant = HomeAssistant(root, site, table, gateway)
            self._messages[assistant.summary_topic] = to_json(summary(state))
            self._messages[assistant.winners_topic] = ""  # Home Assistant passes over an empty one
            self._messages |= {topic: to_json(config) for topic, config in assistant.discovery()}

    async def built_in(self) -> tuple[str, str]:
        async with embedded_broker(port=0) as broker:
            verdict, _ = await self.given(broker)
        if verdict == OK:
            return verdict, "the built-in one works. --mqtt checks another."
        return FIX, "the built-in one is silent. Use another, with --mqtt."

    async def given(self, broker: Broker) -> tuple[str, str]:
        try:
            async with connect(broker, will=self._will) as client:
                try:
                    verdict, text = await self._try(client)
                except HungUp:  # some brokers hang up on a forbidden topic
                    verdict, text = FIX, f"let us in, but hung up on a message. {self._cure}"
        except BrokerAway as error:
            cure = (
                "Check its name, its port and whether it wants mqtts://, and that no firewall is "
                "in the way. Or leave out --mqtt to use the built-in broker."
            )
            return FIX, f"{str(error).rstrip('.')}. {cure}"
        return verdict, f"{broker} {text}"

    async def _try(self, client: Client) -> tuple[str, str]:
        if await self._is_gateway_running(client):
            return NOTE, (
                "has this table's gateway online. The doctor published nothing, as that would "
                "show the table as offline. Stop the gateway for a full check."
            )
        for topic, payload in self._messages.items():
            if reason := await client.send(topic, payload):
                return FIX, refusal_note(topic, reason)
        limits = client.limits
        notes = list(limit_notes(limits))
        if limits.packet_size < LARGEST_STATE:
            return FIX, " It ".join(notes)
        # Without MQTT 5 and QoS 1 a broker refuses in silence, so only an echo proves anything.
        says_so = client.mqtt5 and limits.qos
        topics = [self._state_topic] if says_so else self._messages
        unheard = await _unechoed(client, {topic: self._messages[topic] for topic in topics})
        if unheard and not says_so:
            return FIX, f"let us in, but passed nothing on from {unheard[0]}. {self._cure}"
        if not await self._takes_a_full_table(client, needs_echo=not says_so):
            return FIX, (
                f"does not take a message of {LARGEST_STATE:,} bytes, which the state of a large "
                "table may be. Raise its limit (message_size_limit in Mosquitto)."
            )
        if unheard:
            notes.append(
                "takes the gateway's messages but does not let this user read them, so the "
                "spectator page stays empty. Allow reading, or give the gateway --no-page."
            )
        if notes:
            return NOTE, " It ".join(notes)
        return OK, "took a message and passed it on."

    async def _is_gateway_running(self, client: Client) -> bool:
        with suppress(TimeoutError, ValueError, AttributeError):
            async with asyncio.timeout(_RETAINED_S):
                await client.subscribe(self._status_topic)
                _, status = await client.receive()
                return json.loads(status).get("online") is True
        return False

    async def _takes_a_full_table(self, client: Client, needs_echo: bool) -> bool:
        topic = self._state_topic
        payload = self._messages[topic].ljust(LARGEST_STATE - _HEADROOM)
        try:
            if needs_echo:
                return not await _unechoed(client, {topic: payload})
            return not await client.send(topic, payload)
        except HungUp:
            return False


async def _unechoed(client: Client, messages: dict[str, str]) -> list[str]:
    """The topics on which the message does not come back."""
    waiting = {topic: text.encode() for topic, text in messages.items()}
    with suppress(TimeoutError):
        async with asyncio.timeout(ECHO_S):
            await client.subscribe(*messages)
            for topic, text in messages.items():
                await client.send(topic, text)
            while waiting:
                topic, payload = await client.receive()
                if waiting.get(topic) == payload:
                    del waiting[topic]
    return list(waiting)
