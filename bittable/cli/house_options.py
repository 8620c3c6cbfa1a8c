"""The house rules, as the commands take them. An option that is not given is None."""

from enum import StrEnum
from typing import Annotated

import typer

from protocol.results import BLACKJACK_PAYS, TIES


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
