"""Makes events, and names what they are about: a round, and whoever has a seat."""

from dataclasses import dataclass, field

from gateway.log.record import iso_time
from gateway.words import Event, Json


@dataclass(eq=False)
class Occupant:
    """A seat, for as long as the frames prove that one board has had it."""

    board: str | None = None
    """Its unique id in hex, once a JOIN has been heard."""


@dataclass
class Round:
    number: int
    game: str
    dealer: tuple[int, ...] = ()
    dealer_total: int | None = None
    reason: str | None = None
    captions: Json = field(default_factory=dict)
    awaited: bool = False  # its start has been told, and its end not yet heard


def costs_results(gap: Event) -> bool:
    """After any other gap, the results still say how each round went."""
    return gap["missed"] in ("results", "dealer")


class EventBuilder:
    """An id names a fact, so every listener gives that fact the same one."""

    def __init__(self, table: int, dealer: int, boot: int) -> None:
        self.ms = 0
        self.events: list[Event] = []
        self.occupants: dict[int, Occupant] = {}
        self._table = table
        self._boot = boot
        self._prefix = f"t{table}-{dealer:04x}{boot:06x}"

    def add(
        self, kind: str, fact: str, of: Round | None, seat: int | None, **more: object
    ) -> Event:
        in_round, at_seat = f"-r{of.number}" if of else "", "" if seat is None else f"-s{seat}"
        event: Event = {
            "type": kind,
            "id": f"{self._prefix}{in_round}{at_seat}-{fact}",
            "time": iso_time(self.ms),
            "table": self._table,
            "session": self._boot,
        }
        if of:
            event["round"], event["game"] = of.number, of.game
        if seat is not None:
            event["seat"] = seat
        if seat:
            event["board"] = self.occupants[seat].board if seat in self.occupants else None
        event |= more
        self.events.append(event)
        return event

    def gap(self, missed: str, count: int | None, of: Round | None, seat: int | None) -> None:
        self.add("gap", f"gap-{missed}-{self.ms}", of, seat, missed=missed, count=count)

    def take(self) -> list[Event]:
        events, self.events = self.events, []
        return events
