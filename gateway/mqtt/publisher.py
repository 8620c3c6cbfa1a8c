"""What to publish and when, as docs/mqtt.md lays it out. It does no I/O.

A transport calls `take` for a batch, sends it in order, and gives the broker's answers to
`answered`. One batch is on its way at a time. `now` is in seconds.
"""

import math
from collections import deque
from collections.abc import Callable, Iterator
from itertools import takewhile
from typing import Protocol

from gateway.log.format import to_json
from gateway.log.record import LogRecord
from gateway.mqtt.home_assistant import HomeAssistant, summary
from gateway.mqtt.payloads import (
    LARGEST_PACKET,
    Limits,
    Message,
    fitted_state,
    limit_notes,
    new_identifier,
    refusal_note,
    will_of,
)
from gateway.mqtt.radio_topic import describe_frame
from gateway.mqtt.topics import STATE_EVERY_S, status_topic, table_topic
from gateway.words import Event, Json, Report

EVENTS_IN_FLIGHT = 20
FRAMES_WAITING = 256
STATUS_EVERY_S = 5
REFUSED_WAIT_S = 2
_QUIET_CHECK_S = 0.5  # the state also changes with time alone
_SMALL_STATE = 1024  # bytes, which no broker drops a client for
_HANG_UPS_TO_BELIEVE = 3


class EventQueue(Protocol):
    def __len__(self) -> int: ...

    def peek(self, most: int) -> list[Event]: ...

    def remove(self, count: int) -> None: ...


