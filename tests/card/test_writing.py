"""The hand log and the standings, and what a power cut or a pulled card leaves of them."""

import shutil
from itertools import count
from random import Random

import pytest

from bittable.kit.card.files import empty_log
from protocol.blocks import bulls_result_block
from protocol.frames import BULLS, STATE_GAVE_UP, STATE_SOLVED
from tests.card.bench import Bench
from tests.card.samples import sample_files

TEARS = {
    "untouched": lambda old, new: old,
    "whole": lambda old, new: new,
    "begun": lambda old, new: new[:9] + old[9:],
    "half": lambda old, new: new[:256] + old[256:],
    "all but the end": lambda old, new: new[:-4] + old[-4:],
    "only the end": lambda old, new: old[:256] + new[256:],
    "erased": lambda old, new: b"\xff" * 512,
    "zeros": lambda old, new: bytes(512),
    "noise": lambda old, new: Random(1).randbytes(512),
}


def started(image, **card):
    bench = Bench(image, **card)
    bench.start()
    return bench


def lines(image):
    return image.read("im01/hands.csv").replace(b"  ", b"").replace(b" ,", b",").split(b"\r\n")


def test_rows_hold_what_was_played_and_only_empty_lines_follow(image):
    bench = started(image)
    bench.play(2)
    bench.play(1, hand=b"\x09\x0a\x0b", dealer=b"")
    table = bench.table
    table.round += 1
    for seat, state in zip(table.link.seats, (STATE_SOLVED, STATE_GAVE_UP), strict=True):
        seat.finish(bulls_result_block(state, table.round, b"1239", 5 + seat.number, b""))
    table.card.save_round(table)
    bench.run(200)
    assert [line.strip() for line in lines(image)[1:6]] == [
        b"1001,1,blackjack,1,10,AH 10S,2C 3D KH,21,15,15,player,total,10,10,,,",
        b"1001,1,blackjack,2,20,AH 10S,2C 3D KH,21,15,15,player,total,20,20,,,",
        b"1001,2,blackjack,1,10,10H JH QH,,30,,15,dealer,bust,-10,0,,,",
        b"1001,3,bulls,1,,,,,,,,,,,1239,1,6",
        b"1001,3,bulls,2,,,,,,,,,,,1239,0,7",
    ]
    assert not any(lines(image)[6:])
    assert {line.count(b",") for line in lines(image)[:6]} == {16}


def test_no_used_sector_of_the_log_is_written_again(image):
    bench = started(image)
    for _ in range(3):
        bench.play(9)
        bench.start()
    slots = set(bench.card.written[2::3])
    rows = [sector for sector in bench.card.written if sector not in slots]
    assert len(slots) == 2 and len(rows) == len(set(rows)) == 6
    assert [row["session"] for row in image.rows()[::9]] == ["1001", "1002", "1003"]


def test_a_full_table_resumes_and_a_cleared_one_starts_afresh(image):
    bench = started(image)
    assert not bench.table.resumed
    bench.play(32, hand=b"\x01\x02")
    bench.table.link.seats[4].add_points(BULLS, 3)
    bench.play(20)
    before = bench.standings()
    table = bench.start()
    assert table.resumed and bench.standings() == before
    for seat in table.link.seats:
        seat.clear_standing()
    table.card.save_standings(table)
    bench.run(100)
    assert not bench.start().resumed and bench.standings() == []


@pytest.mark.parametrize("tear", TEARS)
def test_a_power_cut_in_any_write_of_a_round_loses_nothing_earlier(image, tmp_path, tear):
    bench = started(image)
    bench.play(32)
    bench.play(32)
    earlier_rows, earlier_standings = lines(image)[:65], bench.standings()
    writes = len(bench.card.written) // 2
    shutil.copy(image.path, tmp_path / "before.img")
    assert writes >= 6
    for write in range(writes):
        shutil.copy(tmp_path / "before.img", image.path)
        bench = started(image)
        bench.card.lose_power_in_write(write, TEARS[tear])
        bench.play(32)
        assert not bench.card.present
        image.check()
        assert lines(image)[:65] == earlier_rows

        later_standings = bench.standings()
        bench.card.put_in()
        assert bench.start().notices == []
        assert bench.standings() in (earlier_standings, later_standings)
        bench.play(1)
        rows = image.rows()
        assert lines(image)[:65] == earlier_rows
        assert {row["player"] for row in rows} == {"AH 10S"}  # the torn sector has been reused
        assert (rows[-1]["session"], rows[-1]["round"]) == ("1002", "1")


