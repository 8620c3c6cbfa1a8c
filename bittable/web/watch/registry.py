"""Every table that has been heard of, and who is looking at each. It does no I/O."""

import json
import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from typing import Any

from bittable.web import page_state
from bittable.web.names import Names, SeatNames
from bittable.web.viewer import Viewer, encode
from bittable.web.watch.rooms import Gateway, Room, Rooms
from gateway.mqtt.topics import LIVE_PREFIX, REPLAY_PREFIX
from gateway.words import Json
from protocol.frames import TABLES

MAX_PAYLOAD_BYTES = 64 * 1024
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
_LISTED_FIELDS = ("game", "game_title", "phase", "paused", "round")
_NO_STATE = encode("state", state=None)
_CONNECTED = encode("broker", connected=True)
_TOPIC = re.compile(
    rf"(?P<root>(?P<prefix>{LIVE_PREFIX}|{REPLAY_PREFIX})/(?P<site>[\w-]{{1,32}}))/"
    r"(?:table/(?P<number>[1-9]\d?)/(?P<leaf>state|event)|gateway/(?P<gateway>[^/]{1,100})/status)",
    re.ASCII,
)


class Table:
    def __init__(self, site: str, number: int, replay: bool, names: SeatNames) -> None:
        self.site, self.number, self.replay, self.names = site, number, replay, names
        self.title = f"Table {number}" if site == "local" else f"{site} · Table {number}"
        self.state: Json | None = None
        self.question: Json | None = None
        self.heard = self.two_rooms = False
        self.rooms = Rooms()
        self.gateway = Gateway(online=False)
        self.quiet: str | None = "gateway"
        """What has gone quiet, the gateway or the table; None while it is live."""
        self.histories: dict[int, Any] | None = None
        self.comments: deque[Json] = deque(maxlen=COMMENTS_KEPT)
        self.event_ids: deque[str] = deque(maxlen=IDS_KEPT)
        self.sent: dict[str, bytes] = {}
        """The last message on each subject, which is also what a newcomer gets."""

    def check_quiet(self, now: float) -> bool:
        """Whether that changed."""
        before, were_two = self.quiet, self.two_rooms
        self.two_rooms = self.rooms.are_two(now)
        if self.gateway.is_quiet(now):
            self.quiet = "gateway"
        else:
            self.quiet = None if self.heard else "table"
        if self.replay and self.quiet and not before:
            self.event_ids.clear()  # the same log may be played again
        return (self.quiet, self.two_rooms) != (before, were_two)

    def named_seats(self) -> list[tuple[str, bool, int, bool]]:
        return [
            (seat["name"], seat["present"], seat["seat"], self.names.goes_by_board(seat["name"]))
            for seat in (self.state["seats"] if self.state else ())
            if seat["name"]
        ]

    def heading(self) -> Json:
        return {
            "title": self.title,
            "replay": self.replay,
            "quiet": self.quiet,
            "two_rooms": self.two_rooms,
        }


def table_id(site: str, number: int, replay: bool = False) -> str:
    return f"{'replay/' if replay else ''}{site}/{number}"


