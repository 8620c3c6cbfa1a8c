"""The files in examples/my-player, as they are, on both stock firmwares."""

import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from bittable.build.linker.names import NameMap
from bittable.simulator.headless import finish_round, press, start_game
from games.blackjack import total
from games.cards import card_name
from protocol import frames
from tests.boardrig.firmware import build_hex
from tests.emulator.snippets import DARK
from tests.emulator.tables import FirmwareRoom

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "examples" / "my-player"


def example(name):
    return (FOLDER / name).read_text("utf-8")


def paste(room, main, version):
    hex_text = build_hex({"main.py": main, "table.py": example("table.py")}, version)
    program = SimpleNamespace(hex_text=hex_text, names=NameMap([]))
    return room.flash("pupil", version=version, program=program)


def table_of_both(main, game, loss=0.0):
    room = FirmwareRoom(seed=1, loss=loss)
    dealer = room.add_dealer(oled=False)
    boards = [paste(room, main, version) for version in (1, 2)]
    start_game(room, dealer, game, 2)
    return room, dealer, boards


def seats(room, boards):
    return [room.air.seat_of(board).seat for board in boards]


def test_main_plays_under_loss_and_gets_its_seat_back_from_a_dealer_that_was_reset():
    room = FirmwareRoom(seed=1, loss=0.3)
    dealer = room.flash("dealer", oled=False)
    earlier = room.add_player()  # so that the seats to come back to are not the first
    room.run_until(room.air.present, 20_000)
    room.remove(earlier)
    boards = [paste(room, example("main.py"), version) for version in (1, 2)]
    room.run_until(lambda: len(room.air.present()) == 3, 20_000)
    before = seats(room, boards)
    assert sorted(before) == [2, 3]
    room.start_game(dealer, frames.BLACKJACK, 3)
    room.run(500)
    room.restart(dealer)
    room.air.results.clear()
    room.run_until(lambda: all(map(room.air.seat_of, boards)), 20_000)
    assert seats(room, boards) == before
    room.start_game(dealer, frames.BLACKJACK, 2)
    room.run_until(lambda: len(room.air.results) == 2, 20_000)
    hands = [bytes(result.player) for result in room.air.results.values()]
    assert any(len(hand) > 2 for hand in hands)
    for hand in hands:
        assert total(hand) >= 16 or len(hand) == 5
        assert len(hand) == 2 or total(hand[:-1]) < 16


@pytest.mark.parametrize(
    ("game", "state"), [("bulls", frames.STATE_GAVE_UP), ("quiz", frames.STATE_ANSWERED)]
)
def test_main_holds_up_no_other_game(game, state):
    room, dealer, _ = table_of_both(example("main.py"), game)
    finish_round(room, dealer)
    room.run_until(lambda: len(room.air.results) == 2)
    assert [result.state for result in room.air.results.values()] == [state] * 2


def test_the_solver_solves_under_loss_and_starts_afresh_after_a_dealer_reset():
    room, dealer, boards = table_of_both(example("variants/solver.py"), "bulls", loss=0.3)
    room.run_until(lambda: all(not seat.play or seat.play.turns for seat in room.air.present()))
    before = seats(room, boards)
    dealer.power_off()
    room.run(2000)
    room.air.results.clear()
    dealer.power_on()
    start_game(room, dealer, "bulls", 2)
    room.run_until(lambda: len(room.air.results) == 2, 60_000)
    assert seats(room, boards) == before
    for result in room.air.results.values():
        assert result.state == frames.STATE_SOLVED and result.turns <= 8


def shake(room, boards):
    for swing in range(12):
        for board in boards:
            force = (32767, -32768)[swing % 2] if board.version == 2 else (0x7F, 0x80)[swing % 2]
            board.internal.accelerometer.set_reading(force, force, force)
        room.run(60)
    for board in boards:
        board.internal.accelerometer.set_reading(0, 0, -16384 if board.version == 2 else 0xC0)


