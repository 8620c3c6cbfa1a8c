"""Compares generated programs on CPython and on both firmwares. Exits 1 on any difference.

python -m tests.kit.differential [--programs N] [--first SEED] [--show SEED]
"""

import argparse
import sys

from .compare import differences
from .programs import generate

_PER_REPORT = 32


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--programs", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--show", type=int, metavar="SEED", help="only print this program")
    options = parser.parse_args()
    if options.show is not None:
        for name, source in generate(options.show).modules.items():
            print(f"# {name}.py\n{source}")
        return 0
    seeds, faults = range(options.first, options.first + options.programs), 0
    for start in range(0, len(seeds), _PER_REPORT):
        batch = seeds[start : start + _PER_REPORT]
        for difference in differences(batch):
            faults += 1
            print(difference, flush=True)
        print(f"up to seed {batch[-1]}: {faults} differences", file=sys.stderr)
    programs = [generate(seed) for seed in seeds]
    outside = sum(bool(program.refused_at) for program in programs)
    lines = sum(source.count("\n") for each in programs for source in each.modules.values())
    print(f"{len(seeds):,} programs of {lines:,} lines, {outside:,} of them outside the subset")
    print(f"{faults} differences")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
