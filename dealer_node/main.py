"""Starts the dealer on a real board."""

from gc import threshold  # type: ignore[attr-defined]
from random import randrange

import microbit
import radio
from machine import unique_id

from boardkit.loader_thumb import wipe_stack
from boardkit.power_on import at_table
from boardkit.rest_thumb import wait_for_interrupt
from boardkit.runner import run
from boardkit.settings import KEY
from dealer_node.node import DealerNode

if KEY:
    from protocol.chaskey_thumb import thumb_tagger
    from protocol.lock import LockedRadio
    from protocol.short_refusal import RefusingRadio
else:
    from protocol.short import ShortRadio

# Left to fill with garbage, the heap ends up with lasting objects strewn all over it, and at a
# full table no free piece reaches 500 bytes. Collecting early keeps them together at one end.
COLLECT_EVERY_BYTES = 14 * 1024
COLLECT_AT_REST_BYTES = 10 * 1024  # it takes 6 ms, which a move should not have to wait for


def make_dealer(table: int) -> DealerNode:
    threshold(COLLECT_EVERY_BYTES)
    radio.on()
    port = LockedRadio(RefusingRadio(radio), thumb_tagger(KEY)) if KEY else ShortRadio(radio)
    # The firmware seeds `random` from the hardware generator at each start.
    return DealerNode(microbit, port, table, unique_id(), randrange)


def after_step(busy: object) -> None:
    wipe_stack()  # a word that a step leaves there can keep a scene that has ended in the heap
    if not busy:
        threshold(COLLECT_AT_REST_BYTES)
        object()  # the threshold is looked at only when something is made
        threshold(COLLECT_EVERY_BYTES)
        wait_for_interrupt()  # as a frame makes one; `sleep` would wait for its next millisecond


run(microbit, lambda: at_table(microbit, open, make_dealer), after_step)
