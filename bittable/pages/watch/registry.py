"""Every table that has been heard of, and who is looking at each. It does no I/O."""

import json
import re
from collections import deque
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import count
from operator import itemgetter
from typing import Any, NamedTuple

from bittable.classroom.names import Names, SeatNames
from bittable.games.fields import Junk
from bittable.pages import page_state
from bittable.pages.viewer import Viewer, Visitor, encode
from bittable.pages.watch.restarts import Restarts
from bittable.pages.watch.sources import GatewayStatus, Source, Sources
from gateway.mqtt.payloads import LARGEST_STATE
from gateway.mqtt.topics import LIVE_PREFIX, REPLAY_PREFIX
from gateway.recent import Recent
from gateway.scores import Standing
from gateway.words import LOCAL_SITE, Json
from protocol.frames import TABLES

MAX_PAYLOAD_BYTES = LARGEST_STATE
MAX_TABLES = 500
MAX_GATEWAYS = 2 * MAX_TABLES
MAX_ID = 100
COMMENTS_KEPT = 40
IDS_KEPT = 512  # a gateway repeats at most one window of events after an outage
THE_LIST = ""  # what a viewer of no one table looks at
THE_PLAYERS = "players"  # and one who is looking for a name

TOPICS = tuple(
    f"{prefix}/+/{rest}"
    for prefix in (LIVE_PREFIX, REPLAY_PREFIX)
    for rest in ("table/+/state", "table/+/event", "gateway/+/status")
)
_LISTED_FIELDS = ("game", "game_title", "phase", "paused", "round", "game_round")
_NO_NAMES = Names()
_NO_PLAYERS = encode("players", tables=[], hidden=True)
_TOPIC = re.compile(
    rf"(?P<root>(?P<prefix>{LIVE_PREFIX}|{REPLAY_PREFIX})/(?P<site>[\w-]{{1,32}}))/"
    r"(?:table/(?P<number>[1-9]\d?)/(?P<leaf>state|event)|gateway/(?P<gateway>[^/]{1,100})/status)",
    re.ASCII,
)


class Message(NamedTuple):
    """Encoded once for the class, and once for anyone else."""

    kind: str
    named: bytes
    nameless: bytes

    def for_visitor(self, visitor: Visitor) -> bytes:
        return self.named if visitor >= Visitor.CLASS else self.nameless


def _message(kind: str, named: object, nameless: object, field: str = "") -> Message:
    """It has one field, which by default has the name of its kind."""
    field = field or kind
    encoded = encode(kind, **{field: named})
    without_names = encoded if nameless == named else encode(kind, **{field: nameless})
    return Message(kind, encoded, without_names)


def _broker_message(connected: bool) -> Message:
    return _message("broker", connected, connected, field="connected")


_NO_STATE = _message("state", None, None)


class WatchedTable:
    def __init__(self, site: str, number: int, replay: bool, names: SeatNames) -> None:
        self.site, self.number, self.replay, self.names = site, number, replay, names
        self.id = table_id(site, number, replay)
        self.title = f"Table {number}" if site == LOCAL_SITE else f"{site} · Table {number}"
        self.state: Json | None = None
        self.first_round: tuple[object, int] = None, 1
        """Of the game on show, after its session."""
        self.heard = self.two_rooms = False
        self.is_outdated = False
        """A state may have been missed, which a node that lacks the retained one cannot make up."""
        self.sources = Sources()
        self.restarts = Restarts()
        self.boards: dict[int, str | None] = {}
        self.gateway = GatewayStatus(online=False)
        self.quiet: str | None = "gateway"
        """What has gone quiet, the gateway or the table, or "outdated"; None while it is live."""
        self.histories: dict[int, Any] | None = None
        self.comments: deque[tuple[Json, Json]] = deque(maxlen=COMMENTS_KEPT)
        """Each with its name, and without."""
        self.event_ids: deque[str] = deque(maxlen=IDS_KEPT)

    def check_quiet(self, now: float) -> bool:
        """Whether that changed."""
        before, were_two = self.quiet, self.two_rooms
        self.two_rooms = self.sources.are_two(now)
        if self.gateway.is_quiet(now):
            self.quiet = "gateway"
        elif self.is_outdated and self.heard:
            self.quiet = "outdated"
        else:
            self.quiet = None if self.heard else "table"
        if self.replay and self.quiet and not before:
            self.event_ids.clear()  # the same log may be played again
        return (self.quiet, self.two_rooms) != (before, were_two)

    def named_seats(self) -> list[tuple[str, bool, int, dict[str, str]]]:
        seats = self.state["seats"] if self.state else ()
        return [
            (name, present, seat, self.names.link_terms(name, seat, self.boards.get(seat)))
            for name, present, seat in map(itemgetter("name", "present", "seat"), seats)
            if name
        ]

    def state_message(self, state: Json) -> Message:
        named = state | self.heading()
        seats = [seat | {"name": None} if seat["name"] else seat for seat in state["seats"]]
        return _message("state", named, named | {"seats": seats, "question": None})

    def heading(self) -> Json:
        return {
            "title": self.title,
            "replay": self.replay,
            "quiet": self.quiet,
            "two_rooms": self.two_rooms,
        }


