"""MakeCode's own hex files, on an emulated V2."""

from types import SimpleNamespace

import pytest

from bittable.build.linker.names import NameMap
from bittable.build.settings import BuildSettings
from bittable.kit.makecode import project, starter_project
from bittable.simulator.bots import Bot
from bittable.simulator.headless import start_game
from bittable.strategy.skills import Skill
from dealer_node.games.quiz import QUIZ
from dealer_node.node import DealerNode
from games.cards import card_name
from gateway.view.table import TableView
from protocol import frames
from protocol.decode import as_listened_to
from protocol.short import ShortRadio
from tests.emulator.laptop import Laptop
from tests.emulator.tables import FirmwareRoom
from tests.makecode.compiler import compiled
from tests.table.conftest import stack as stack

HAPPY, SAD = "00000:09090:00000:90009:09990", "00000:09090:00000:09990:90009"
QUESTION_MARK = "09990:90009:00990:00000:00900"
# The worksheet's bot, which also says what it is told.
BOT = """
let guesses = 0
bittable.onTwistOrStick(function () {
    if (bittable.total() < 16) {
        bittable.twist()
        bittable.twist()
    } else {
        bittable.stick()
    }
    if (bittable.total() == 15) basic.pause(5000)
})
bittable.onWin(function () { serial.writeLine("won " + bittable.score()) })
bittable.onLose(function () {
    serial.writeLine(`lost ${bittable.score()} with ${bittable.total()}`)
})
bittable.onGuess(function () {
    if (bittable.isFirstGuess()) {
        guesses += 1
        bittable.guess(guesses == 1 ? 99999 : 123)
    } else {
        serial.writeLine(`${bittable.digits()} ${bittable.bulls()} ${bittable.cows()}`)
        bittable.giveUp()
    }
})
bittable.join(1)
"""
NEIGHBOUR = """
radio.setGroup(177)
radio.setFrequencyBand(5)
basic.forever(function () {
    radio.sendNumber(439)
    radio.sendString("hello")
    radio.sendValue("x", 183)
    basic.pause(100)
})
"""


def flash(room, mkcd):
    program = SimpleNamespace(hex_text=compiled(mkcd).hex, names=NameMap([]))
    return room.flash("makecode", program=program)


def said(board):
    return [line.strip() for line in board.serial.splitlines()]


def simulated_dealer(room, **settings):
    """With the radio that dealer_node/main.py gives a board."""

    def program(board, radio, *rest):
        return DealerNode(board, ShortRadio(radio), *rest, **settings)

    return room.add_dealer(oled=False, program=program)


def listen(room):
    view, events = TableView(1), []

    def hear(packet):
        if (frame := as_listened_to(packet.data)) is not None:
            events.extend(view.receive_frame(frame, round(room.ms)))

    room.ether.taps.append(hear)
    return view, events


def enter(room, board, *numbers):
    for number in numbers:
        room.run_until(lambda: board.leds() == QUESTION_MARK)
        room.press(board, *["button_a"] * number, "button_b")


