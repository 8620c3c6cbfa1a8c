"""The real `bittable play --bridge`, with an emulated bridge on a pseudo-terminal."""

import threading
import time
from contextlib import contextmanager

import pytest

from bittable.simulator import relay
from bittable.simulator.bots import Bot
from gateway.log.reader import read_logs
from protocol import frames
from tests.emulator.tables import FirmwareRoom
from tests.gateway.brokers import wait_until
from tests.gateway.cable import Cable
from tests.web.servers import Server, run

PATIENCE_S = 120


class PluggedRoom(FirmwareRoom):
    """It keeps up with the real clock as well as it can, in a thread."""

    def __init__(self, path):
        super().__init__()
        self.bridge, self.cable = self.flash("bridge", version=1), Cable(path)
        self._lock, self._going = threading.Lock(), True

    @contextmanager
    def running(self):
        self.run_until(lambda: self.bridge.serial)
        thread = threading.Thread(target=self._carry)
        thread.start()
        try:
            yield
        finally:
            self._going = False
            thread.join()
            self.cable.unplug()

    def set_plugged(self, plugged):
        with self._lock:
            (self.bridge.power_on if plugged else self.bridge.power_off)()
            (self.cable.plug_in if plugged else self.cable.unplug)()

    def _carry(self):
        while self._going:
            due = time.monotonic() + 0.005
            with self._lock:
                self.run(5)
                if self.bridge.powered:
                    self.cable.write(self.bridge.read())
                    self.bridge.write(self.cable.read())
            time.sleep(max(due - time.monotonic(), 0.0001))


def test_a_real_board_plays_and_unplugging_pauses_the_game(visit, tmp_path):
    room, log = PluggedRoom(tmp_path / "port"), tmp_path / "log.jsonl"
    player = room.add_player()
    options = "--bridge", room.cable.path, "--no-open", "--log", log
    with room.running(), Server(tmp_path, "play", *options) as server:
        console = visit(server.url, tolerate="WebSocket")
        console.set_default_timeout(1000 * PATIENCE_S)
        console.get_by_role("button", name="Start", exact=True).click()
        wait_until(lambda: room.air.phase == frames.PHASE_PLAYING, PATIENCE_S)
        assert len(room.air.seats) == 1  # no bots, and no seat for the host

        room.set_plugged(False)
        wait_until(lambda: relay.UNPLUGGED in server.said(), PATIENCE_S)
        console.get_by_text(relay.UNPLUGGED).wait_for()
        console.get_by_role("button", name="Resume").wait_for()
        Bot(room, player, pace=0.2)
        room.set_plugged(True)
        wait_until(lambda: room.air.results, PATIENCE_S)
        assert not room.air.table.flags & frames.PAUSED
        console.goto("about:blank")
    kinds = {record.frame[frames.KIND_AT] for record in read_logs([log], pytest.fail)}
    assert kinds >= {frames.TABLE_FRAME, frames.SEAT_FRAME, frames.JOIN}
    assert run(tmp_path, "audit", log).returncode == 0


@pytest.mark.parametrize(
    ("options", "status", "words"),
    [
        (["--no-dealer"], 2, "it needs --bridge"),
        (["--headless", "--bridge", "auto"], 2, "no use with --headless"),
        (["--bridge", "auto", "--no-dealer", "--game", "bulls"], 2, "the dealer board chooses"),
        (["--bridge", "no-such-port"], 1, "use --bridge auto"),
        (["--key", "no-such-file"], 1, "no-such-file"),
    ],
)
def test_options_that_cannot_work_are_refused(tmp_path, options, status, words):
    done = run(tmp_path, "play", *options)
    assert done.returncode == status
    assert words in " ".join(done.stderr.replace("│", " ").split())
