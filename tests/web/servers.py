"""The command as a user starts it, and logs of simulated play."""

import re
import subprocess
import sys
from pathlib import Path

from bittable.simulator.bots import Bot
from bittable.simulator.headless import dealer_with, play_rounds
from bittable.simulator.room import Room
from gateway.log.record import LogRecord
from gateway.log.writer import LogWriter
from tests.gateway.brokers import wait_until

BITTABLE = [sys.executable, "-m", "bittable"]
EVENING = 1_772_637_600_000  # 4 March 2026


class Server:
    """Runs until the block ends. `url` is the page's, and `said()` is its standard error."""

    def __init__(self, folder, *arguments, port=0):
        self._messages = Path(folder) / f"{arguments[0]}-messages.txt"
        self._command = [*BITTABLE, *map(str, arguments), "--port", str(port)]

    def __enter__(self):
        with self._messages.open("w") as messages:
            self.process = subprocess.Popen(
                self._command, cwd=self._messages.parent, stderr=messages
            )
        try:
            self.url = wait_until(self._address, 60)
        except BaseException:
            self.process.kill()
            raise
        self.port = int(self.url.rpartition(":")[2])
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(20)
        finally:
            self.process.kill()
        assert "Traceback" not in self.said(), self.said()

    def said(self):
        return self._messages.read_text(encoding="utf-8")

    def _address(self):
        assert self.process.poll() is None, self.said()
        found = re.search(r"(http://127\.0\.0\.1:\d+)/", self.said())
        return found and found[1]


def run(folder, *arguments):
    command = [*BITTABLE, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)


def simulate(game, bots, rounds, seed=1, table=1):
    """What a bridge would have heard."""
    room, heard = Room(seed), []
    room.listen(
        lambda frame, ms, rssi: heard.append(LogRecord(EVENING + int(ms), table, frame, rssi)),
        table,
    )
    dealer = room.add_dealer(table, oled=False, program=dealer_with())
    for _ in range(bots):
        Bot(room, room.add_player(table))
    play_rounds(room, dealer, game, bots, rounds)
    return heard


def write_log(path, heard):
    with LogWriter(path, heard[0].table, heard[0].ms, "simulator") as log:
        for frame in heard:
            log.write(frame)
    return path
