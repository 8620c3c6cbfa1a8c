"""Works out who played: each stay at a seat, and which stays belong to one person."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Protocol

from gateway.events import Occupant
from gateway.view.table import Step
from gateway.words import LOCAL_SITE, Event, table_title

JOIN_WAIT_MS = 120_000  # ten keep-alives
MOST_WAITING = 20_000


class Naming(Protocol):
    def of(self, table: int, seat: int, board: str | None = None) -> str | None: ...

    def owner(self, board: str | None, seat: int = 0) -> str | None:
        """A name that is sure to be one person's, as a seat's is not."""

    def during(self, session: int | None, number: int | None, time: str) -> "Naming":
        """The names at that time, and in that round if one is given."""


def names_for(event: Event, names: Naming) -> Naming:
    return names.during(event.get("session"), event.get("round"), event["time"])


def site_of(event: Event) -> str:
    """Of one that `identified` gave."""
    return str(event.get("site", LOCAL_SITE))


def name_in(event: Event, names: Naming | None) -> str | None:
    """Of the event's seat, if it has one."""
    if not names or not event.get("seat"):
        return None
    return names_for(event, names).of(event["table"], event["seat"], event.get("board"))


def identified(steps: Iterable[Step]) -> Iterator[tuple[Event, int | None]]:
    """Each event, in order, and its dealer's stick total if that had been heard.

    A log can do what a live gateway cannot: wait for the next JOIN to learn an event's board.
    An event also gains its `site`, unless that is the local one.
    """
    waiting: deque[tuple[Event, int | None, Occupant | None, int]] = deque()

    def first() -> tuple[Event, int | None]:
        event, stick_total, occupant, _ = waiting.popleft()
        return (event | {"board": occupant.board} if occupant else event), stick_total

    for heard, view, events in steps:
        for event in events:
            unknown = event["type"] in ("joined", "result") and not event["board"]
            occupant = view.occupant(event["seat"]) if unknown else None
            sited = event if view.site == LOCAL_SITE else event | {"site": view.site}
            waiting.append(
                (sited, view.rules.stick_total if view.rules else None, occupant, heard.ms)
            )
        while waiting:
            _, _, occupant, ms = waiting[0]
            hopeful = occupant and not occupant.board and 0 <= heard.ms - ms < JOIN_WAIT_MS
            if hopeful and len(waiting) < MOST_WAITING:
                break
            yield first()
    while waiting:
        yield first()


@dataclass(eq=False)
class Stretch:
    """One seat from one arrival or hand-over to the next, and so one person's for certain."""

    table: int
    seat: int
    began: str
    board: str | None = None
    holder: str | None = None
    """The board's owner at the time."""
    site: str = LOCAL_SITE

    def owner(self, names: Naming | None) -> str | None:
        return self.holder or (names.owner(self.board) if names else None)

    def name(self, names: Naming | None) -> str | None:
        return self.holder or (names.of(self.table, self.seat, self.board) if names else None)


def person(stay: Stretch, names: Naming | None) -> Hashable:
    """Equal for one person's stays at seats. A seat's name proves nothing, so it joins none."""
    owner = stay.owner(names)
    return ("name", owner) if owner else stay.board or stay


class Stretches:
    def __init__(self, names: Naming | None = None) -> None:
        self._names = names
        self._latest: dict[tuple[int, int | None, int], Stretch] = {}

    def of(self, event: Event) -> Stretch:
        """Give it every `joined` and `result`, in order. The board may be filled in later."""
        place, board = (event["table"], event.get("session"), event["seat"]), event.get("board")
        stretch = self._latest.get(place)
        is_another = stretch and board and stretch.board not in (None, board)
        if not stretch or is_another or event["type"] == "joined":
            stretch = self._latest[place] = Stretch(
                event["table"], event["seat"], event["time"], site=site_of(event)
            )
        was_known = bool(stretch.board)
        stretch.board = board = stretch.board or board
        holder = names_for(event, self._names).owner(board, stretch.seat) if self._names else None
        if holder != stretch.holder and (was_known or stretch.holder):
            stretch = self._latest[place] = replace(stretch, began=event["time"])
        stretch.holder = holder
        return stretch


def label(stretches: list[Stretch], names: Naming | None) -> str:
    """For one person. Without a name of their own, it says all that the log does."""
    first = stretches[0]
    if owner := first.owner(names):
        return owner
    since = f" from {first.began[:16].replace('T', ' ')}" if first.began else ""
    table = table_title(first.site, first.table).replace("Table", "table", 1)
    known = first.board or f"{table}, seat {first.seat}{since}"
    seat_names = dict.fromkeys(filter(None, (stretch.name(names) for stretch in stretches)))
    if seat_names:
        return f"{' / '.join(seat_names)} ({known})"
    return f"{'Board' if first.board else 'Unknown:'} {known}"