def test_a_card_pulled_out_at_any_transfer_is_reported_and_loses_nothing_once_it_is_back(image):
    for transfers in count(1, 3):
        bench = started(image)
        earlier = image.rows()
        countdown = iter(range(transfers))
        bench.on_transfer = lambda: next(countdown, None) is None and bench.card.pull_out()  # noqa: B023
        bench.play(1)
        assert image.rows()[: len(earlier)] == earlier
        if bench.card.present:
            break
        if not bench.table.card.notice:  # it went after the last write's last byte
            bench.play(1)
        assert bench.table.card.notice in ("Card not answering", "Card write failed")
        bench.on_transfer = lambda: None
        bench.card.put_in()
        bench.play(1)
        bench.run(2000)
        assert bench.table.card.notice == ""
        rounds = [int(row["round"]) for row in image.rows()[len(earlier) :]]
        assert rounds == [*range(1, bench.table.round + 1)]
        standings = bench.standings()
        bench.start()
        assert bench.standings() == standings
    assert transfers > 40
    image.check()


def test_a_reset_in_the_middle_of_a_block_leaves_the_card_usable(image):
    bench = started(image)
    bench.play(1)
    bus = bench.table.card._bus
    assert bus.command(24, bench.card.written[0] + 1) == 0
    bus.spi.write(b"\xfe1001,2,black")
    assert bench.start().card_status == "Card ready"
    assert len(image.rows()) == 1


def test_a_card_that_is_busy_for_half_a_second_holds_nothing_up(image):
    bench = started(image, busy_ms=500)
    for _ in range(2):
        bench.end_round(32)
        bench.run(4000)
    assert len(image.rows()) == 64 and bench.table.card.notice == ""
    assert bench.longest_step_ms < 12


def test_a_card_that_falls_too_far_behind_says_so(image):
    bench = started(image, busy_ms=500)
    for _ in range(3):
        bench.end_round(32)
    bench.run(8000)
    assert len(image.rows()) == 64 and bench.table.card.notice == "Card slow: hands lost"


@pytest.mark.parametrize(
    ("fault", "notice"),
    [({"busy_ms": 1e9}, "Card not answering"), ({"refuses_writes": True}, "Card write failed")],
)
def test_a_failing_card_is_named(image, fault, notice):
    bench = started(image)
    vars(bench.card).update(fault)
    bench.end_round(1)
    bench.run(1500)
    assert bench.table.card.notice == notice


def test_a_full_log_is_reported_and_standings_go_on(make_image):
    image = make_image(sample_files(log_sectors=3) | {"im01/zlast.txt": b"neighbour"})
    bench = started(image)
    bench.play(1)
    assert bench.table.card.notice == ""
    bench.play(32)
    bench.play(32)
    assert bench.table.card.notice == "hands.csv is full"
    standings = bench.standings()
    bench.start()
    bench.run(10)
    assert (bench.table.card.notice, bench.standings()) == ("hands.csv is full", standings)
    assert len(image.read("im01/hands.csv")) == 3 * 512
    image.check()


@pytest.mark.parametrize(
    ("name", "data", "notice"),
    [
        ("hands.csv", b"", "edited"),
        ("hands.csv", empty_log(8).replace(b" ", b"").ljust(4096, b"\n"), "edited"),
        ("hands.csv", empty_log(8) + b"my own note", "edited"),
        ("scores.dat", b"someone else's file".ljust(1024), "damaged"),
        ("scores.dat", b"short", "damaged"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_file_that_another_program_saved_is_left_alone(make_image, name, data, notice):
    image = make_image(sample_files() | {f"im01/{name}": data})
    bench = started(image)
    bench.play(3)
    assert bench.table.notices == [f"{name}: {notice}; not saving"]
    assert image.read(f"im01/{name}") == data


def test_a_log_in_too_many_pieces_is_used_as_far_as_it_can_be(make_image):
    def riddle(image):
        image.add({f"junk/{n}.bin": b"x" for n in range(1400)})
        image.mtools("mdel", "::junk/*[13579].bin")

    image = make_image({"hands.csv": empty_log(900)}, cluster_sectors=1, clutter=riddle)
    bench = started(image)
    bench.play(32)
    assert bench.table.notices == ["hands.csv: broken or fragmented"]
    assert len(image.rows("hands.csv")) == 32
    image.check()
