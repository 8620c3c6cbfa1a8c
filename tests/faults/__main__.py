"""Runs many seeds, or repeats one. See docs/faults.md."""

import argparse
import sys
import time
import traceback
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from contextlib import nullcontext
from dataclasses import replace
from functools import partial

from protocol.decode import FrameError, decode
from tests.faults.promises import Broken
from tests.faults.sabotage import SABOTAGE
from tests.faults.scenario import Scenario, plan

MOST_FAILURES = 10


def print_packet(room, packet):
    try:
        said = decode(packet.data)
    except FrameError:
        said = packet.data.hex()
    fate = "collided" if packet.collided else f"heard by {' '.join(packet.heard_by) or 'nobody'}"
    print(f"{room.ms:10.1f} {packet.sender}, {fate}: {said}")


def try_seed(seed, sabotage=None, trace=False, relay=False):
    """Return the seed's tally, and its report if it failed."""
    with SABOTAGE[sabotage].applied() if sabotage else nullcontext():
        scenario = Scenario(replace(plan(seed), relay=True) if relay else plan(seed))
        if trace:
            scenario.room.ether.taps.insert(0, partial(print_packet, scenario.room))
        try:
            return scenario.run(), None
        except Broken as broken:
            cause = str(broken)
        except Exception:  # a crash in a node or the view is a failure like any other
            cause = traceback.format_exc()
    again = f"python -m tests.faults --seed {seed}" + (f" --break {sabotage}" if sabotage else "")
    again += " --relay" * relay
    report = f"Seed {seed} ({scenario.plan}) failed at {scenario.room.ms:.1f} ms:\n  {cause}"
    return scenario.observer.tally, f"{report}\nRepeat it with: {again} --trace\n"


def positive(text):
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be 1 or more")
    return int(text)


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m tests.faults", description=__doc__)
    parser.add_argument("--seeds", type=positive, help="how many (100, or 1 with --seed)")
    parser.add_argument("--seed", type=int, help="the first (0)")
    parser.add_argument("--jobs", type=positive, default=1, help="processes to use")
    parser.add_argument("--break", dest="sabotage", choices=SABOTAGE, help="put in a bug first")
    parser.add_argument("--trace", action="store_true", help="print every frame on the air")
    parser.add_argument("--relay", action="store_true", help="give every seed a bridge and laptop")
    options = parser.parse_args(arguments)
    first = options.seed or 0
    seeds = range(first, first + (options.seeds or (100 if options.seed is None else 1)))

    started, totals, ran, failed = time.monotonic(), Counter(), 0, 0
    attempt = partial(try_seed, sabotage=options.sabotage, trace=options.trace, relay=options.relay)
    with ProcessPoolExecutor(options.jobs) if options.jobs > 1 else nullcontext() as pool:
        for tally, report in pool.map(attempt, seeds) if pool else map(attempt, seeds):
            totals.update(tally)
            ran += 1
            if report:
                failed += 1
                print(report, flush=True)
            if failed == MOST_FAILURES:
                break
            if ran % 500 == 0:
                print(f"{ran} of {len(seeds)}", file=sys.stderr)
        if pool:
            pool.shutdown(cancel_futures=True)
    print(", ".join(f"{name} {count:,}" for name, count in sorted(totals.items())))
    print(f"{ran - failed:,} of {ran:,} seeds passed in {time.monotonic() - started:.0f} s")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
