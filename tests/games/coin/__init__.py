"""Heads or tails."""

from boardkit.artwork import led_pictures
from dealer_node.game import GameEntry

(COIN_ICON,) = led_pictures("""
    .###.
    #...#
    #.#.#
    #...#
    .###.
""")


def load_coin(table):
    from dealer_node.games.coin.scene import CoinGame

    return CoinGame(table)


COIN_GAME = GameEntry(15, "coin", "COIN TOSS", COIN_ICON, load_coin)
