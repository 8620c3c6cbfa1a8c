from itertools import chain, cycle

import pytest

from games.shoe import Shoe
from tests.table.scenario import cards


@pytest.fixture
def stack(monkeypatch):
    """Fixes the cards to come. After them come low ones, for ever."""

    def fix(names):
        pack = chain(cards(names), cycle(cards("2H 3H 4H")))
        monkeypatch.setattr(Shoe, "deal", lambda shoe: next(pack))

    return fix


@pytest.fixture
def secret_1234(monkeypatch):
    for module in ("dealer_node.games.bulls.race", "player_node.solo"):
        monkeypatch.setattr(f"{module}.new_secret", lambda randrange, digits: b"1234"[:digits])
