"""Starts the player on a real board."""

from random import randrange

import microbit
import radio
from machine import unique_id

from boardkit.power_on import at_table
from boardkit.runner import run
from boardkit.settings import KEY, SOUND, V1
from player_node.node import PlayerNode
from player_node.sounds import tune_for

if KEY:
    from protocol.chaskey_thumb import thumb_tagger
    from protocol.lock import LockedRadio
if SOUND and not V1:
    import music


def play_sound(sign: int) -> None:
    notes = tune_for(sign)
    if notes:
        music.play(notes, pin=None, wait=False)  # P0, the usual pin, is a keypad row


def make_player(table: int) -> PlayerNode:
    radio.on()
    port = LockedRadio(radio, thumb_tagger(KEY)) if KEY else radio
    node = PlayerNode(microbit, port, table, unique_id(), randrange)
    if SOUND and not V1:
        node.sound = play_sound
    return node


run(microbit, lambda: at_table(microbit, open, make_player))
