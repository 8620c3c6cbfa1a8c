"""Carries a publisher's messages to a broker that may come and go. It never subscribes."""

import asyncio
import time
from contextlib import suppress

from gateway.mqtt.client import Client
from gateway.mqtt.connection import (
    STEADY_S,
    Broker,
    BrokerAway,
    BrokerRefused,
    connect,
    retry_wait_s,
)
from gateway.mqtt.payloads import Message
from gateway.mqtt.publisher import Publisher
from gateway.words import Report

LAST_EVENTS_S = 3  # at a stop, for the events that are waiting; the journal has the rest


async def deliver(client: Client, publisher: Publisher, batch: list[Message]) -> None:
    """Tasks start in order, so the broker gets the messages in order."""
    results = await asyncio.gather(*(client.send(*each) for each in batch), return_exceptions=True)
    answers = []
    try:
        for result in results:
            if isinstance(result, BaseException):
                raise result
            answers.append(result)
    finally:
        publisher.answered(answers, time.monotonic())
    client.check()


class Transport:
    def __init__(self, publisher: Publisher, broker: Broker, notify: Report) -> None:
        self.tried = asyncio.Event()
        """Set once the first attempt to connect is over."""
        self.news = asyncio.Event()
        """Set it when the publisher may have more to send."""
        self._publisher, self._broker, self._notify = publisher, broker, notify
        self._finishing = asyncio.Event()
        self._finish_by = 0.0
        self._said: set[str] = set()
        publisher.notify = lambda note: self._say_once(f"{broker} {note}")

    def finish(self) -> None:
        """Have `run` deliver what it can of what is waiting, say goodbye and return."""
        self._finish_by = time.monotonic() + LAST_EVENTS_S
        self._finishing.set()
        self.news.set()

    async def run(self) -> None:
        """A refusal is an error at the first attempt, while someone is there to put it right."""
        publisher, failures = self._publisher, 0
        while True:
            last_chance, began = self._finishing.is_set(), time.monotonic()
            try:
                async with connect(self._broker, publisher.identifier, publisher.will) as client:
                    await self._serve(client)
                return
            except (BrokerAway, BrokerRefused) as error:
                if isinstance(error, BrokerRefused) and not self.tried.is_set():
                    raise
                if publisher.connected and time.monotonic() > began + STEADY_S:
                    failures = 0
                    self._said.clear()
                if not failures or publisher.connected or isinstance(error, BrokerRefused):
                    self._say_once(f"{str(error).rstrip('.')}. Events will wait; still trying.")
                self._said.add("away")
            finally:
                publisher.connected = False
            self.tried.set()
            if last_chance:
                return
            await _wait(self._finishing, retry_wait_s(failures))
            failures += 1

    async def _serve(self, client: Client) -> None:
        publisher = self._publisher
        if "away" in self._said:
            waiting = len(publisher.outbox)
            self._say_once(f"Connected to {self._broker}; {waiting} events to send.", "back")
        publisher.connect(client.limits)
        client.closed.add_done_callback(lambda _: self.news.set())
        self.tried.set()
        while True:
            self.news.clear()
            await deliver(client, publisher, publisher.take(time.monotonic()))
            now, is_finishing = time.monotonic(), self._finishing.is_set()
            has_more = publisher.has_news(now) or (is_finishing and publisher.is_recovering)
            if is_finishing and (not has_more or now >= self._finish_by):
                break
            await (asyncio.sleep(0) if has_more else _wait(self.news, publisher.next_due() - now))
        await deliver(client, publisher, publisher.goodbye(now))

    def _say_once(self, message: str, subject: str = "") -> None:
        """Until a connection has been steady, so that one which keeps failing fills no log."""
        if (subject or message) not in self._said:
            self._said.add(subject or message)
            self._notify(message)


async def _wait(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
