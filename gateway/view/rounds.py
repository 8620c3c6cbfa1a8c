"""The rounds of one dealer's boot: when they start and end, and the dealer's cards."""

from dataclasses import dataclass

from gateway.log.record import iso_time
from gateway.view.boards import Occupant
from gateway.view.boot import rounds_between
from gateway.words import CARDS, GAMES, REASONS, UNKNOWN, Event
from protocol import frames
from protocol.messages import TableMessage

ROUNDS_REMEMBERED = 64
IN_PLAY = (frames.PHASE_PLAYING, frames.PHASE_DEALER)


@dataclass
class Round:
    number: int
    game: str
    dealer: tuple[int, ...] = ()
    dealer_total: int | None = None
    reason: str | None = None
    awaited: bool = False  # its start has been told, and its end not yet heard


class EventBuilder:
    """Makes events. An id names a fact, so every listener gives that fact the same one."""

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


class Rounds:
    def __init__(self, builder: EventBuilder) -> None:
        self.latest: Round | None = None
        self.closing: Round | None = None
        """Ended, but not yet told: the dealer says so before it sends the last results."""
        self.closing_since = 0
        self._builder = builder
        self._rounds: dict[int, Round] = {}
        self._ended = 0
        self._names = dict(GAMES)

    def name_of(self, game: int, told: str | None = None) -> str:
        """`told` is a generic game's name, if the frame at hand carries it."""
        if told:
            self._names[game] = told
        return self._names.get(game, UNKNOWN)

    def get(self, number: int, game: str) -> Round:
        """The round that a frame speaks of. If it is a new one, it has started."""
        known = self._rounds.get(number)
        if known and known.game == UNKNOWN:  # it was heard of before its game's name
            known.game = game
        if known and game in (known.game, UNKNOWN):
            return known
        found = self._rounds[number] = Round(number, game)
        if len(self._rounds) > ROUNDS_REMEMBERED:
            del self._rounds[next(iter(self._rounds))]
        step = rounds_between(self.latest.number, number) if self.latest else 1
        if step > 0:
            self.close()
            if step > 1:
                self._builder.gap("rounds", step - 1, None, None)
            self.latest, found.awaited = found, True
            self._builder.add("round_started", "started", found, None)
        return found

    def apply(self, table: TableMessage) -> None:
        game = self.name_of(table.game, table.name)
        if table.ended_round and table.ended_round != self._ended:
            self._end(table)
        in_play = table.phase in IN_PLAY and table.round != table.ended_round
        if table.round and in_play:
            self.get(table.round, game)
        latest = self.latest
        showing = in_play or table.phase == frames.PHASE_RESULTS
        if showing and table.shoe and latest and latest.number == table.round:
            self.show_dealer(latest, table.shoe.dealer)

    def _end(self, table: TableMessage) -> None:
        self.close()
        for older in self._rounds.values():
            if older.awaited and rounds_between(older.number, table.ended_round) > 0:
                older.awaited = False
                self._builder.gap("round_end", 1, older, None)
        self._ended = table.ended_round
        ended = self.get(table.ended_round, self.name_of(table.ended_game))
        ended.reason, ended.awaited = REASONS.get(table.ended_reason, UNKNOWN), False
        self.closing, self.closing_since = ended, self._builder.ms

    def close(self) -> None:
        if self.closing:
            self._builder.add(
                "round_ended", "ended", self.closing, None, reason=self.closing.reason
            )
            self.closing = None

    def show_dealer(self, of: Round, cards: tuple[int, ...]) -> None:
        if of.game == "blackjack" and len(cards) > len(of.dealer):
            for index in range(len(of.dealer), len(cards)):
                self._builder.add("card", f"card{index + 1}", of, 0, card=CARDS[cards[index]])
            of.dealer = cards
