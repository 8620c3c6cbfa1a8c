"""The house rules, as the commands take them. An option that is not given is None."""

from collections.abc import Collection
from enum import StrEnum
from typing import Annotated

import typer

from protocol.results import BLACKJACK_NAME, BLACKJACK_PAYS, BULLS_NAME, TIES


class TieRule(StrEnum):
    dealer, push = TIES


class BlackjackRate(StrEnum):
    even, three_to_two = BLACKJACK_PAYS


Ties = Annotated[
    TieRule | None,
    typer.Option(help="A tie at Blackjack goes to the dealer (the default), or costs nothing."),
]
BlackjackPays = Annotated[
    BlackjackRate | None, typer.Option(help="Half a point is rounded down. Default: 1:1.")
]
Digits = Annotated[
    int | None,
    typer.Option(metavar="3|4", min=3, max=4, help="In a secret of Bulls and Cows. Default: 4."),
]


def chosen_house(ties: TieRule | None, blackjack_pays: BlackjackRate | None) -> int:
    from gateway.words import house_flags

    return house_flags(ties or TieRule.dealer, blackjack_pays or BlackjackRate.even)


def refuse_unused_rules(
    games: Collection[str],
    ties: TieRule | None,
    blackjack_pays: BlackjackRate | None,
    digits: int | None,
) -> None:
    """`games` are those that can be played."""
    for option, given, game in (
        ("--ties", ties, BLACKJACK_NAME),
        ("--blackjack-pays", blackjack_pays, BLACKJACK_NAME),
        ("--digits", digits, BULLS_NAME),
    ):
        if given and game not in games:
            why = f"it is a rule of {game}, and this table plays only {' and '.join(games)}"
            raise typer.BadParameter(why, param_hint=option)
