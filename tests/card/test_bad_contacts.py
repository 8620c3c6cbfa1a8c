"""Cards that are slow, garbled on the lead, or taken out and put back."""

import shutil
from collections import Counter

import pytest

from bittable.kit.card.files import empty_log
from bittable.simulator.parts.sdcard import SdCard
from tests.card.bench import Bench
from tests.card.images import CardImage, run
from tests.card.samples import BETS, sample_files


def taken_out(image):
    """One round is on the card, and a second is waiting for it."""
    bench = Bench(image)
    bench.start()
    bench.play(2)
    bench.card.pull_out()
    bench.play(2)
    bench.run(3000)
    assert bench.table.card.notice == "Card not answering"
    return bench


def put_in(bench, image):
    bench.card = SdCard(image.path, clock=lambda: bench.ms)
    bench.play(2)
    bench.run(3000)
    return bench.table.card.notice, len(bench.card.written)


@pytest.mark.parametrize("busy_bytes", [1, 3, 700])
def test_a_card_that_stays_busy_after_each_command_is_waited_for(image, busy_bytes):
    bench = Bench(image, busy_bytes=busy_bytes)
    table = bench.start()
    assert (table.card_status, table.bets) == ("Card ready", BETS)
    bench.play(2)
    assert len(image.rows()) == 2 and bench.longest_step_ms < 10


def test_a_card_that_is_busy_for_ever_is_given_up(image):
    bench = Bench(image, busy_bytes=10**9)
    assert bench.start().card_status == "Card not usable" and bench.ms < 2000


@pytest.mark.parametrize("bit", [0, 11 * 8 + 1, 14 * 8, 58 * 8 + 2, 4095])
def test_a_bit_that_flips_in_any_sector_is_caught_and_the_sector_is_read_again(image, bit):
    reads = Counter()

    def flip_every_other_read(block, data):
        reads[block] += 1
        flipped = int.from_bytes(data, "little") ^ reads[block] % 2 << bit
        return flipped.to_bytes(len(data), "little")

    bench = Bench(image)
    bench.card.garble = flip_every_other_read
    table = bench.start()
    assert (table.notices, table.bets) == ([], BETS)
    bench.play(2)
    assert len(image.rows()) == 2
    image.check()


def test_a_sector_that_is_never_read_rightly_stops_all_writing(image):
    bench = Bench(image)
    bench.card.garble = lambda block, data: data[:-1] + bytes((data[-1] ^ 1,))
    table = bench.start()
    assert (table.notices, table.card) == (["Card reads are wrong"], None)


def test_writing_resumes_on_a_card_that_has_been_read_and_added_to_elsewhere(image):
    bench = taken_out(image)
    image.add({"im01/copy.csv": image.read("im01/hands.csv"), "notes.txt": b"Class 7"})
    assert put_in(bench, image)[0] == ""
    assert [row["round"] for row in image.rows()] == [*"112233"]
    image.check()


def test_another_card_is_left_alone_even_if_it_is_a_copy_and_the_right_one_is_then_taken(image):
    bench = taken_out(image)
    copy = CardImage(image.path.with_name("copy.img"), {})
    shutil.copyfile(image.path, copy.path)
    assert put_in(bench, copy) == ("Other card: no saving", 0)
    bench.run(100_000)
    bench.card.pull_out()
    bench.run(2500)
    assert put_in(bench, image)[0] == ""
    assert [row["round"] for row in image.rows()] == [*"11223344"]


def new_log(image):
    image.mtools("mmove", "::im01/hands.csv", "::im01/old.csv")
    image.add({"im01/hands.csv": empty_log(8)})


def used_by_another_dealer(image):
    other = Bench(image)
    other.boots = 50
    other.start()
    other.play(1)


CHANGES = {
    "a new log": new_log,
    "the standings deleted": lambda image: image.mtools("mdel", "::im01/scores.dat"),
    "saved by a spreadsheet": lambda image: image.add({"im01/hands.csv": b"session,round\r\n"}),
    "formatted": lambda image: run("mkfs.vfat", "-F", 16, "-s", 4, image.path),
    "used by another dealer": used_by_another_dealer,
}


@pytest.mark.parametrize("change", CHANGES)
def test_the_same_card_is_left_alone_once_its_files_have_changed(tmp_path, change):
    image = CardImage(tmp_path / "card.img", sample_files())
    bench = taken_out(image)
    CHANGES[change](image)
    assert put_in(bench, image) == ("Card changed: reset", 0)


def test_rows_that_could_not_wait_are_owned_up_to(image):
    bench = taken_out(image)
    for _ in range(3):
        bench.play(32)
    assert put_in(bench, image)[0] == "Card out: hands lost" and len(image.rows()) == 2 + 64
