"""Starts the bridge on a real board."""

import microbit
import radio
from micropython import kbd_intr

from boardkit.runner import run
from boardkit.settings import TABLE
from bridge_node.node import BridgeNode

kbd_intr(-1)  # so that byte 3 on the serial line is not Ctrl-C
radio.on()
run(microbit, lambda: BridgeNode(radio, microbit.uart, microbit.display, TABLE, microbit.reset))
