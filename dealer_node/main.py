"""Starts the dealer on a real board."""

from random import randrange

import microbit
import radio
from machine import unique_id

from boardkit.runner import run
from boardkit.saved_table import at_table
from boardkit.settings import KEY
from dealer_node.node import DealerNode

if KEY:
    from protocol.chaskey_thumb import thumb_tagger
    from protocol.lock import LockedRadio


def make_dealer(table: int) -> DealerNode:
    radio.on()
    port = LockedRadio(radio, thumb_tagger(KEY)) if KEY else radio
    # The firmware seeds `random` from the hardware generator at each start.
    return DealerNode(microbit, port, table, unique_id(), randrange)


run(microbit, lambda: at_table(microbit, open, make_dealer))
