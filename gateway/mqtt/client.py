"""One connection to a broker: paho's client, driven by the event loop."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import nullcontext, suppress
from typing import Any

import paho.mqtt.client as paho
from paho.mqtt.reasoncodes import ReasonCode

from gateway.mqtt.payloads import LARGEST_PACKET, Limits

KEEP_ALIVE_S = 15
TIMEOUT_S = 10
CLOSE_S = 1
MOST_INCOMING = 1000  # messages that wait to be received; any more are dropped
_CONNACK = 0  # no other answer has this packet id


class HungUp(Exception):
    """The broker has closed the connection, or has stopped answering."""


class Client:
    def __init__(self, client: paho.Client, limits: Limits, mqtt5: bool) -> None:
        self.limits, self.mqtt5 = limits, mqtt5
        self.last_error = ""
        self._paho = client
        self._loop = asyncio.get_running_loop()
        self.closed: asyncio.Future[None] = self._loop.create_future()
        self._descriptor: int | None = None
        self._answers: dict[int, asyncio.Future[Any]] = {}
        self._incoming: asyncio.Queue[tuple[str, bytes]] = asyncio.Queue(MOST_INCOMING)
        client.max_inflight_messages = 0  # `_window` does that: paho's cannot change once open
        client.on_log = self._note_error

    async def open(self, host: str, port: int) -> ReasonCode:
        """Returns the broker's answer. It raises OSError if there is no connection to ask on."""
        client = self._paho
        opening = self._loop.run_in_executor(None, client.connect, host, port, KEEP_ALIVE_S)
        try:
            await asyncio.wait([opening])
        except asyncio.CancelledError:  # a thread cannot be stopped
            opening.add_done_callback(self._abandon)
            raise
        if opening.result() != paho.MQTT_ERR_SUCCESS or not (opened := client.socket()):
            raise HungUp
        client.on_connect = lambda _, __, ___, *answer: self._settle(_CONNACK, answer)
        client.on_publish = lambda _, __, mid, reason, ___: self._settle(mid, reason)
        client.on_subscribe = lambda _, __, mid, reasons, ___: self._settle(mid, reasons)
        client.on_message = self._keep
        client.on_socket_close = lambda *_: self._hang_up()
        self._descriptor = opened.fileno()
        with (
            suppress(OSError),
            socket.fromfd(opened.fileno(), socket.AF_INET, socket.SOCK_STREAM) as same,
        ):
            same.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # under a WebSocket too
        self._loop.add_reader(self._descriptor, self._read)
        self._keep_alive()
        answer: tuple[ReasonCode, object] = await self._answer(_CONNACK)
        reason, stated = answer
        self.limits.retain &= bool(getattr(stated, "RetainAvailable", True))
        self.limits.qos = min(self.limits.qos, getattr(stated, "MaximumQoS", 1))
        self.limits.packet_size = getattr(stated, "MaximumPacketSize", LARGEST_PACKET)
        self._window = asyncio.Semaphore(getattr(stated, "ReceiveMaximum", 20))
        return reason

    async def send(
        self, topic: str, payload: str, qos: int = 1, retain: bool = False
    ) -> str | None:
        """Publishes within the limits. Returns the broker's reason if it refuses the message."""
        if not self.limits.fits(topic, payload):
            return f"its packets are limited to {self.limits.packet_size:,} bytes"
        qos, retain = min(qos, self.limits.qos), retain and self.limits.retain
        async with self._window if qos else nullcontext():
            self.check()
            sent = self._paho.publish(topic, payload, qos, retain)
            if sent.rc != paho.MQTT_ERR_SUCCESS:
                raise HungUp
            if sent.is_published():
                return None
            reason = await self._answer(sent.mid)
        return str(reason).lower() if reason.is_failure else None

    async def subscribe(self, *topics: str, qos: int = 0) -> None:
        self.check()
        _, mid = self._paho.subscribe([(topic, qos) for topic in topics])
        await self._answer(mid or _CONNACK)  # with no id, the connection has just closed

    async def receive(self) -> tuple[str, bytes]:
        """The next message's topic and payload."""
        if self._incoming.empty():
            self.check()
        topic, payload = await self._incoming.get()
        if not topic:
            raise HungUp
        return topic, payload

    def check(self) -> None:
        if self.closed.done():
            raise HungUp

    async def close(self, keep_will: bool) -> None:
        """With `keep_will` it sends no DISCONNECT, so the broker publishes the will."""
        try:
            if not keep_will and not self.closed.done():
                self._run(self._paho.disconnect)
                await asyncio.wait([self.closed], timeout=CLOSE_S)
        finally:
            if self._descriptor is not None:
                self._hang_up()

    def _abandon(self, opening: asyncio.Future[Any]) -> None:
        if not opening.exception():
            self._hang_up()

    async def _answer(self, mid: int) -> Any:
        self._watch_writes()
        answer = self._answers[mid] = self._loop.create_future()
        try:
            either = answer, self.closed
            await asyncio.wait(either, timeout=TIMEOUT_S, return_when=asyncio.FIRST_COMPLETED)
        finally:
            del self._answers[mid]
        if answer.done():
            return answer.result()
        silence = "" if self.closed.done() else f"no answer in {TIMEOUT_S} s"
        self._hang_up()
        raise HungUp(silence)

    def _settle(self, mid: int, value: object) -> None:
        if (answer := self._answers.get(mid)) and not answer.done():
            answer.set_result(value)

    def _keep(self, _: object, __: object, message: paho.MQTTMessage) -> None:
        with suppress(asyncio.QueueFull):
            self._incoming.put_nowait((message.topic, bytes(message.payload)))

    def _note_error(self, _: object, __: object, level: int, text: str) -> None:
        """paho tells only its log why a read failed."""
        if level == paho.MQTT_LOG_ERR:
            self.last_error = text

    def _read(self) -> None:
        self._run(self._paho.loop_read)
        # TLS may hold bytes that the socket no longer shows.
        if not self.closed.done() and getattr(self._paho.socket(), "pending", int)():
            self._loop.call_soon(self._read)

    def _keep_alive(self) -> None:
        if not self.closed.done():
            self._run(self._paho.loop_misc)
            self._loop.call_later(1, self._keep_alive)

    def _run(self, step: Callable[[], object]) -> None:
        try:
            if not self.closed.done():
                step()
        except Exception:  # paho raises all kinds for a packet that is not MQTT
            self._hang_up()
        self._watch_writes()

    def _watch_writes(self) -> None:
        if self._descriptor is not None and self._paho.want_write():
            self._loop.add_writer(self._descriptor, self._run, self._paho.loop_write)
        elif self._descriptor is not None:
            self._loop.remove_writer(self._descriptor)

    def _hang_up(self) -> None:
        if self.closed.done():
            return
        self.closed.set_result(None)
        if self._descriptor is not None:
            self._loop.remove_reader(self._descriptor)
            self._loop.remove_writer(self._descriptor)
            self._descriptor = None
        if opened := self._paho.socket():
            opened.close()
        with suppress(asyncio.QueueFull):
            self._incoming.put_nowait(("", b""))  # wakes `receive`; no real topic is empty
