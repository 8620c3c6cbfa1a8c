"""Higher or lower."""

from boardkit.artwork import led_pictures
from dealer_node.game import GameEntry

(HILO_ICON,) = led_pictures("""
    ..#..
    .###.
    .....
    .###.
    ..#..
""")


def load_hilo(table):
    from dealer_node.games.hilo.scene import HigherOrLower

    return HigherOrLower(table)


HILO_GAME = GameEntry(15, "hilo", "HI OR LO", HILO_ICON, load_hilo)
