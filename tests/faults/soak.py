"""Plays thousands of rounds on one boot, with faults, and checks that memory stays level."""

import argparse
import gc
import sys
from random import Random
from types import FunctionType, ModuleType

from bittable.simulator.microbit import I2c, Pin, Spi, Switch, VirtualMicrobit
from bittable.simulator.radio import VirtualRadio
from protocol import frames
from protocol.chaskey import chaskey_tagger
from tests.faults.scenario import Plan, Scenario

SPELL = 25  # rounds: four fifths of them Blackjack, and the rest Bulls and Cows
# Numbers above 256 are objects of their own, and the state of play varies between samples.
SLACK = 0.05

_FAULTS = {"burst": 0.1, "one_way": 0.05, "replay": 0.1, "babble": 0.1, "forge": 0.1}
_PLAN = Plan(0, 2, frames.BLACKJACK, bytes(range(16)), 0.2, 0.05, 0, _FAULTS, False, False, False)
_NOT_ITS_OWN = (
    *(type, ModuleType, FunctionType, Random, type(chaskey_tagger)),
    *(VirtualMicrobit, VirtualRadio, I2c, Spi, Pin, Switch),
)


def footprint(root):
    """The bytes of everything that it keeps alive, short of code and simulated hardware."""
    seen, waiting, size = set(), [root], 0
    while waiting:
        found = waiting.pop()
        if id(found) not in seen and not isinstance(found, _NOT_ITS_OWN):
            seen.add(id(found))
            size += sys.getsizeof(found)
            waiting += gc.get_referents(found)
    return size


def soak(rounds):
    """Return the tally, and each program's footprint at the same point in spell after spell."""
    scenario = Scenario(_PLAN)
    room, tally, teacher = scenario.room, scenario.observer.tally, scenario.teachers[0]
    sizes = {"dealer": [], "player": [], "table view": []}
    for played in range(1, rounds + 1):
        teacher.game = frames.BLACKJACK if played % SPELL < SPELL * 4 // 5 else frames.BULLS
        deadline = room.ms + 600_000
        while tally["rounds"] < played:
            assert room.ms < deadline, f"round {played} never began"
            room.run(500)
        if played % SPELL == SPELL // 2:
            sizes["dealer"].append(footprint(scenario.dealers[0].node))
            sizes["player"].append(max(footprint(board.node) for board in scenario.players))
            sizes["table view"].append(footprint(scenario.observer.spectator.view))
    return tally, sizes


def growth(sizes):
    """The largest in the second fifth of the run, when capped queues have filled, and the last."""
    fifth = len(sizes) // 5
    return max(sizes[fifth : 2 * fifth]), max(sizes[-fifth:])


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m tests.faults.soak", description=__doc__)
    parser.add_argument("--rounds", type=int, default=10_000, help="at least 500 (10,000)")
    rounds = parser.parse_args(arguments).rounds
    if rounds < 500:
        parser.error("--rounds must be at least 500, for the table view's histories to fill")
    tally, sizes = soak(rounds)
    print(", ".join(f"{name} {count:,}" for name, count in sorted(tally.items())))
    level = True
    for name, samples in sizes.items():
        early, late = growth(samples)
        level &= late <= early * (1 + SLACK)
        print(f"{name:10} {early:8,} bytes early, {late:8,} late ({late / early - 1:+.1%})")
    print(f"Memory is {'level' if level else 'GROWING'}: the limit is {SLACK:+.0%}")
    return 0 if level else 1


if __name__ == "__main__":
    sys.exit(main())
