"""Refreshes the manual's copies: python -m bittable.kit.handouts docs"""

import sys
from pathlib import Path

from bittable.build.settings import BuildSettings

from .player_card import player_card
from .wiring import dealer_wiring, player_wiring


def manual_files() -> dict[str, str]:
    settings = BuildSettings()
    return {
        "player-card.html": player_card(settings),
        "images/wiring-player.svg": player_wiring(settings),
        "images/wiring-dealer.svg": dealer_wiring(settings),
    }


if __name__ == "__main__":
    for name, text in manual_files().items():
        Path(sys.argv[1], name).write_text(text, encoding="utf-8", newline="\n")
