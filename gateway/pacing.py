"""Which part of a log a replay shows, and when."""

from collections import Counter
from collections.abc import Iterable, Iterator

from gateway.errors import UserError
from gateway.log.record import LogRecord
from gateway.view.table import Step, watch
from gateway.words import Report, counted


def select(
    log: Iterable[LogRecord],
    key: bytes,
    table: int | None,
    from_round: int | None,
    report: Report = lambda note: None,
) -> Iterator[Step]:
    """The steps of one table or all, from the start of a round. The view still sees the rest."""
    steps = watch(log if table is None else _of_table(log, table), key)
    return steps if from_round is None else _from_round(steps, from_round, report)


def _of_table(log: Iterable[LogRecord], table: int) -> Iterator[LogRecord]:
    tables: set[int] = set()
    site = None  # a change of site may be marked on another table's frame
    for heard in log:
        tables.add(heard.table)
        site = heard.new_site or site
        if heard.table == table:
            yield heard._replace(new_site=site) if site else heard
            site = None
    if table not in tables:
        others = ", ".join(map(str, sorted(tables))) or "none"
        raise UserError(f"the log has nothing from table {table}; its tables are: {others}")


def _from_round(steps: Iterable[Step], wanted: int, report: Report) -> Iterator[Step]:
    started: set[str] = set()
    left_out: Counter[str] = Counter()  # rounds, by table
    highest = 0
    for heard, view, events in steps:
        if view.title not in started:
            rounds = [event["round"] if event["type"] == "round_started" else 0 for event in events]
            highest = max([highest, *rounds])
            first = next((at for at, number in enumerate(rounds) if number >= wanted), None)
            left_out[view.title] += sum(map(bool, rounds[:first]))
            if first is None:
                continue
            started.add(view.title)
            events = events[first:]
        yield heard, view, events
    if not started:
        last = f"it ends at round {highest}" if highest else "it has no rounds"
        raise UserError(f"the log has no round {wanted}: {last}")
    for title, count in (+left_out).items():
        why = "" if title in started else f", as it has no round {wanted}"
        report(f"{title}: --from-round {wanted} left out {counted(count, 'round')}{why}.")


class Pacer:
    """Says when each frame is due, in seconds from the start, so that lateness cannot build up.

    A dealer never stops sending, so time is idle when it brings no event.
    """

    def __init__(self, speed: float, idle_limit_s: float) -> None:
        self._speed = speed
        self._idle_limit_s = idle_limit_s
        self._ms: int | None = None
        self._event_due = self._idle = 0.0

    def due(self, ms: int, eventful: bool) -> float:
        if self._ms is not None and self._speed and ms > self._ms:
            self._idle += (ms - self._ms) / 1000 / self._speed
        self._ms = ms
        due = self._event_due + min(self._idle, self._idle_limit_s)
        if eventful:
            self._event_due, self._idle = due, 0.0
        return due
