"""The lab's speed and memory, through the command: python -m benchmarks.lab"""

import subprocess
import sys
import time

import psutil

from benchmarks.targets import Targets

MOST_GROWTH_MB = 2


def measure(*arguments: str) -> tuple[float, float]:
    """Seconds, and the most memory seen in MB."""
    start, peak = time.perf_counter(), 0
    command = [sys.executable, "-m", "bittable", "lab", *arguments]
    with psutil.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                peak = max(peak, process.memory_info().rss)
            except psutil.NoSuchProcess:
                break
            time.sleep(0.02)
    if process.returncode:
        sys.exit(f"failed: {' '.join(command)}")
    return time.perf_counter() - start, peak / 1e6


def main() -> int:
    _, few_hands_mb = measure("simulate", "--hands", "50000")
    dealt_on_s, many_hands_mb = measure("simulate", "--hands", "1000000")
    fresh_s, _ = measure("simulate", "--hands", "1000000", "--pack", "fresh", "--stick-at", "15")
    growth_mb = many_hands_mb - few_hands_mb
    targets = Targets()
    targets.at_most("A million hands, best play, dealt on", dealt_on_s, "s", 20)
    targets.at_most("A million hands, stick at 15, fresh pack", fresh_s, "s", 20)
    targets.at_most("Memory, a million hands over 50,000", growth_mb, "MB", MOST_GROWTH_MB)
    targets.at_most("lab exact", measure("exact")[0], "s", 3)
    stubborn_s, _ = measure("exact", "--dealer-stick-at", "21")
    targets.at_most("lab exact, dealer sticks at 21", stubborn_s, "s", 3)
    return int(targets.missed)


if __name__ == "__main__":
    sys.exit(main())
