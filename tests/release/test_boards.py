"""Boards flashed by release 1.0 at one table with today's, on the firmware."""

import pytest

from bittable.kit.settings import Settings
from bittable.simulator.bots import Bot
from bittable.strategy.skills import Skill
from boardkit import signs
from protocol import frames
from tests import released
from tests.emulator.tables import FirmwareRoom
from tests.leds import wait_for_picture
from tests.oled import shows

KEYS = pytest.mark.parametrize("key", [b"", bytes(range(16))], ids=["open", "locked"])


def flash(room, role, key, old, version=2):
    program = released.program(role, version, key) if old else None
    return room.flash(role, Settings(key=key), version, program=program)


def play_a_hand(room, dealer, players):
    bots = [Bot(room, player, Skill.best, pace=0.02) for player in players]
    room.start_game(dealer, frames.BLACKJACK, len(players))
    room.wait_for_phase(frames.PHASE_RESULTS)
    room.run_until(lambda: len(room.air.results) == len(players))
    assert frames.STATE_TIMED_OUT not in [result.state for result in room.air.results.values()]
    for bot in bots:
        bot.stop()


def make_a_guess(room, dealer, players):
    room.back_to_lobby(dealer)
    room.start_game(dealer, frames.BULLS, len(players))
    for player in players:
        wait_for_picture(room, player, signs.YOUR_GUESS_ICON)
        room.press(player, *"1234D")
    room.run_until(lambda: all(room.air.seat_of(each).play.turns == 1 for each in players))


@KEYS
def test_todays_players_play_at_a_released_dealers_table(key):
    room = FirmwareRoom(seed=1, loss=0.1)
    dealer = flash(room, "dealer", key, old=True)
    players = [flash(room, "player", key, old=False, version=version) for version in (1, 2)]
    play_a_hand(room, dealer, players)
    if key:
        make_a_guess(room, dealer, players)
        return
    room.press(dealer, "button_b")  # a pause, so that no new prompt comes
    room.run(1500)
    balance = room.air.seat_of(players[0]).balance
    players[0].tap("#")
    for picture in (signs.POINTS_ICON, *signs.points_pictures(balance)):
        wait_for_picture(room, players[0], picture)


@KEYS
def test_released_players_play_at_todays_dealers_table(key):
    room = FirmwareRoom(seed=2, loss=0.1)
    dealer = flash(room, "dealer", key, old=False)
    players = [flash(room, "player", key, old=True, version=version) for version in (1, 2)]
    players.append(room.add_player(key=key))
    play_a_hand(room, dealer, players)
    if key:
        make_a_guess(room, dealer, players)
        return
    own_seat = room.air.seat_of(players[-1]).seat
    room.restart(dealer)
    room.run_until(lambda: len(room.air.present()) == len(players), 20_000)
    assert room.air.seat_of(players[-1]).seat == own_seat
    room.run_until(lambda: shows(dealer.oled, "Some boards may have"))


def test_a_released_player_answers_the_probe_that_tells_it_from_a_silent_one():
    room = FirmwareRoom(seed=3)
    dealer, player = room.add_dealer(oled=False), flash(room, "player", b"", old=True, version=1)
    room.start_game(dealer, frames.BULLS, 1)
    table = dealer.node.table
    (seat,) = table.link.seats
    room.ether.blocks = lambda packet, receiver: packet.sender == player.name
    room.run_until(lambda: table.now - seat.heard_at > 16_500, 20_000)
    room.ether.blocks = lambda packet, receiver: False
    room.run_until(lambda: table.now - seat.heard_at < 1000, 500)
