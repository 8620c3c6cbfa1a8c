"""A class's table: real boards through the bridge, with a log, a class file and a broker."""

import shutil
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from tempfile import mkdtemp

from bittable.app.worker.activity import Post
from bittable.app.worker.class_files import BOARDS_SETTING, Boards, open_class
from bittable.app.worker.publishing import Publishing
from bittable.app.worker.storing import Storing, log_since
from bittable.app.worker.table import TableActivity
from bittable.classroom.class_file import ClassFile
from bittable.classroom.laptop_dealer import LaptopDealer
from bittable.simulator.relay import SILENT, TICK_MS
from dealer_node.reports import RoundReport
from gateway.log.record import LogRecord
from gateway.log.writer import LogWriter, Position
from gateway.words import Event, Json

BRIDGE_NEWS_MS = 500
LOG_NOT_SAVED = "This browser is not saving the radio log: {}. Download it before you stop."


class Classroom(TableActivity):
    tick_ms = TICK_MS

    def __init__(
        self,
        post: Post,
        clock: Callable[[], int],
        path: str,
        name: str,
        options: Json,
        other_classes: list[str],
        gateway: str | None,
    ) -> None:
        """With `gateway`, which is this browser's id on the broker, it has things to publish."""
        self._file = file = open_class(path, name)
        super().__init__(post, clock, options | {"bridge": True, "host_seat": False}, file)
        session = self.session
        assert session.relay
        self._relay = session.relay
        # The Worker's files are in memory. The log stays there too, for the outbox to go back
        # to, and so that it can be downloaded even if the browser will not store it.
        self._folder = Path(mkdtemp())
        self._log = LogWriter(self._folder, session.options.number, session.now, "bridge")
        self._storing = Storing(post, file, self._log)
        boards = Boards(session.options.number, bool(session.options.key), bool(session.dealer))
        file[BOARDS_SETTING] = asdict(boards)
        if session.dealer:
            self._hold_results_until_stored(session.dealer)
        self.table_pages.classes, self._other_classes = self, other_classes
        self._publishing: Publishing | None = None
        self._advance_due = self._bridge_news_due = 0
        self._told: Json = {}
        self._is_finished = False
        session.listeners.append(self._pass_on)
        self.calls |= {
            "plug_in": self._relay.plug_in,
            "unplug": self._relay.unplug,
            "serial_bytes": self._receive_bytes,
            **self._storing.calls,
            "finish": self._finish,
            "log_name": lambda: self._log.paths[0].name,
            "whole_log": lambda: log_since(self._log, Position(0, 0)),
        }
        if gateway:
            site = session.options.site
            self._publishing = Publishing(session.gateway, self._log, site, gateway, clock)
            self.calls |= self._publishing.calls

    def tick(self) -> None:
        """The bridge is served at every tick, and all else at a virtual table's pace."""
        if self._is_finished:
            return
        now = self.clock()
        if now < self._advance_due:
            self.session.catch_up(now)
            self._write_to_bridge()
            self._storing.step(now)
            return
        self._advance_due = now + TableActivity.tick_ms
        super().tick()
        self._write_to_bridge()
        if self._publishing and (batch := self._publishing.take(now)):
            self.post("publish", batch)
        self._storing.step(now)
        of_log = self._storing.log_trouble
        self.table_pages.log_trouble = of_log and LOG_NOT_SAVED.format(of_log)
        if now >= self._bridge_news_due:
            self._bridge_news_due = now + BRIDGE_NEWS_MS
            self._tell_of_bridge()

    def close(self) -> None:
        self._log.close()
        self._file.close()
        shutil.rmtree(self._folder)

    def others(self) -> list[str]:
        return self._other_classes

    def switch(self, name: str, take: Callable[[ClassFile], None]) -> None:
        """Only the page can reach another class, so it ends this lesson and starts that one's."""
        if self.session.dealer:
            self.session.dealer.check_between_games()
        self.post("switch_class", name)

    def _finish(self) -> None:
        """The table stands still from now, so that the page's last save has everything."""
        self._is_finished = True
        del self.calls["serial_bytes"], self.calls["page_text"]
        if self.session.dealer:
            self.session.dealer.has_stored_reports = lambda: True
        self.session.finish()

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

    def _hold_results_until_stored(self, dealer: LaptopDealer) -> None:
        record = dealer.on_report

        def take(report: RoundReport) -> None:
            record(report)
            self._storing.hurry()

        dealer.on_report, dealer.has_stored_reports = take, self._storing.has_caught_up
