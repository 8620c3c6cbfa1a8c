"""The lab's speed and memory, through the command: python -m benchmarks.lab"""

import subprocess
import sys
import time

import psutil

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
    figures = [
        ("A million hands, best play, dealt on", dealt_on_s, 20, "s"),
        ("A million hands, stick at 15, fresh pack", fresh_s, 20, "s"),
        ("Memory, a million hands over 50,000", many_hands_mb - few_hands_mb, MOST_GROWTH_MB, "MB"),
        ("lab exact", measure("exact")[0], 3, "s"),
        ("lab exact, dealer sticks at 21", measure("exact", "--dealer-stick-at", "21")[0], 3, "s"),
    ]
    for name, value, target, unit in figures:
        verdict = "ok" if value <= target else "MISSED"
        print(f"{name:42} {value:6.2f} {unit:2}  at most {target:2}  {verdict}")
    return int(any(value > target for _, value, target, _ in figures))


if __name__ == "__main__":
    sys.exit(main())
