"""From a line on the serial port to its event at a subscriber.

The real command runs between a pseudo-terminal and Mosquitto, on a full table's frames at the
pace at which they were played, and no faster than 115200 baud could bring them.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.targets import Targets
from gateway.view.table import watch
from tests.gateway.brokers import Mosquitto, Subscriber, wait_until
from tests.gateway.cable import GatewayCommand, StandInBridge, frame_line
from tests.gateway.recordings import recorded

TARGET_MEDIAN_MS = 5
BYTES_A_SECOND = 11_520


def measure(folder):
    log, written_at = recorded("blackjack", 32, 2).log, {}
    with (
        Mosquitto(folder) as broker,
        Subscriber(broker.port, "bittable/v1/+/table/+/event") as subscriber,
        StandInBridge(folder / "port") as bridge,
        GatewayCommand(folder, "--serial", bridge.path, "--mqtt", broker.url) as gateway,
    ):
        gateway.wait_for()
        began = due = time.perf_counter()
        for heard, _, events in list(watch(log)):
            due = max(due, began + (heard.ms - log[0].ms) / 1000)
            due += len(frame_line(heard.frame)) / BYTES_A_SECOND
            time.sleep(max(due - time.perf_counter(), 0))
            written_at |= dict.fromkeys((event["id"] for event in events), time.perf_counter())
            bridge.send([heard])
        wait_until(lambda: len(subscriber.messages) == len(written_at))
    return [(arrived - written_at[event["id"]]) * 1000 for _, event, arrived in subscriber.messages]


def main():
    with tempfile.TemporaryDirectory() as folder:
        delays = measure(Path(folder))
    median, slowest = statistics.median(delays), statistics.quantiles(delays, n=100)[-1]
    targets = Targets()
    targets.note("Events", len(delays), "")
    targets.at_most("Serial line to subscriber, median", median, "ms", TARGET_MEDIAN_MS)
    targets.note("Serial line to subscriber, 99th percentile", slowest, "ms")
    return int(targets.missed)


if __name__ == "__main__":
    sys.exit(main())
