"""Following a board through its flashing, on a clock that the test turns."""

import os

import pytest

from bittable.kit.drives import find_drives
from bittable.kit.flash import COPY_SECONDS, RETURN_SECONDS, Flasher

from .interface_chip import V1, V2, InterfaceChip

HEX = ":0100000000FF\n" * 9000 + ":00000001FF\n"


class Bench:
    def __init__(self, folder):
        self.folder = folder
        self.flasher = Flasher("player", HEX)

    def step(self, now=0):
        """One look at the drives; returns what was said, without the drives' names."""
        drives = find_drives(sorted(self.folder.iterdir()))
        outcomes = self.flasher.follow(drives, now) + self.flasher.offer(drives, now)
        for job in self.flasher.jobs.values():
            job.copy.join(0.5)
        return [outcome.problem or "flashed" for outcome in outcomes]

    def cycle(self, chip):
        said = self.step()
        chip.unmount()
        said += self.step()
        chip.remount()
        return said + self.step()


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


@pytest.fixture
def chip(tmp_path):
    return InterfaceChip(tmp_path / "MICROBIT").mount()


def test_a_finished_copy_is_not_yet_a_success(bench, chip):
    assert bench.step() + bench.step(1) == []
    assert (chip.path / "player.hex").read_text() == HEX
    (said,) = bench.step(RETURN_SECONDS + 1)
    assert "did not restart" in said and bench.flasher.flashed == 0


def test_a_drive_that_stays_away_is_reported(bench, chip):
    bench.step()
    chip.unmount()
    assert bench.step(RETURN_SECONDS) == []
    assert "did not come back" in bench.step(RETURN_SECONDS + 1)[0]


def test_a_remount_between_two_looks_is_noticed(bench, chip):
    bench.step()
    chip.unmount()
    chip.remount()
    assert bench.step() == ["flashed"]


def test_unplugging_and_replugging_is_not_mistaken_for_a_remount(bench, chip):
    bench.step()
    chip.unmount()
    bench.step()
    chip.mount()
    assert bench.step() == []


def test_an_earlier_fail_file_is_not_held_against_this_flash(bench, tmp_path):
    chip = InterfaceChip(tmp_path / "MICROBIT").mount("error: An old failure.")
    assert bench.cycle(chip) == ["flashed"]


def test_boards_that_swap_drive_names_keep_their_own_verdicts(bench, tmp_path):
    first, second = tmp_path / "MICROBIT", tmp_path / "MICROBIT1"
    chips = [
        InterfaceChip(first, V1, returns_at=second, failure="The transfer timed out.").mount(),
        InterfaceChip(second, V2, returns_at=first).mount(),
    ]
    bench.step()
    for chip in chips:
        chip.unmount()
    for chip in chips:
        chip.remount()
    bench.step()
    (problem,) = bench.flasher.problems.values()
    assert str(problem).startswith(f"{second} (V1): the board's FAIL.TXT says: The transfer timed")
    assert bench.flasher.flashed == 1


def test_a_board_is_counted_once_however_often_it_is_plugged_in(bench, chip):
    assert bench.cycle(chip) + bench.step() == ["flashed"]
    chip.unmount()
    bench.step()
    chip.mount()
    assert bench.step() + bench.step() == ["already flashed and counted"]
    assert (bench.flasher.flashed, bench.flasher.problems) == (1, {})


def test_old_boards_without_ids_are_each_counted(bench, tmp_path):
    for _ in range(2):
        chip = InterfaceChip(tmp_path / "MICROBIT", None).mount()
        assert bench.cycle(chip) + bench.step() == ["flashed"]
        chip.unmount()
        bench.step()
    assert bench.flasher.flashed == 2


@pytest.mark.parametrize("trouble", ["failure", "maintenance"])
def test_replugging_a_troubled_board_tries_it_again(bench, tmp_path, trouble):
    chip = InterfaceChip(tmp_path / "E", **{trouble: "Checksum."}).mount()
    bench.cycle(chip)
    assert bench.step() == [] and len(bench.flasher.problems) == 1
    chip.unmount()
    bench.step()
    setattr(chip, trouble, None)
    assert bench.cycle(chip.mount()) == ["flashed"]
    assert bench.flasher.problems == {}


def test_a_drive_that_cannot_be_written_fails_at_once(bench, chip):
    (chip.path / "player.hex").mkdir()
    (said,) = bench.step() + bench.step()
    assert said.startswith("cannot copy to it (")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize("ending", ["hangs", "breaks"])
def test_a_copy_that_stops_half_way_is_never_a_success(bench, chip, ending):
    os.mkfifo(chip.path / "player.hex")  # holds less than the hex file
    reader = os.open(chip.path / "player.hex", os.O_RDONLY | os.O_NONBLOCK)
    bench.step()
    if ending == "hangs":
        assert "never finished" in bench.step(COPY_SECONDS + 1)[0]
    os.close(reader)
    if ending == "breaks":
        assert bench.cycle(chip)[0].startswith("cannot copy to it (")


def test_stopping_names_the_boards_left_half_done(bench, chip):
    bench.step()
    assert "stopped before" in str(*bench.flasher.abandon())
    assert len(bench.flasher.problems) == 1
