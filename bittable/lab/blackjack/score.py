"""Stacked hands: a config, a pack and the player's moves go in, and the result comes out."""

import json
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from bittable.lab.blackjack.hands import play_hand, settle
from bittable.lab.blackjack.house import parse_house
from bittable.sheets.grid import lines_of, open_text
from bittable.sheets.reading import naming_the_file
from games.cards import PACK
from gateway.errors import UserError
from gateway.words import Json

_LONGEST_QUOTE = 40


def score_file(path: Path, warn: Callable[[str], None]) -> Iterator[Json]:
    number = 0
    for number, line in _numbered_lines(path):
        try:
            result, unused = _score(json.loads(line))
        except json.JSONDecodeError as error:
            raise UserError(
                f"{path}, line {number}: not JSON ({error.msg}). Put each hand on one line."
            ) from None
        except RecursionError:
            raise UserError(f"{path}, line {number}: brackets are nested too deeply") from None
        except ValueError as error:
            raise UserError(f"{path}, line {number}: {error}") from None
        if unused:
            warn(f"{path}, line {number}: the hand was over before the moves {_short(unused)}")
        yield result
    if not number:
        raise UserError(f"{path} holds no hands")


def _numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Those that are not blank."""
    with path.open("rb") as file, naming_the_file(str(path)):
        for number, line in enumerate(lines_of(open_text(file)), 1):
            if line := line.strip(" \t\n\x1a\ufeff"):
                yield number, line


def _score(stacked: Any) -> tuple[Json, str]:
    """The result, and the moves that were not needed."""
    _check(stacked)
    try:
        house = parse_house(stacked["config"].encode())
    except ValueError as error:
        raise ValueError(f"config: {error}") from None
    pack: list[int] = stacked["pack"][::-1]
    moves: list[str] = list(stacked["moves"].upper())

    def deal() -> int:
        if not pack:
            raise ValueError("the pack ran out before the hand was over")
        return pack.pop()

    def twists(hand: bytes) -> bool:
        if not moves:
            raise ValueError("the moves ran out before the hand was over; end them with S")
        return moves.pop(0) == "T"

    player, dealer = play_hand(deal, house, twists)
    cards = {"player": list(player), "dealer": list(dealer)}
    return cards | settle(player, dealer, house), "".join(moves)


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}..."


def _check(stacked: Any) -> None:
    if not isinstance(stacked, dict):
        raise ValueError("a hand must be an object with config, pack and moves")
    for field, kind, wanted in (
        ("config", str, "42 digits in quotes"),
        ("pack", list, "a list of cards"),
        ("moves", str, "T and S in quotes"),
    ):
        if field not in stacked:
            raise ValueError(f"{field} is missing")
        if not isinstance(stacked[field], kind):
            raise ValueError(f"{field} must be {wanted}")
    for card in stacked["pack"]:
        if type(card) is not int or not 0 <= card < PACK:
            shown = _short(json.dumps(card))
            raise ValueError(f"pack holds {shown}, but cards are numbers from 0 to 51")
    for move in stacked["moves"]:
        if move not in "TSts":
            raise ValueError(f"moves holds {move!r}, but a move is T (twist) or S (stick)")
