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
from gateway.scores import Standing
from gateway.words import Json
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

    named: bytes
    nameless: bytes

    def for_visitor(self, visitor: Visitor) -> bytes:
        return self.named if visitor >= Visitor.CLASS else self.nameless


def _message(kind: str, named: object, nameless: object) -> Message:
    """Its one field has the name of its kind."""
    encoded = encode(kind, **{kind: named})
    return Message(encoded, encoded if nameless == named else encode(kind, **{kind: nameless}))


def _for_all(kind: str, **fields: object) -> Message:
    encoded = encode(kind, **fields)
    return Message(encoded, encoded)


_NO_STATE = _for_all("state", state=None)
_CONNECTED = _for_all("broker", connected=True)


class WatchedTable:
    def __init__(self, site: str, number: int, replay: bool, names: SeatNames) -> None:
        self.site, self.number, self.replay, self.names = site, number, replay, names
        self.title = f"Table {number}" if site == "local" else f"{site} · Table {number}"
        self.state: Json | None = None
        self.first_round: tuple[object, int] = None, 1
        """Of the game on show, after its session."""
        self.question: Json | None = None
        self.picture = ""
        self.standings: Mapping[int, Standing] | None = None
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
        self.sent: dict[str, Message] = {}
        """The last message on each subject, which is also what a newcomer gets."""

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
        self.dropped = 0
        """Messages that were junk, or over a limit."""
        self._names = names
        self._tables: dict[str, WatchedTable] = {}
        self._own: tuple[str, WatchedTable] | None = None
        self._viewers: dict[str, dict[Viewer, Visitor]] = {}
        self._gateways: dict[tuple[str, str], GatewayStatus] = {}
        self._comment_ids = count()
        self._listing = _for_all("tables", tables=[])
        self._players = _for_all("players", tables=[])
        self._broker = _for_all("broker", connected=False)

    @contextmanager
    def admit(self, wanted: str, visitor: Visitor = Visitor.ANYONE) -> Iterator[Viewer]:
        """A viewer who has been told everything so far. The table need not have been heard yet."""
        so_far = {"broker": _CONNECTED if self._is_own(wanted) else self._broker}
        table = self._tables.get(wanted)
        if wanted == THE_LIST:
            so_far["tables"] = self._listing
        elif wanted == THE_PLAYERS:
            self._list_players()
            so_far["players"] = self._players
        else:
            so_far |= {"state": _NO_STATE} | (table.sent if table else {})
            so_far["comments"] = _comments_message(table.comments if table else ())
        viewer = Viewer()
        for subject, message in so_far.items():
            viewer.show(subject, message.for_visitor(visitor))
        self._viewers.setdefault(wanted, {})[viewer] = visitor
        try:
            yield viewer
        finally:
            del self._viewers[wanted][viewer]
            if not self._viewers[wanted]:
                del self._viewers[wanted]

    def set_connected(self, connected: bool) -> None:
        self._broker = _for_all("broker", connected=connected)
        for name, table in self._tables.items():
            table.is_outdated |= not (connected or self._is_own(name))
        for wanted in self._viewers:
            if not self._is_own(wanted):
                self._show(wanted, "broker", self._broker)

    def add_own_table(self, site: str, number: int, names: SeatNames) -> None:
        """One that runs in this program. It needs no broker, and the broker's copy is ignored."""
        self._own = table_id(site, number), WatchedTable(site, number, False, names)

    def apply_own_state(
        self,
        state: Json,
        now: float,
        question: Json | None = None,
        standings: Mapping[int, Standing] | None = None,
    ) -> None:
        """With what is in no payload: a question's text, and the laptop's dealer's standings."""
        assert self._own
        name, table = self._own
        table.question, table.standings = question and dict(question), standings
        picture = table.question.pop("picture") if table.question else ""
        with suppress(Junk):
            self._take_state(name, table, Source(self._gateway("", "", now), state, now))
            if picture != table.picture:  # it is too big to go with every state
                table.picture = picture
                self._publish(name, "picture", _message("picture", picture, ""))

    def apply_own_event(self, event: Json) -> None:
        assert self._own
        with suppress(Junk):
            self._take_event(*self._own, event)

    def forget_own_comments(self) -> None:
        assert self._own
        self._own[1].comments.clear()
        self._own[1].restarts = Restarts()
        self._show(self._own[0], "comments", _comments_message(()))

    def _is_own(self, name: str) -> bool:
        return self._own is not None and self._own[0] == name

    def on_mqtt_message(self, topic: str, payload: bytes, now: float) -> None:
        """Takes any message. `now` is in seconds."""
        try:
            self._take_message(topic, payload, now)
        except (ValueError, RecursionError):
            self.dropped += 1

    def tick(self, now: float) -> None:
        """Notices silence, and brings the list up to date. Call it a few times a second."""
        listed = []
        for name, table in sorted(self._tables.items(), key=_listing_order):
            if source := table.sources.successor(now):
                self._take_state(name, table, source)
            if state := table.state:
                if table.check_quiet(now):
                    self._publish(name, "state", table.state_message(state))
                summary = {field: state[field] for field in _LISTED_FIELDS}
                summary["named"] = any(seat["name"] for seat in state["seats"])
                summary["own"] = self._is_own(name)
                players = sum(seat["present"] for seat in state["seats"])
                listed.append({"id": name, "players": players, **table.heading(), **summary})
        listing = _message("tables", listed, [each | {"named": False} for each in listed])
        if listing != self._listing:
            self._listing = listing
            self._show(THE_LIST, "tables", listing)
        if THE_PLAYERS in self._viewers:
            self._list_players()

    def _list_players(self) -> None:
        tables = [
            {
                "id": name,
                "title": table.title,
                "live": not table.quiet,
                "own": self._is_own(name),
                "seats": named,
            }
            for name, table in sorted(self._tables.items(), key=_listing_order)
            if (named := table.named_seats())
        ]
        players = Message(encode("players", tables=tables, hidden=False), _NO_PLAYERS)
        if players != self._players:
            self._players = players
            self._show(THE_PLAYERS, "players", players)

    def _take_message(self, topic: str, payload: bytes, now: float) -> None:
        match = _TOPIC.fullmatch(topic)
        if not match or len(payload) > MAX_PAYLOAD_BYTES:
            raise Junk
        fields = json.loads(payload or b"{}")
        if not isinstance(fields, dict):
            raise Junk
        if match["gateway"]:
            self._gateway(match["root"], match["gateway"], now).online = (
                fields.get("online") is True
            )
            return
        site, number, replay = match["site"], int(match["number"]), match["prefix"] == REPLAY_PREFIX
        if number > TABLES:
            raise Junk
        name = table_id(site, number, replay)
        if self._is_own(name):
            return
        table = self._tables.get(name) or WatchedTable(site, number, replay, self._names.at(site))
        if match["leaf"] == "event":
            self._take_event(name, table, fields)
        elif payload:
            gateway = self._gateway(match["root"], str(fields.get("gateway"))[:MAX_ID], now)
            self._take_state(name, table, Source(gateway, fields, now))
        else:  # how a retained message is cleared
            self._forget(name)

    def _gateway(self, root: str, identity: str, now: float) -> GatewayStatus:
        """Notes that it has just been heard from."""
        gateway = self._gateways.pop((root, identity), None) or GatewayStatus()
        self._gateways[root, identity] = gateway
        if len(self._gateways) > MAX_GATEWAYS:
            del self._gateways[next(iter(self._gateways))]
        gateway.news_at = now
        return gateway

    def _take_state(self, name: str, table: WatchedTable, source: Source) -> None:
        payload = source.payload
        state = page_state.table_state(payload, table.number, table.names, table.standings)
        state["question"] = table.question if state["tally"] else None
        histories = page_state.histories(payload)
        chart = histories != table.histories and page_state.chart(
            histories, state["round"], page_state.resumed_seats(payload)
        )
        self._keep(name, table)
        # Only the broker's live topics can have two sources.
        if not (table.replay or self._is_own(name) or table.sources.offer(source)):
            return
        table.gateway, table.is_outdated = source.gateway, False
        table.state, table.histories, table.heard = state, histories, payload.get("heard") is True
        table.boards = page_state.boards(payload)
        state["restart"] = table.restarts.news(payload, state, table.boards, source.at)
        table.first_round = payload.get("session"), payload.get("first_round", 1)
        table.check_quiet(source.at)
        self._publish(name, "state", table.state_message(state))
        if chart:
            self._publish(name, "history", _for_all("history", history=chart))

    def _take_event(self, name: str, table: WatchedTable, event: Json) -> None:
        session, first = table.first_round
        first = first if event.get("session") == session else 1
        comment = page_state.comment(event, table.number, table.names, first)
        nameless = page_state.comment(event, table.number, _NO_NAMES, first)
        identity = event.get("id")
        if not isinstance(identity, str) or len(identity) > MAX_ID:
            raise Junk
        self._keep(name, table)
        shown = table.sources.shown
        if table.two_rooms and shown and event.get("session") != shown.session:
            return
        if comment and nameless and identity not in table.event_ids:
            table.event_ids.append(identity)
            numbered = {"id": next(self._comment_ids)}
            table.comments.append((comment | numbered, nameless | numbered))
            message = _message("comment", *table.comments[-1])
            for viewer, visitor in self._viewers.get(name, {}).items():
                viewer.tell(message.for_visitor(visitor))

    def _keep(self, name: str, table: WatchedTable) -> None:
        """At the limit, the table that has been quiet for longest makes way; a live one never."""
        if name not in self._tables and len(self._tables) >= MAX_TABLES:
            quiet = [other for other, kept in self._tables.items() if kept.quiet]
            if not quiet:
                raise Junk
            self._forget(min(quiet, key=lambda other: self._tables[other].gateway.news_at))
        self._tables[name] = table

    def _forget(self, name: str) -> None:
        self._tables.pop(name, None)
        self._show(name, "state", _NO_STATE)

    def _publish(self, name: str, subject: str, message: Message) -> None:
        sent = self._tables[name].sent
        if sent.get(subject) != message:
            sent[subject] = message
            self._show(name, subject, message)

    def _show(self, wanted: str, subject: str, message: Message) -> None:
        for viewer, visitor in self._viewers.get(wanted, {}).items():
            viewer.show(subject, message.for_visitor(visitor))


def _listing_order(entry: tuple[str, WatchedTable]) -> tuple[bool, str, int]:
    _, table = entry
    return table.replay, table.site.lower(), table.number