def _comments_message(comments: Collection[tuple[Json, Json]]) -> Message:
    return _message("comments", [each[0] for each in comments], [each[1] for each in comments])


def table_id(site: str, number: int, replay: bool = False) -> str:
    return f"{'replay/' if replay else ''}{site}/{number}"


class TableRegistry:
    def __init__(self, names: Names) -> None:
        self._names = names
        self._tables: dict[str, WatchedTable] = {}
        self._own: WatchedTable | None = None
        self._picture = ""  # of its question
        self._viewers: dict[str, dict[Viewer, Visitor]] = {}
        self._sent: dict[str, dict[str, Message]] = {}
        """By what is looked at, the last message of each kind, which is what a newcomer gets."""
        self._gateways = Recent[tuple[str, str], GatewayStatus](MAX_GATEWAYS)
        self._comment_ids = count()
        self._connected = False
        self._publish(THE_LIST, _message("tables", [], []))

    @contextmanager
    def admit(self, wanted: str, visitor: Visitor = Visitor.ANYONE) -> Iterator[Viewer]:
        """A viewer who has been told everything so far. The table need not have been heard yet."""
        if wanted == THE_PLAYERS:
            self._list_players()
        so_far = list(self._sent.get(wanted, {}).values())
        if wanted not in (THE_LIST, THE_PLAYERS):
            comments = self._tables[wanted].comments if wanted in self._tables else ()
            so_far = [_NO_STATE, *so_far, _comments_message(comments)]
        viewer = Viewer()
        for message in (_broker_message(self._connected or self._is_own(wanted)), *so_far):
            viewer.show(message.kind, message.for_visitor(visitor))
        self._viewers.setdefault(wanted, {})[viewer] = visitor
        try:
            yield viewer
        finally:
            del self._viewers[wanted][viewer]
            if not self._viewers[wanted]:
                del self._viewers[wanted]

    def set_connected(self, connected: bool) -> None:
        self._connected = connected
        for table in self._tables.values():
            table.is_outdated |= not (connected or table is self._own)
        for wanted in self._viewers:
            if not self._is_own(wanted):
                self._show(wanted, _broker_message(connected))

    def add_own_table(self, site: str, number: int, names: SeatNames) -> None:
        """One that runs in this program. It needs no broker, and the broker's copy is ignored."""
        self._own = WatchedTable(site, number, False, names)

    def apply_own_state(
        self,
        state: Json,
        now: float,
        question: Json | None = None,
        standings: Mapping[int, Standing] | None = None,
    ) -> None:
        """With what is in no payload: a question's text, and the laptop's dealer's standings."""
        assert self._own
        question = question and dict(question)
        picture = question.pop("picture") if question else ""
        with suppress(Junk):
            source = Source(self._gateway("", "", now), state, now)
            self._take_state(self._own, source, question, standings)
            if picture != self._picture:  # it is too big to go with every state
                self._picture = picture
                self._publish(self._own.id, _message("picture", picture, ""))

    def apply_own_event(self, event: Json) -> None:
        assert self._own
        with suppress(Junk):
            self._take_event(self._own, event)

    def forget_own_comments(self) -> None:
        assert self._own
        self._own.comments.clear()
        self._own.restarts = Restarts()
        self._show(self._own.id, _comments_message(()))

    def _is_own(self, wanted: str) -> bool:
        return self._own is not None and self._own.id == wanted

    def on_mqtt_message(self, topic: str, payload: bytes, now: float) -> None:
        """Drops one that is junk, or over a limit. `now` is in seconds."""
        with suppress(ValueError, RecursionError):
            self._take_message(topic, payload, now)

    def tick(self, now: float) -> None:
        """Notices silence, and brings the list up to date. Call it a few times a second."""
        listed = []
        for table in self._in_order():
            if source := table.sources.successor(now):
                self._take_state(table, source)
            if state := table.state:
                if table.check_quiet(now):
                    self._publish(table.id, table.state_message(state))
                summary = {field: state[field] for field in _LISTED_FIELDS}
                summary["named"] = any(seat["name"] for seat in state["seats"])
                summary["own"] = table is self._own
                players = sum(seat["present"] for seat in state["seats"])
                listed.append({"id": table.id, "players": players, **table.heading(), **summary})
        nameless = [each | {"named": False} for each in listed]
        self._publish(THE_LIST, _message("tables", listed, nameless))
        if THE_PLAYERS in self._viewers:
            self._list_players()

    def _in_order(self) -> list[WatchedTable]:
        return sorted(self._tables.values(), key=lambda it: (it.replay, it.site.lower(), it.number))

    def _list_players(self) -> None:
        tables = [
            {
                "id": table.id,
                "title": table.title,
                "live": not table.quiet,
                "own": table is self._own,
                "seats": seats,
            }
            for table in self._in_order()
            if (seats := table.named_seats())
        ]
        named = encode("players", tables=tables, hidden=False)
        self._publish(THE_PLAYERS, Message("players", named, _NO_PLAYERS))

    def _take_message(self, topic: str, payload: bytes, now: float) -> None:
        match = _TOPIC.fullmatch(topic)
        if not match or len(payload) > MAX_PAYLOAD_BYTES:
            raise Junk
        fields = json.loads(payload or b"{}")
        if not isinstance(fields, dict):
            raise Junk
        if match["gateway"]:
            gateway = self._gateway(match["root"], match["gateway"], now)
            gateway.online = fields.get("online") is True
            return
        site, number, replay = match["site"], int(match["number"]), match["prefix"] == REPLAY_PREFIX
        if number > TABLES:
            raise Junk
        name = table_id(site, number, replay)
        if self._is_own(name):
            return
        table = self._tables.get(name) or WatchedTable(site, number, replay, self._names.at(site))
        if match["leaf"] == "event":
            self._take_event(table, fields)
        elif payload:
            gateway = self._gateway(match["root"], str(fields.get("gateway"))[:MAX_ID], now)
            self._take_state(table, Source(gateway, fields, now))
        else:  # how a retained message is cleared
            self._forget(table)

    def _gateway(self, root: str, identity: str, now: float) -> GatewayStatus:
        """Notes that it has just been heard from."""
        gateway = self._gateways.get((root, identity)) or GatewayStatus()
        gateway.news_at = now
        return self._gateways.keep((root, identity), gateway)

    def _take_state(
        self,
        table: WatchedTable,
        source: Source,
        question: Json | None = None,
        standings: Mapping[int, Standing] | None = None,
    ) -> None:
        payload = source.payload
        state = page_state.table_state(payload, table.number, table.names, standings)
        state["question"] = question if state["tally"] else None
        histories = page_state.histories(payload)
        chart = histories != table.histories and page_state.chart(
            histories, state["round"], page_state.resumed_seats(payload)
        )
        self._keep(table)
        # Only the broker's live topics can have two sources.
        if not (table.replay or table is self._own or table.sources.offer(source)):
            return
        table.gateway, table.is_outdated = source.gateway, False
        table.state, table.histories, table.heard = state, histories, payload.get("heard") is True
        table.boards = page_state.boards(payload)
        state["restart"] = table.restarts.news(payload, state, table.boards, source.at)
        table.first_round = payload.get("session"), payload.get("first_round", 1)
        table.check_quiet(source.at)
        self._publish(table.id, table.state_message(state))
        if chart:
            self._publish(table.id, _message("history", chart, chart))

    def _take_event(self, table: WatchedTable, event: Json) -> None:
        session, first = table.first_round
        first = first if event.get("session") == session else 1
        comment = page_state.comment(event, table.number, table.names, first)
        nameless = page_state.comment(event, table.number, _NO_NAMES, first)
        identity = event.get("id")
        if not isinstance(identity, str) or len(identity) > MAX_ID:
            raise Junk
        self._keep(table)
        shown = table.sources.shown
        if table.two_rooms and shown and event.get("session") != shown.session:
            return
        if comment and nameless and identity not in table.event_ids:
            table.event_ids.append(identity)
            numbered = {"id": next(self._comment_ids)}
            table.comments.append((comment | numbered, nameless | numbered))
            message = _message("comment", *table.comments[-1])
            for viewer, visitor in self._viewers.get(table.id, {}).items():
                viewer.tell(message.for_visitor(visitor))

    def _keep(self, table: WatchedTable) -> None:
        """At the limit, the table that has been quiet for longest makes way; a live one never."""
        if table.id not in self._tables and len(self._tables) >= MAX_TABLES:
            quiet = [kept for kept in self._tables.values() if kept.quiet and kept is not self._own]
            if not quiet:
                raise Junk
            self._forget(min(quiet, key=lambda other: other.gateway.news_at))
        self._tables[table.id] = table

    def _forget(self, table: WatchedTable) -> None:
        self._tables.pop(table.id, None)
        self._sent.pop(table.id, None)
        self._show(table.id, _NO_STATE)

    def _publish(self, wanted: str, message: Message) -> None:
        sent = self._sent.setdefault(wanted, {})
        if sent.get(message.kind) != message:
            sent[message.kind] = message
            self._show(wanted, message)

    def _show(self, wanted: str, message: Message) -> None:
        for viewer, visitor in self._viewers.get(wanted, {}).items():
            viewer.show(message.kind, message.for_visitor(visitor))
