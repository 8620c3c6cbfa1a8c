from bittable.simulator.parts.ssd1306 import Sh1106, Ssd1306
from boardkit import signs
from protocol import frames
from tests.leds import number
from tests.oled import cards_shown
from tests.table.scenario import Scenario, cards


def test_with_no_oled_the_leds_carry_the_game(stack):
    stack("KH 5C 4D 10S 8S")
    table = Scenario(0)
    table.dealer.i2c_devices.clear()
    table.dealer.reset()
    table.expect(table.dealer, signs.TABLE_ICON, number(1), signs.BLACKJACK_ICON, number(0))
    table.start("blackjack")
    table.press(table.dealer, "button_a")
    table.expect(table.dealer, number(19))
    table.press(table.dealer, "button_b")
    table.expect(table.dealer, number(18), signs.WON_ICON)


def test_an_oled_at_the_other_address_is_found():
    table = Scenario(0)
    table.dealer.power_off()
    table.dealer.i2c_devices = {0x3D: Ssd1306()}
    table.dealer.power_on()
    table.expect_text("A:next game")


def test_the_picture_returns_after_the_oled_is_pulled_out_mid_hand(stack):
    stack("2H 3C 4D 5S")
    table = Scenario(1).start("blackjack")
    table.dealer.i2c_devices.clear()
    table.press(table.players[0], "A", "A")
    table.dealer.i2c_devices[0x3C] = Ssd1306()
    table.room.run(1200)
    assert cards_shown(table.dealer.oled) == list(cards("2H 3C 4D 5S"))


def test_the_picture_returns_after_a_break_too_short_for_any_write_to_fail():
    table = Scenario(0)
    table.dealer.i2c_devices[0x3C] = Ssd1306()
    table.expect_text("A:next game", timeout_ms=1500)


def test_only_pages_that_changed_are_sent(monkeypatch):
    table = Scenario(1).start("blackjack")
    sent = []
    monkeypatch.setattr(table.dealer.oled, "write", sent.append)
    table.room.run(5000)
    assert table.air.phase == frames.PHASE_PLAYING
    assert [data[1] for data in sent if data[1:]] == [0xB1] * 5  # the timer's row, once a second


def test_the_wiring_check_reports_the_oled_and_the_card():
    table = Scenario(0)
    table.dealer.reset()
    table.dealer.tap("button_b", 1000)
    table.expect_text("OLED at 0x3C", "No SD card")
    table.expect(table.dealer, signs.SCREEN_ICON, signs.TICK_ICON)
    table.expect(table.dealer, signs.CARD_ICON, signs.REFUSED_ICON)
    table.press(table.dealer, "button_a")
    table.expect_text("A:next game")


def test_an_sh1106_is_not_set_up_again_because_its_pixels_look_like_a_status():
    table = Scenario(0)
    screen = table.dealer.i2c_devices[0x3C] = Sh1106()
    screen.write(b"\x00\xaf")
    table.dealer.reset()
    table.room.run(3000)
    screen.ram[:] = b"\xff" * len(screen.ram)
    screen.write(b"\x40")
    assert screen.read(1) == b"\xff"
    table.room.run(3000)
    assert set(screen.ram) == {0xFF}  # setting it up would have drawn every page
