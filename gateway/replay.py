"""Plays a log back: as commentary, JSON, one seat's rounds, a summary or CSV."""

import csv
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby, islice
from operator import itemgetter
from typing import TextIO

from gateway.errors import UserError
from gateway.log.format import to_json
from gateway.log.record import iso_time, ms_of
from gateway.pacing import Pacer
from gateway.view.omissions import Omissions
from gateway.view.people import Naming, identified
from gateway.view.played_rounds import LATE_RESULTS_MS, PlayedRound, RoundSorter, played_rounds
from gateway.view.round_commentary import (
    closing,
    moves_text,
    opening,
    result_text,
    round_title,
    seat_name,
    sentence,
)
from gateway.view.summary import Summary, as_text, result_columns, result_row
from gateway.view.table import Step, TableView
from gateway.words import Event, Report

_EVENTS_IN_A_BATCH = 200
_BLANK = "\n"
# With a time, a sentence, and whether that opens the round.
_Write = Callable[[PlayedRound, str, str, bool], None]


def print_json(steps: Iterable[Step], out: TextIO, may_wait: bool = True) -> None:
    """If the log `may_wait`, as a pipe does that is still being written, no event is held back."""
    batch: list[Event] = []

    def write() -> None:
        # One call for a batch is twice as quick. No event holds an object that starts like this.
        out.write(to_json(batch)[1:-1].replace('},{"type":', '}\n{"type":') + "\n")
        out.flush()
        batch.clear()

    try:
        for events in filter(None, map(itemgetter(2), steps)):
            batch += events
            if may_wait or len(batch) >= _EVENTS_IN_A_BATCH:
                write()
    finally:
        if batch:
            write()


class _Commentator:
    """Prints one table's rounds in order, and the oldest open one as far as it has got."""

    def __init__(self, write: _Write, names: Naming | None) -> None:
        self.sorter = RoundSorter()
        self.ms = 0
        self._write, self._names = write, names
        self._told: int | None = None  # of the oldest open round's events

    def tell(self, ms: int | None) -> None:
        for played in self.sorter.closed(ms):
            self._tell_events(played)
            for _, text in closing(played, self._names):
                self._write(played, "", text, False)
            self._told = None
        if self.sorter.open:
            self._tell_events(self.sorter.open[0])

    def _tell_events(self, played: PlayedRound) -> None:
        if self._told is None and not played.start_heard:
            self._write(played, "", opening(played), True)
        for at in range(self._told or 0, len(played.events)):
            event, text = played.events[at], sentence(played, at, self._names)
            self._write(played, event["time"], text, event["type"] == "round_started")
        self._told = len(played.events)


def print_commentary(
    steps: Iterable[Step], pacer: Pacer, out: TextIO, names: Naming | None = None
) -> None:
    began, heading = time.monotonic(), ""

    def write(played: PlayedRound, when: str, text: str, opens: bool) -> None:
        nonlocal heading
        if when:
            due = pacer.due(ms_of(when), True)
            if (wait := began + due - time.monotonic()) > 0:
                out.flush()
                time.sleep(wait)
            if heading != (now := f"{played.title}, {when[:10]} (times are UTC)"):
                print(heading := now, file=out)
        print(f"{_BLANK * opens}{when[11:19]:8}  {text}", file=out)

    tables: dict[str, _Commentator] = {}
    for heard, view, events in steps:
        table = tables.get(view.title) or tables.setdefault(view.title, _Commentator(write, names))
        table.ms = heard.ms
        if events or len(table.sorter.open) > 1:
            for other in tables.values():
                if abs(other.ms - heard.ms) > LATE_RESULTS_MS:  # its log has ended
                    other.tell(None)
            table.sorter.add(heard.ms, view, events)
            table.tell(heard.ms)
            out.flush()
    for table in tables.values():
        table.tell(None)


def print_seat(steps: Iterable[Step], seat: int, out: TextIO, names: Naming | None = None) -> None:
    """Each round that was played from that seat, with a heading whenever the player changes."""
    seats: set[int] = set()
    heading = None
    for played in played_rounds(steps):
        seats |= played.occupants.keys()
        if seat not in played.occupants:
            continue
        events, name = played.by_seat()[seat], seat_name(played, seat, names)
        board, when = played.occupants[seat].board, iso_time(played.ms)
        who = ", ".join(filter(None, (f"seat {seat}", name, board and f"board {board}")))
        if heading != (now := (played.title, played.session, who)):
            print(f"{_BLANK * bool(heading)}{played.title}, {who} (times are UTC)", file=out)
            heading = now
        print(
            f"\nRound {played.in_game()}: {round_title(played)}, {when[:10]} {when[11:19]}",
            file=out,
        )
        for text in filter(None, (moves_text(events), result_text(played, events, name))):
            print(f"  {text}", file=out)
    if heading is None:
        others = ", ".join(map(str, sorted(seats))) or "none"
        raise UserError(f"the log has no round of seat {seat}; the seats that played are: {others}")


def print_summary(steps: Iterable[Step], out: TextIO, names: Naming | None = None) -> None:
    summary = Summary(names)
    for event, _ in identified(steps):
        summary.add(event)
    print("\n".join(summary.lines()), file=out)


def print_csv(
    steps: Iterable[Step],
    out: TextIO,
    names: Naming | None = None,
    report: Report = lambda note: None,
) -> None:
    summary = Summary(names)
    writer = csv.DictWriter(out, result_columns(names), extrasaction="ignore", lineterminator="\n")
    writer.writeheader()
    for event, stick_total in identified(steps):
        if names:
            summary.add(event)
        if event["type"] == "result":
            row = result_row(event, stick_total, names)
            writer.writerow(row | {"name": as_text(row["name"] or "")})
    for note in summary.naming_notes():
        report(note)


def checked(steps: Iterable[Step], report: Report) -> Iterator[Step]:
    """The same steps, once the first has been read, so that a wrong file fails before any output.

    At the end it says what was left out, and what the key or the lack of one means.
    """
    remaining = iter(steps)
    first = list(islice(remaining, 1))

    def by_view() -> Iterator[Iterator[Step]]:
        views: dict[str, TableView] = {}
        omissions = Omissions()

        def count(view: TableView) -> None:
            gaps = view.costly_gaps + view.session.results_owed()
            omissions.add(view.follower, view.joins, gaps, view.site)

        for view, its_steps in groupby(chain(first, remaining), itemgetter(1)):
            earlier, views[view.title] = views.get(view.title, view), view
            if earlier is not view:
                count(earlier)
            yield its_steps
        for view in views.values():
            count(view)
        for note in omissions.notes():
            report(note)

    return chain.from_iterable(by_view())
