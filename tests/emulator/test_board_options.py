"""Start-up choices, build settings and recovery, on the firmware."""

import pytest

from bittable.build.hex_files import build_entry
from bittable.build.settings import BuildSettings
from bittable.simulator.parts.ssd1306 import Sh1106, Ssd1306
from bittable.simulator.pins import PINS
from boardkit import signs
from protocol import frames
from tests import boardrig
from tests.boardrig.peripherals import pwm
from tests.emulator.snippets import DARK
from tests.emulator.tables import FirmwareRoom
from tests.leds import number, wait_for_picture
from tests.oled import shows

SPEAKER = 0  # its pin on the chip
FAILING_MAIN = """
import microbit
from boardkit.runner import run

class Failing:
    def step(self, now):
        if not now:
            print("started")
        elif microbit.button_a.is_pressed():
            %s

run(microbit, Failing)
"""


@pytest.mark.parametrize(
    ("mistake", "error"),
    [("1 // (now - now)", "ZeroDivisionError"), ("bytes(99999)", "MemoryError"), ("pass", None)],
    ids=["bug", "memory", "ctrl-c"],
)
def test_an_uncaught_error_is_printed_and_shown_and_the_program_starts_again(
    tmp_path, mistake, error
):
    (tmp_path / "failing.py").write_text(FAILING_MAIN % mistake)
    room = boardrig.Room()
    board = room.add_hex(build_entry("failing", BuildSettings(), [tmp_path]).hex_text)
    room.run_until(lambda: "started" in board.serial)
    board.press("A") if error else board.write(b"\x03")
    room.run_until(lambda: board.leds() != DARK)
    room.run_until(lambda: board.serial.count("started") == 2)
    assert "Traceback" in board.serial and (error or "KeyboardInterrupt") in board.serial
    assert ">>>" not in board.serial


def test_a_table_chosen_on_the_board_outlasts_a_reset():
    room = FirmwareRoom()
    player = room.flash("player")
    player.hold("button_a")
    wait_for_picture(room, player, signs.TABLE_ICON)
    player.release("button_a")
    room.run(100)
    room.press(player, "button_a", "button_a", "button_b")
    room.add_dealer(table=3)
    player.reset()
    for picture in (signs.TABLE_ICON, number(3), signs.SEAT_ICON):
        wait_for_picture(room, player, picture)


def test_the_wiring_check_shows_which_key_the_board_sees():
    room = FirmwareRoom()
    swapped = boardrig.Keypad(columns=("P14", "P13", "P15", "P16"))
    right, wrong = room.flash("player"), room.flash("player")
    wrong.keypad = wrong.attach_pins(swapped)
    for board in (right, wrong):
        board.tap("button_b", 1500)
    room.run(1600)
    shown = {}
    for key in "12":
        for board in (right, wrong):
            room.press(board, key)
            shown[key, board is wrong] = board.leds()
    assert shown["1", False] == shown["2", True] != shown["2", False] == shown["1", True]
    assert not room.ether.log


def test_a_thumb_resting_on_the_logo_reminds_once_and_hides_no_key():
    room = FirmwareRoom()
    dealer, player = room.add_dealer(oled=False), room.flash("player")
    room.start_game(dealer, frames.BULLS, 1)
    wait_for_picture(room, player, signs.YOUR_GUESS_ICON)
    player.hold("logo")
    for picture in (signs.TABLE_ICON, signs.SEAT_ICON):
        wait_for_picture(room, player, picture)
    room.press(player, *"1234D")
    assert room.air.seat_of(player).play.turns == 1


def test_the_other_oleds_show_the_same_picture():
    room = FirmwareRoom()
    plain = room.flash("dealer", BuildSettings(table=1))
    other = room.flash(
        "dealer", BuildSettings(table=2, oled_sh1106=True, oled_upside_down=True), oled=False
    )
    turned = other.attach_i2c(0x3D, Sh1106())
    room.run_until(lambda: shows(plain.oled, "A:next game"))
    room.run(400)
    upright = [row[::-1] for row in reversed(turned.picture())]
    assert upright[8:] == plain.oled.picture()[8:]


def test_the_picture_returns_to_an_oled_that_lost_power_and_the_timer_is_as_built():
    room = FirmwareRoom()
    dealer = room.flash("dealer", BuildSettings(turn_seconds=45), oled=False)
    room.add_player()
    room.start_game(dealer, frames.BLACKJACK, 1)
    assert room.air.table.seconds_left == 45
    for _ in range(2):
        oled = dealer.attach_i2c(0x3C, Ssd1306())
        room.run_until(lambda oled=oled: shows(oled, "A:twist B:stick"), 1300)


@pytest.mark.parametrize("sound", [True, False])
def test_sound_goes_to_the_speaker_and_leaves_p0_to_the_keypad(sound):
    room = FirmwareRoom()
    dealer, player = room.add_dealer(), room.flash("player", BuildSettings(sound=sound))
    room.start_game(dealer, frames.BLACKJACK, 1)
    room.run(500)
    units = [player.chip.peripherals[base] for base in pwm.BASES]
    pins = {unit[output] for unit in units for output in pwm.OUTPUT_PINS}
    assert (SPEAKER in pins) == sound and PINS["P0"] not in pins
    room.press(player, "A")  # its row is P0
    seat = room.air.seat_of(player)
    assert len(seat.play.cards if seat.play else seat.result.player) == 3
