"""What the host needs of a game: its hints, its wording, its part of a page, a bot and an audit."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, NamedTuple

from bittable.games.audit import GameAudit
from bittable.games.bot import GameBot
from gateway.games.game import GameView
from gateway.words import Event, Json
from protocol.frames import PHASE_DEALER
from protocol.messages import SeatMessage, TableMessage


class Hint(NamedTuple):
    situation: str
    instruction: str = ""
    """For a micro:bit's keys, where [A] stands for a key. A phone's own buttons need none."""
    own_keys: tuple[str, ...] = ()
    dealer_keys: tuple[str, ...] = ()
    move: str | None = None
    """What the board would take now: "choice", "return", "guess" or "pick"."""


class HostedGame(ABC):
    """A `block` or a `result` is always one of the game's own. `digits` are those typed so far."""

    view: GameView
    wants: tuple[int, ...]
    """What its prompts may ask of a player."""
    audit: type[GameAudit]
    bot: type[GameBot]
    has_bets = False
    function: str | None = None
    """The function of a strategy's file that plays it."""
    no_place = "You scored no points this time, so you have no place."
    solo_hint: Hint | None = None
    legend: Mapping[int, str] = {}
    """Examples of the LED pictures that only it shows."""
    meanings: Mapping[int, str] = {}
    """All such pictures, for screen readers."""
    own_signs: tuple[int, ...] = ()
    """Those of a board's usual pictures that no other game has a use for."""

    @abstractmethod
    def prompt(self, seat: SeatMessage, digits: bytes, outcome: str) -> Hint:
        """`outcome` is that of the round on show, if the seat has one."""

    @abstractmethod
    def refusal(self, seat: SeatMessage, digits: bytes, key: str) -> str:
        """Why the board will refuse this key at the prompt. Empty if it will not."""

    def waiting(self, block: Any, table: TableMessage) -> str:
        """For a player who has moved, and has no result yet."""
        step = "it is marked" if table.phase == PHASE_DEALER else "the others finish"
        return f"Your answer is in. Now {step}."

    @abstractmethod
    def outcome(self, result: Any, seat: SeatMessage, table: TableMessage) -> str: ...

    @abstractmethod
    def frame_words(self, seat: SeatMessage, sign: str) -> str:
        """What any SEAT frame says in this game's terms, or nothing. `sign` is in words."""

    def own_round(self, block: Any, known: Json) -> Json:
        """What a phone shows of its seat. `known` is what it or the table showed of that round."""
        return {}

    def page_table(self, state: Any) -> Json:
        """Its fields for a page, from a `state` payload of any game. This may raise Junk."""
        return {}

    @abstractmethod
    def page_seat(self, seat: Any) -> Json:
        """The same, from one of the payload's seats. It has a `result` only if that is its own."""

    def replayed_table(self, events: list[Event]) -> Json:
        """As `page_table`, from the dealer's events of a whole round."""
        return {}

    @abstractmethod
    def replayed_seat(self, events: list[Event], result: Event | None) -> Json:
        """As `page_seat`, from one seat's."""