def test_one_shake_twists_once_and_button_b_sticks():
    room, _, boards = table_of_both(example("variants/shake.py"), "blackjack", loss=0.2)
    room.run(2000)
    shake(room, boards)
    room.run(2500)
    for board in boards:
        board.tap("button_b")
    room.run_until(lambda: len(room.air.results) == 2)
    assert [len(result.player) for result in room.air.results.values()] == [3, 3]


@pytest.mark.parametrize("off_ms", [20, 6000], ids=["a reset", "a change of battery"])
def test_shake_keeps_its_seat_and_plays_on_when_the_dealer_restarts_in_mid_turn(off_ms):
    room, dealer, boards = table_of_both(example("variants/shake.py"), "blackjack", loss=0.2)
    room.run(2000)
    before = seats(room, boards)
    dealer.power_off()
    room.run(off_ms)
    room.air.seats.clear()
    dealer.power_on()
    start_game(room, dealer, "blackjack", 2)
    room.run(2000)
    assert seats(room, boards) == before
    shake(room, boards)
    room.run(2500)
    for board in boards:
        board.tap("button_b")
    room.run_until(lambda: len(room.air.results) == 2)
    assert [len(result.player) for result in room.air.results.values()] == [3, 3]


def test_a_program_sees_its_cards_keeps_its_seat_and_comes_back_from_being_too_slow():
    main = """
import table
from microbit import button_a
table.join(1)
while True:
    table.wait_for_turn()
    print(table.total(), table.cards())
    while not button_a.was_pressed():
        table.listen()
    table.twist()
"""
    room, dealer, boards = table_of_both(main, "blackjack")
    room.run(500)
    hands = [bytes(room.air.seat_of(board).play.cards) for board in boards]
    for board, hand in zip(boards, hands, strict=True):
        assert board.serial == f"{total(hand)} {[card_name(card) for card in hand]}\n"
    finish_round(room, dealer)
    assert room.air.table.ended_reason == frames.ENDED_TIMEOUT
    for board in boards:
        board.tap("button_a")
    room.run_until(lambda: all(board.serial.count("\n") == 2 for board in boards))
    assert [len(room.air.seat_of(board).play.cards) for board in boards] == [2, 2]


def full_table(room):
    room.add_dealer(oled=False)
    for _ in range(frames.BOARD_SEATS):
        room.add_player()
    room.run_until(lambda: len(room.air.present()) == frames.BOARD_SEATS)


def other_version(room):
    room.inject(bytes((frames.MAGIC, frames.VERSION + 1)).ljust(32, b"\1"))
    room.after(500, lambda: other_version(room))


@pytest.mark.parametrize(
    ("set_up", "reason"),
    [
        (lambda room: room.add_dealer(table=2, oled=False), "No dealer"),
        (lambda room: room.add_dealer(oled=False, key=bytes(range(16))), "Table locked"),
        (full_table, "Table full"),
        (other_version, "Other version"),
    ],
    ids=["none", "locked", "full", "version"],
)
def test_it_says_why_it_cannot_join(set_up, reason):
    room = FirmwareRoom(seed=1)
    set_up(room)
    boards = [paste(room, example("main.py"), version) for version in (1, 2)]
    room.run_until(lambda: all(board.serial.endswith("\n") for board in boards))
    for board in boards:
        assert board.serial == f"{reason}\n"
        room.run_until(lambda board=board: board.leds() != DARK, 1000)


@pytest.mark.parametrize(
    ("game", "move", "error"),
    [("bulls", "guess(1123)", "Bad guess"), ("quiz", "pick(9)", "Bad pick")],
)
def test_an_impossible_move_is_an_error(game, move, error):
    main = f"import table\ntable.join(1)\ntable.wait_for_turn()\ntable.{move}\n"
    room, dealer, boards = table_of_both(main, game)
    room.run(1500)
    if game == "quiz":
        press(room, dealer, "button_b")
    room.run(500)
    assert all(f"ValueError: {error}" in board.serial for board in boards)


def test_the_manual_shows_main_as_it_is():
    manual = (ROOT / "docs" / "programming.md").read_text("utf-8")
    programs = re.findall(r"```python\n(import table\n.*?)```", manual, re.S)
    assert example("main.py") in programs