class Publisher:
    def __init__(
        self,
        root: str,
        outbox: EventQueue,
        states: Callable[[], list[Json]],
        status: Callable[[], Json],
    ) -> None:
        """`states` has one for each table."""
        self.outbox = outbox
        self.notify: Report = lambda note: None
        """A note follows the broker's name in a sentence."""
        self.connected = False
        self.is_recovering = False
        """The events and the state are not yet ready."""
        self.refused: dict[str, str] = {}
        """The topics whose last message the broker refused, with its reasons."""
        self.home_assistant: HomeAssistant | None = None
        self.on_acknowledged: Callable[[], None] = lambda: None
        self.has_readers: Callable[[str], bool] = lambda topic: True
        """False if nobody subscribes to a topic, which only the built-in broker can tell."""
        self.identifier = new_identifier()
        """The same at each reconnection, so that the broker drops a dead connection at once."""
        self.will = will_of(status_topic(root, status()["gateway"]), status())
        self._root, self._states, self._status = root, states, status
        self._limits, self._largest = Limits(), LARGEST_PACKET
        self._frames: deque[LogRecord] = deque(maxlen=FRAMES_WAITING)
        self._batch: list[Message] = []
        self._events: list[Event] = []  # of that batch
        self._retained: dict[str, tuple[Json, float]] = {}  # by topic, with when it was sent
        self._winners_sent: deque[Message] = deque(maxlen=EVENTS_IN_FLIGHT)
        self._fatal_sizes: list[int] = []  # of states that have each ended a connection, in a row
        self._status_due = self._events_due = self._state_due = self._state_sent = -math.inf

    def connect(self, limits: Limits) -> None:
        """A broker that has restarted may have lost what it retained, so all is sent again."""
        self.connected, self._limits = True, limits
        limits.packet_size = min(limits.packet_size, self._largest)
        self._retained.clear()
        self._status_due = self._events_due = self._state_due = -math.inf
        for note in limit_notes(limits):
            self.notify(note)

    def add(self, heard: LogRecord, is_news: bool = True) -> bool:
        """After each frame, once its events are in the outbox. Whether it gives `take` any work."""
        if is_sent := self.connected and self.has_readers(self._topic(heard.table, "radio")):
            self._frames.append(heard)
        if is_news:
            self._state_due = min(self._state_due, self._state_sent + STATE_EVERY_S)
        return is_sent or is_news

    def has_news(self, now: float) -> bool:
        """Whether frames or events are ready to go."""
        return bool(self._frames or (self.outbox and self._may_send_events(now)))

    def next_due(self) -> float:
        """When to call `take` again, if there is no news before then."""
        return self._status_due if self.is_recovering else min(self._status_due, self._state_due)

    def take(self, now: float) -> list[Message]:
        if self._batch or not self.connected:
            return []
        batch = self._batch = []
        if now >= self._status_due:
            if self.home_assistant and (self._status_due == -math.inf or not self._limits.retain):
                batch += (_message(*each, retain=True) for each in self.home_assistant.discovery())
            batch.append(_message(self.will.topic, self._status(), retain=True))
            self._status_due = now + STATUS_EVERY_S
        self._events = self.outbox.peek(EVENTS_IN_FLIGHT) if self._may_send_events(now) else []
        batch += self._event_messages(self._events)
        while self._frames:
            heard = self._frames.popleft()
            batch.append(_message(self._topic(heard.table, "radio"), describe_frame(heard), qos=0))
        if now >= self._state_due and not self.is_recovering:
            self._state_due = now + _QUIET_CHECK_S
            for state in self._states():
                batch += self._state_messages(state, now)
        return batch

    def goodbye(self, now: float, events: int = 0) -> list[Message]:
        """The last batch, with up to this many of the events that are waiting."""
        self.connected = False
        batch = list(self._event_messages(self.outbox.peek(events)[len(self._events) :]))
        self._retained.clear()
        for state in () if self.is_recovering else self._states():
            batch += self._state_messages(state | {"heard": False}, now)
        batch.append(_message(self.will.topic, self._status() | {"online": False}, retain=True))
        self._batch, self._events = batch, []
        return batch

    def answered(self, answers: list[str | None], now: float) -> None:
        """For each message in turn, until the connection broke: the reason, if it was refused."""
        batch, events, self._batch, self._events = self._batch, self._events, [], []
        to_events = []
        for message, reason in zip(batch, answers, strict=False):
            if reason and message.qos:
                self.refused[message.topic] = reason
                self.notify(refusal_note(message.topic, reason))
            else:
                self.refused.pop(message.topic, None)
            if message.topic.endswith("/event"):
                to_events.append(reason)
            elif message.topic.endswith("/winners"):
                self._winners_sent.append(message)
            elif message.topic.endswith("/state"):
                self._fatal_sizes.clear()
        if any(to_events):
            self._events_due = now + REFUSED_WAIT_S
        if taken := events[: len(list(takewhile(lambda reason: not reason, to_events)))]:
            if self.home_assistant:
                self.home_assistant.note(taken)
            self.outbox.remove(len(taken))
            self.on_acknowledged()
        self._learn_size_limit(batch[len(answers) :])

    def _learn_size_limit(self, unanswered: list[Message]) -> None:
        """A broker may hang up on a large message without having stated any limit."""
        sizes = (len(message.payload) for message in unanswered if message.topic.endswith("/state"))
        self._fatal_sizes += (size for size in sizes if size > _SMALL_STATE)
        if len(self._fatal_sizes) >= _HANG_UPS_TO_BELIEVE:
            self._largest = self._limits.packet_size = min(self._fatal_sizes) // 2
            self._fatal_sizes.clear()
            self.notify(
                "hangs up on each large message, so the state is cut short. Raise its limit "
                "(max_packet_size and message_size_limit in Mosquitto), and start the gateway "
                "again."
            )

    def _may_send_events(self, now: float) -> bool:
        return now >= self._events_due and not self.is_recovering

    def _event_messages(self, events: list[Event]) -> Iterator[Message]:
        """A round's winners go before its end, so that they are never the only thing lost."""
        assistant = self.home_assistant
        for event in events:
            if assistant and (winners := assistant.winners(event, events)):
                message = _message(assistant.winners_topic, winners)
                if message not in self._winners_sent:
                    yield message
            yield _message(self._topic(event["table"], "event"), event)

    def _state_messages(self, state: Json, now: float) -> Iterator[Message]:
        topic, assistant = self._topic(state["table"], "state"), self.home_assistant
        # Another gateway of this table may have stopped, and left its last word retained.
        repeats = state["heard"] or not self._limits.retain
        if self._is_due(topic, state | {"time": None}, repeats, now):
            self._state_sent = now
            yield Message(topic, fitted_state(state, topic, self._limits), retain=True)
        if assistant and self._is_due(assistant.summary_topic, summary(state), repeats, now):
            yield _message(assistant.summary_topic, summary(state), retain=True)

    def _is_due(self, topic: str, content: Json, repeats: bool, now: float) -> bool:
        """If so, it counts as sent."""
        sent, sent_at = self._retained.get(topic, (None, now))
        if is_due := content != sent or (repeats and now >= sent_at + STATUS_EVERY_S):
            self._retained[topic] = content, now
        return is_due

    def _topic(self, table: int, leaf: str) -> str:
        return f"{table_topic(self._root, table)}/{leaf}"


def _message(topic: str, payload: Json, qos: int = 1, retain: bool = False) -> Message:
    return Message(topic, to_json(payload), qos, retain)
