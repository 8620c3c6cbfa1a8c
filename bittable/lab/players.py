"""The Blackjack strategies that a user can choose."""

import runpy
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from typing import NamedTuple

from bittable.lab.house import House
from bittable.strategy.odds import is_soft, odds_against
from games.blackjack import total
from games.cards import FACES, card_name
from gateway.errors import UserError


class Strategy(NamedTuple):
    description: str
    twists: Callable[[bytes], bool]


class HandView(NamedTuple):
    """What a user's function is shown. The manual promises these names."""

    cards: list[str]
    total: int
    soft: bool
    bet: int
    stick_total: int


def built_in(stick_at: int | None, house: House) -> Strategy:
    """Stick at a total, or with None, play best."""
    if stick_at is None:
        return Strategy("best play", odds_against(house.stick_total).should_twist)
    return Strategy(f"stick at {stick_at}", lambda hand: total(hand) < stick_at)


def from_file(path: Path, house: House) -> Strategy:
    """The function `twist(hand)` in a user's Python file."""
    if not path.is_file():
        raise UserError(f"--strategy {path}: no such file")
    try:
        with redirect_stdout(sys.stderr):  # what a pupil prints must not spoil the results
            function = runpy.run_path(str(path)).get("twist")
    except (Exception, SystemExit) as error:
        raise UserError(_explain(path, error)) from None
    if not callable(function):
        raise UserError(f"{path} has no function named twist. Start one with: def twist(hand):")

    def twists(hand: bytes) -> bool:
        cards = [card_name(card) for card in hand]
        bet = house.bets[hand[0] % FACES]
        view = HandView(cards, total(hand), is_soft(hand), bet, house.stick_total)
        try:
            with redirect_stdout(sys.stderr):
                answer = function(view)
        except (Exception, SystemExit) as error:
            raise UserError(f"{_explain(path, error)} (holding {_names(hand)})") from None
        if not isinstance(answer, bool):
            raise UserError(
                f"{path}: twist must return True or False, but gave {answer!r} for {_names(hand)}"
            )
        return answer

    return Strategy(path.name, twists)


def _names(hand: bytes) -> str:
    return " ".join(map(card_name, hand))


def _explain(path: Path, error: BaseException) -> str:
    """The error, and the last line of the user's file that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if frame.filename == str(path)]
    place = f"{path}, line {lines[-1]}" if lines else path
    return f"{place}: {type(error).__name__}: {error}"
