"""A class's table: real boards through the bridge, with a log, saved standings and a broker."""

import math
import shutil
from collections.abc import Callable
from pathlib import Path
from tempfile import mkdtemp

from bittable.app.worker.activity import Post
from bittable.app.worker.publishing import Publishing
from bittable.app.worker.table import Table
from bittable.simulator.relay import SILENT, TICK_MS
from bittable.web.play.saved import read_saved
from gateway.errors import UserError
from gateway.log.record import LogRecord
from gateway.log.writer import LogWriter, Position
from gateway.words import Event, Json

SAVE_MS = 500
NOT_SAVED = (
    "This browser is not saving the class: {}. The game goes on; download the log before you stop."
)


class Classroom(Table):
    tick_ms = TICK_MS

    def __init__(
        self,
        post: Post,
        clock: Callable[[], int],
        options: Json,
        saved: Json | None,
        gateway: str | None,
    ) -> None:
        """With `gateway`, which is this browser's id on the broker, it has things to publish."""
        try:
            resumed = read_saved(saved) if saved else None
        except UserError as error:
            raise UserError(f"this class's saved standings cannot be used: {error}") from None
        super().__init__(post, clock, options | {"bridge": True, "host_seat": False}, resumed)
        session = self.session
        assert session.relay
        self._relay = session.relay
        # The Worker's files are in memory. The log stays there too, for the outbox to go back
        # to, and so that it can be downloaded even if the browser will not store it.
        self._folder = Path(mkdtemp())
        self._log = LogWriter(self._folder, session.options.number, session.now, "bridge")
        self._stored: tuple[Position, Json | None] = Position(0, 0), None
        self._storing: tuple[Position, Json] | None = None
        self._publishing: Publishing | None = None
        self._advance_due = 0
        self._save_due = math.inf
        self._told: Json = {}
        session.on_heard = self._pass_on
        self.calls |= {
            "plug_in": self._relay.plug_in,
            "unplug": self._relay.unplug,
            "serial_bytes": self._receive_bytes,
            "start_storing": self._start_storing,
            "stored": self._note_stored,
            "unstored": self._unstored,
            "log_name": lambda: self._log.paths[0].name,
            "whole_log": lambda: self._log_since(Position(0, 0)),
        }
        if gateway:
            site = session.options.site
            self._publishing = publishing = Publishing(session.gateway, self._log, site, gateway)
            self.calls |= {
                "broker_connection": publishing.connection,
                "broker_state": publishing.set_connected,
                "published": publishing.delivered,
                "broker_goodbye": lambda: publishing.goodbye(clock()),
            }

    def tick(self) -> None:
        """The bridge is served at every tick, and all else at a virtual table's pace."""
        now = self.clock()
        if now < self._advance_due:
            self.session.catch_up(now)
            self._write_to_bridge()
            return
        self._advance_due = now + Table.tick_ms
        super().tick()
        self._write_to_bridge()
        if self._publishing and (batch := self._publishing.take(now)):
            self.post("publish", batch)
        if now >= self._save_due:
            self._save_due = now + SAVE_MS
            self._tell_of_bridge()
            if not self._storing:
                self._storing = self._log.position, self.session.saved()
                self.post("store", self._unstored(self._storing[1]))

    def close(self) -> None:
        self._log.close()
        shutil.rmtree(self._folder)

    def _receive_bytes(self, data: list[int]) -> None:
        self.session.catch_up(self.clock())
        self._relay.receive_bytes(bytes(data))
        self._write_to_bridge()

    def _write_to_bridge(self) -> None:
        if line := self._relay.bytes_to_send():
            self.post("serial", list(line))

    def _tell_of_bridge(self) -> None:
        """A silent port is opened afresh: a sleeping laptop can leave it so."""
        trouble = self._relay.trouble
        working = self._relay.requests.is_open and not trouble
        news = {"working": working, "trouble": bool(trouble), "silent": trouble == SILENT}
        if news != self._told:
            self._told = news
            self.post("bridge", news)

    def _pass_on(self, record: LogRecord, events: list[Event]) -> None:
        self._log.write(record)
        if self._publishing:
            self._publishing.add(record, events)

    def _start_storing(self) -> None:
        """Not before the page has all it needs: a class that fails to start leaves nothing."""
        self._save_due = 0

    def _unstored(self, saved: Json | None = None) -> Json:
        """What the browser has yet to store. `at` orders the pieces of the log."""
        position, stored = self._stored
        saved = saved or self.session.saved()
        return {
            "at": position,
            "log": self._log_since(position),
            "saved": None if saved == stored else saved,
        }

    def _note_stored(self, trouble: str) -> None:
        """After a failure, the next try starts from the same place."""
        if self._storing and not trouble:
            self._stored = self._storing
        self._storing = None
        self.session.saving_trouble = trouble and NOT_SAVED.format(trouble)

    def _log_since(self, start: Position) -> str:
        pieces, offset = [], start.offset
        for path in self._log.paths[start.file :]:
            with path.open("rb") as file:
                file.seek(offset)
                pieces.append(file.read().decode())
            offset = 0
        return "".join(pieces)
