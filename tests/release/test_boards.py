"""Boards flashed by the last release at one table with today's, on the firmware."""

import pytest

from bittable.build.settings import BuildSettings
from bittable.simulator.bots import Bot
from bittable.simulator.relay import OLD_BRIDGE
from bittable.strategy.skills import Skill
from boardkit import signs
from games.house import PAYS_3_TO_2, TIES_PUSH
from protocol import frames
from protocol.decode import decode
from tests import released
from tests.emulator.laptop import Laptop
from tests.emulator.tables import FirmwareRoom
from tests.leds import spelled, wait_for_picture
from tests.oled import shows
from tests.web.lesson import Lesson

KEYS = pytest.mark.parametrize("key", [b"", bytes(range(16))], ids=["open", "locked"])


def flash(room, role, key, old, version=2):
    program = released.program(role, version, key) if old else None
    return room.flash(role, BuildSettings(key=key), version, program=program)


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
    for picture in (signs.POINTS_ICON, *signs.number_pictures(abs(balance)), signs.PLACE_ICON):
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
    seats = [room.air.seat_of(player).seat for player in players]
    room.restart(dealer)
    room.run_until(lambda: len(room.air.present()) == len(players), 20_000)
    assert [room.air.seat_of(player).seat for player in players] == seats
    room.run_until(lambda: shows(dealer.oled, "Seats are as before"))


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


def test_released_players_play_on_after_their_scores_are_corrected():
    room, key = FirmwareRoom(seed=4), bytes(range(16))
    players = [flash(room, "player", key, old=True, version=version) for version in (1, 2)]
    lesson = Lesson(bots=0, bridge=True, key=key)
    session, clock = lesson.session, [float(lesson.session.now)]

    def advance(ms):
        clock[0] += ms
        session.advance(int(clock[0]))

    Laptop(room, room.flash("bridge"), relay=session.relay, advance=advance)
    for player in players:
        Bot(room, player, Skill.best, pace=0.02)
    room.run_until(lambda: sum(seat.is_present for seat in session.seats) == 2, 15_000)
    opened = session.school_class
    session.dealer.command("start")
    room.run_until(lambda: session.state["phase"] == "results", 15_000)
    for pupil in opened.register.pupils:  # a score in a generic game makes the frame longer
        opened.file.run("INSERT INTO carried VALUES (?, 'quiz', 7, 0, 0)", pupil)
    opened.corrections.set_void(1, True)
    room.run_until(lambda: all(room.air.seat_of(each).scores for each in players), 8000)
    room.run_until(lambda: session.state["round"] == 2, 15_000)
    assert session.last_table_frame.flags & frames.CORRECTED
    room.run_until(lambda: session.state["phase"] == "results", 15_000)
    room.run(500)
    second = [each for each in session.state["results"] if each["round"] == 2]
    assert [each["state"] != "timed_out" for each in second] == [True, True]
    assert all(each["balance"] == each["winnings"] for each in second)


def test_released_players_play_by_house_rules_and_sit_out_three_digits():
    settings = BuildSettings(house=TIES_PUSH | PAYS_3_TO_2, digits=3)
    room = FirmwareRoom(seed=1)
    dealer = room.flash("dealer", settings)
    old = flash(room, "player", b"", old=True)
    new = [room.flash("player", version=version) for version in (1, 2)]
    play_a_hand(room, dealer, [old, *new])
    room.back_to_lobby(dealer)
    room.start_game(dealer, frames.BULLS, 3)
    for player in new:
        room.press(player, *"123D")
    room.run(300)
    for player in new:
        seat = room.air.seat_of(player)
        assert (seat.play or seat.result).guesses[0].guess == "123"
        wait_for_picture(room, player, signs.peg_picture(*divmod(seat.value, 10)))
    assert not room.air.seat_of(old).play and old.leds() == spelled(signs.WAIT_ICON)


@KEYS
def test_a_crowd_of_released_and_todays_boards_is_answered(key):
    room = FirmwareRoom(seed=2)
    dealer = flash(room, "dealer", key, old=False)
    others = [room.add_player(key=key) for _ in range(6)]
    room.run_until(lambda: len(room.air.present()) == len(others))
    old = flash(room, "player", key, old=True)
    new = [flash(room, "player", key, old=False, version=version) for version in (1, 2)]
    players, answered = [*others, old, *new], set()
    room.start_game(dealer, frames.BULLS, len(players))
    for turn in (1, 2, 3):
        for each in "1234D":
            room.run(110)
            room.ether.log.clear()
            for player in players:
                player.tap(each, 50)
        room.run(700)
        crowds = [decode(p.data) for p in room.ether.log if p.data[2] & 15 == frames.CROWD_FRAME]
        answered |= {each.seat for crowd in crowds for each in getattr(crowd, "answers", ())}
        assert [room.air.seat_of(player).play.turns for player in players] == [turn] * 9
        for player in new:
            answer = divmod(room.air.seat_of(player).value, 10)
            assert player.leds() == spelled(signs.peg_picture(*answer))
    assert [room.air.seat_of(each).seat in answered for each in (old, *new)] == [False, True, True]


@pytest.mark.parametrize(("old", "version"), [(True, 2), (False, 1), (False, 2)])
def test_only_a_released_bridge_is_told_to_be_flashed_again(old, version):
    room = FirmwareRoom(seed=1)
    laptop = Laptop(room, flash(room, "bridge", b"", old, version))
    dealer = laptop.room.add_dealer(oled=False)
    for _ in range(10):
        room.add_player()
    room.run_until(lambda: dealer.node and len(dealer.node.table.present_seats()) == 10)
    room.run(1500)
    assert (laptop.relay.warning, b"\nP" in laptop.read) == (OLD_BRIDGE * old, not old)