@pytest.mark.parametrize("dealt_by", ["board", "laptop"])
def test_the_starter_plays_every_game_under_loss_and_outlasts_a_dealer_reset(dealt_by):
    room = FirmwareRoom(seed=2, loss=0.2)
    view, events = listen(room)
    if dealt_by == "board":
        dealer = room.flash("dealer", oled=False)
    else:
        dealer = Laptop(room, room.flash("bridge")).room.add_dealer(oled=False)
    other = room.flash("player")
    room.run_until(room.air.present, 20_000)
    child = flash(room, starter_project())
    room.run_until(lambda: said(child) == ["Seat 2"], 20_000)

    def seat():
        return room.air.seat_of(child)

    other.power_off()  # so that the MakeCode board is the first to ask for its seat
    room.restart(dealer)
    room.run_until(seat, 20_000)
    assert seat().seat == 2
    other.power_on()

    room.start_game(dealer, frames.BLACKJACK, 2)
    room.run_until(lambda: seat().want and room.air.seat_of(other).want)
    room.run(1500)
    first_two = seat().play.cards
    room.press(child, "button_a")
    room.run_until(lambda: seat().result or len(seat().play.cards) == 3)
    room.run(1500)
    room.press(child, "button_b")
    room.press(other, "B")
    room.run_until(lambda: len(room.air.results) == 2)
    result = seat().result
    assert result.player[:2] == first_two and len(result.player) == 3
    room.run_until(lambda: child.leds() == (HAPPY if result.payout > 0 else SAD))

    room.back_to_lobby(dealer)
    room.start_game(dealer, frames.BULLS, 2)
    enter(room, child, 2, 1, 3, 4)
    room.run_until(lambda: seat().play.turns)
    assert [each.guess for each in seat().play.guesses] == ["2134"]
    room.run_until(lambda: child.leds() == QUESTION_MARK)
    room.hold_both(child, 1200)
    room.run_until(lambda: seat().result.state == frames.STATE_GAVE_UP)
    assert seat().result.turns == 1

    room.back_to_lobby(dealer)
    room.start_game(dealer, QUIZ, 2)
    enter(room, child, 2)
    room.press(other, "1", "#")
    room.mark(dealer, 2)
    room.run_until(lambda: child.leds() == HAPPY)
    assert (seat().result.choice, seat().result.score) == (2, 1)

    heard = [e["game"] for e in events if e["type"] == "result" and e["seat"] == 2]
    assert heard == ["blackjack", "bulls", "quiz"]
    assert view.occupant(2).board not in (None, view.occupant(1).board)
    assert not view.follower.counts["foreign"] + view.follower.counts["malformed"]
    assert said(child)[0] == "Seat 2" and set(said(child)) <= {"Seat 2", "No dealer"}


def test_a_bot_moves_once_a_turn_beside_a_neighbours_radio_and_keeps_its_seat_when_reset(stack):
    stack("KH 5C KS 4C 6D 9D 10H 10S")
    room = FirmwareRoom(seed=4, loss=0.2)
    dealer = simulated_dealer(room, digits=3)
    Bot(room, room.add_player(), Skill.best)
    room.run_until(room.air.present)
    bot, neighbour = (flash(room, project({"main.ts": main})) for main in (BOT, NEIGHBOUR))
    start_game(room, dealer, "blackjack", 2)
    room.run_until(lambda: room.air.seat_of(bot).result, 30_000)
    result = room.air.seat_of(bot).result
    room.back_to_lobby(dealer)  # while the handler pauses, so the result is no longer on the air
    room.run_until(lambda: len(said(bot)) == 2)
    assert list(map(card_name, result.player)) == ["5C", "4C", "6D", "9D"]
    assert said(bot) == ["Seat 2", f"lost {-result.bet} with 24"]
    chatter = [packet for packet in room.ether.log if packet.sender == neighbour.name]
    assert all(any(each.name in p.heard_by for p in chatter) for each in (bot, dealer))
    assert len(room.air.seats) == 2

    neighbour.power_off()
    bot.reset()
    room.run_until(lambda: said(bot).count("Seat 2") == 2)
    room.start_game(dealer, frames.BULLS, 2)
    room.run_until(lambda: room.air.seat_of(bot).result.state == frames.STATE_GAVE_UP)
    (answered,) = room.air.seat_of(bot).result.guesses
    assert answered.guess == "123" and f"3 {answered.bulls} {answered.cows}" in said(bot)


def full_table(room):
    simulated_dealer(room, capacity=4)
    for _ in range(4):
        room.add_player()
    room.run_until(lambda: len(room.air.present()) == 4)


KEY = bytes(range(16))


@pytest.mark.parametrize(
    ("set_up", "reason"),
    [
        (lambda room: room.add_dealer(table=2, oled=False), "No dealer"),
        (lambda room: room.flash("dealer", BuildSettings(key=KEY), oled=False), "Table locked"),
        (
            lambda room: Laptop(room, room.flash("bridge"), KEY).room.add_dealer(key=KEY),
            "Table locked",
        ),
        (full_table, "Table full"),
    ],
    ids=["none", "locked board", "locked laptop", "full"],
)
def test_it_says_why_it_cannot_join(set_up, reason):
    room = FirmwareRoom(seed=1)
    set_up(room)
    room.run(500)
    child = flash(room, starter_project())
    room.run_until(lambda: child.serial.endswith("\n"))
    assert said(child) == [reason]
    room.run_until(lambda: "9" in child.leds(), 1000)