class TableRegistry:
    def __init__(self, names: Names) -> None:
        self.dropped = 0
        """Messages that were junk, or over a limit."""
        self._names = names
        self._tables: dict[str, Table] = {}
        self._own: tuple[str, Table] | None = None
        self._viewers: dict[str, set[Viewer]] = {}
        self._gateways: dict[tuple[str, str], Gateway] = {}
        self._comment_ids = count()
        self._listing = encode("tables", tables=[])
        self._players = b""
        self._broker = encode("broker", connected=False)

    @contextmanager
    def admit(self, wanted: str) -> Iterator[Viewer]:
        """A viewer who has been told everything so far. The table need not have been heard yet."""
        viewer = Viewer()
        viewer.show("broker", _CONNECTED if self._is_own(wanted) else self._broker)
        table = self._tables.get(wanted)
        if wanted == THE_LIST:
            viewer.show("tables", self._listing)
        elif wanted == THE_PLAYERS:
            self._list_players()
            viewer.show("players", self._players)
        else:
            sent = table.sent if table else {}
            for subject, message in ({"state": _NO_STATE} | sent).items():
                viewer.show(subject, message)
            viewer.show("comments", encode("comments", comments=[*table.comments] if table else []))
        self._viewers.setdefault(wanted, set()).add(viewer)
        try:
            yield viewer
        finally:
            self._viewers[wanted].remove(viewer)
            if not self._viewers[wanted]:
                del self._viewers[wanted]

    def set_connected(self, connected: bool) -> None:
        self._broker = encode("broker", connected=connected)
        for wanted in self._viewers:
            if not self._is_own(wanted):
                self._show(wanted, "broker", self._broker)

    def add_own_table(self, site: str, number: int, names: SeatNames) -> None:
        """One that runs in this program. It needs no broker, and the broker's copy is ignored."""
        self._own = table_id(site, number), Table(site, number, False, names)

    def apply_own_state(self, state: Json, now: float, question: Json | None = None) -> None:
        """A question's text is in no payload, so only this program's own table has one."""
        assert self._own
        self._own[1].question = question
        with suppress(page_state.Junk):
            self._take_state(*self._own, Room(self._gateway("", "", now), state, now))

    def apply_own_event(self, event: Json) -> None:
        assert self._own
        with suppress(page_state.Junk):
            self._take_event(*self._own, event)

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
            if room := table.rooms.successor(now):
                self._take_state(name, table, room)
            if state := table.state:
                if table.check_quiet(now):
                    self._publish(name, "state", encode("state", state=state | table.heading()))
                summary = {field: state[field] for field in _LISTED_FIELDS}
                summary["named"] = any(seat["name"] for seat in state["seats"])
                players = sum(seat["present"] for seat in state["seats"])
                listed.append({"id": name, "players": players, **table.heading(), **summary})
        listing = encode("tables", tables=listed)
        if listing != self._listing:
            self._listing = listing
            self._show(THE_LIST, "tables", listing)
        if THE_PLAYERS in self._viewers:
            self._list_players()

    def _list_players(self) -> None:
        tables = [
            {"id": name, "title": table.title, "live": not table.quiet, "seats": named}
            for name, table in sorted(self._tables.items(), key=_listing_order)
            if (named := table.named_seats())
        ]
        if (players := encode("players", tables=tables)) != self._players:
            self._players = players
            self._show(THE_PLAYERS, "players", players)

    def _take_message(self, topic: str, payload: bytes, now: float) -> None:
        match = _TOPIC.fullmatch(topic)
        if not match or len(payload) > MAX_PAYLOAD_BYTES:
            raise page_state.Junk
        fields = json.loads(payload or b"{}")
        if not isinstance(fields, dict):
            raise page_state.Junk
        if match["gateway"]:
            self._gateway(match["root"], match["gateway"], now).online = (
                fields.get("online") is True
            )
            return
        site, number, replay = match["site"], int(match["number"]), match["prefix"] == REPLAY_PREFIX
        if number > TABLES:
            raise page_state.Junk
        name = table_id(site, number, replay)
        if self._is_own(name):
            return
        table = self._tables.get(name) or Table(site, number, replay, self._names.at(site))
        if match["leaf"] == "event":
            self._take_event(name, table, fields)
        elif payload:
            gateway = self._gateway(match["root"], str(fields.get("gateway"))[:MAX_ID], now)
            self._take_state(name, table, Room(gateway, fields, now))
        else:  # how a retained message is cleared
            self._forget(name)

    def _gateway(self, root: str, identity: str, now: float) -> Gateway:
        """Notes that it has just been heard from."""
        gateway = self._gateways.pop((root, identity), None) or Gateway()
        self._gateways[root, identity] = gateway
        if len(self._gateways) > MAX_GATEWAYS:
            del self._gateways[next(iter(self._gateways))]
        gateway.news_at = now
        return gateway

    def _take_state(self, name: str, table: Table, room: Room) -> None:
        payload = room.payload
        state = page_state.table_state(payload, table.number, table.names)
        state["question"] = table.question if state["tally"] else None
        histories = page_state.histories(payload)
        chart = histories != table.histories and page_state.chart(histories, state["round"])
        self._keep(name, table)
        # Only the broker's live topics can have two sources.
        if not (table.replay or self._is_own(name) or table.rooms.offer(room)):
            return
        table.gateway = room.gateway
        table.state, table.histories, table.heard = state, histories, payload.get("heard") is True
        table.check_quiet(room.at)
        self._publish(name, "state", encode("state", state=state | table.heading()))
        if chart:
            self._publish(name, "history", encode("history", history=chart))

    def _take_event(self, name: str, table: Table, event: Json) -> None:
        comment = page_state.comment(event, table.number, table.names)
        identity = event.get("id")
        if not isinstance(identity, str) or len(identity) > MAX_ID:
            raise page_state.Junk
        self._keep(name, table)
        shown = table.rooms.shown
        if table.two_rooms and shown and event.get("session") != shown.session:
            return
        if comment and identity not in table.event_ids:
            table.event_ids.append(identity)
            table.comments.append(comment | {"id": next(self._comment_ids)})
            message = encode("comment", comment=table.comments[-1])
            for viewer in self._viewers.get(name, ()):
                viewer.tell(message)

    def _keep(self, name: str, table: Table) -> None:
        """At the limit, the table that has been quiet for longest makes way; a live one never."""
        if name not in self._tables and len(self._tables) >= MAX_TABLES:
            quiet = [other for other, kept in self._tables.items() if kept.quiet]
            if not quiet:
                raise page_state.Junk
            self._forget(min(quiet, key=lambda other: self._tables[other].gateway.news_at))
        self._tables[name] = table

    def _forget(self, name: str) -> None:
        self._tables.pop(name, None)
        self._show(name, "state", _NO_STATE)

    def _publish(self, name: str, subject: str, message: bytes) -> None:
        sent = self._tables[name].sent
        if sent.get(subject) != message:
            sent[subject] = message
            self._show(name, subject, message)

    def _show(self, wanted: str, subject: str, message: bytes) -> None:
        for viewer in self._viewers.get(wanted, ()):
            viewer.show(subject, message)


def _listing_order(entry: tuple[str, Table]) -> tuple[bool, str, int]:
    _, table = entry
    return table.replay, table.site.lower(), table.number
