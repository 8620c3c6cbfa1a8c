"""Plays a log back: as commentary, JSON, a summary or CSV."""

import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import TextIO

from gateway.log.format import to_json
from gateway.pacing import Pacer, Step
from gateway.view.commentary import commentary
from gateway.view.follower import trust_notes
from gateway.view.people import Naming, identified
from gateway.view.summary import Summary, write_csv
from gateway.words import Event


def print_json(steps: Iterable[Step], out: TextIO) -> None:
    for _, _, events in steps:
        if events:
            out.write("".join([to_json(event) + "\n" for event in events]))
            out.flush()  # the log may be a pipe that is still being written


def print_commentary(
    steps: Iterable[Step], pacer: Pacer, out: TextIO, names: Naming | None = None
) -> None:
    began, table = time.monotonic(), None
    for heard, _, events in steps:
        due = pacer.due(heard.ms, bool(events))
        if not events:
            continue
        time.sleep(max(began + due - time.monotonic(), 0))
        if heard.table != table:
            table = heard.table
            print(f"Table {table}, {events[0]['time'][:10]} (times are UTC)", file=out)
        for event in events:
            blank = "\n" if event["type"] == "round_started" else ""
            seat = event.get("seat", 0)
            name = names and names.of(table, seat, event.get("board"))
            text = commentary(event, {seat: name} if name else None)
            print(f"{blank}{event['time'][11:19]}  {text}", file=out)
        out.flush()


def print_summary(steps: Iterable[Step], out: TextIO, names: Naming | None = None) -> None:
    summary = Summary(names)
    for event, _ in identified(steps):
        summary.add(event)
    print("\n".join(summary.lines()), file=out)


def print_csv(
    steps: Iterable[Step],
    out: TextIO,
    names: Naming | None = None,
    report: Callable[[str], None] = lambda note: None,
) -> None:
    summary = Summary(names)

    def results() -> Iterator[tuple[Event, int | None]]:
        for event, stick_total in identified(steps):
            if names:
                summary.add(event)
            if event["type"] == "result":
                yield event, stick_total

    write_csv(results(), out, names)
    for note in summary.naming_notes():
        report(note)


def checked(steps: Iterable[Step], report: Callable[[str], None]) -> Iterator[Step]:
    """The same steps, once the first has been read, so that a wrong file fails before any output.

    At the end it says what the key, or the lack of one, means for what was shown.
    """
    remaining = iter(steps)
    first = list(islice(remaining, 1))

    def all_steps() -> Iterator[Step]:
        views = {}
        for step in chain(first, remaining):
            views[step[0].table] = step[1]
            yield step
        for view in views.values():
            for note in trust_notes(view.follower):
                report(note)

    return all_steps()
