"""How quickly the command answers: python -m benchmarks.command"""

import subprocess
import sys
import time
from statistics import median

from benchmarks.targets import Targets

RUNS = 11


def help_ms():
    start = time.perf_counter()
    subprocess.run([sys.executable, "-m", "bittable", "--help"], check=True, capture_output=True)
    return 1000 * (time.perf_counter() - start)


if __name__ == "__main__":
    targets = Targets()
    typical = median(help_ms() for _ in range(RUNS))
    targets.at_most(f"bittable --help, median of {RUNS}", typical, "ms", 300)
    sys.exit(targets.missed)
