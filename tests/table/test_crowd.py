"""A class that presses all at once is answered in a few frames."""

import pytest

from bittable.simulator.headless import dealer_with, start_game
from bittable.simulator.room import Room
from boardkit import signs
from player_node.node import PlayerNode
from protocol import frames
from protocol.decode import decode
from tests import released
from tests.leds import spelled
from tests.onlooker import Onlooker
from tests.table.scenario import Scenario
from tests.web.lesson import Lesson


def guess_together(room, players, guess="1235"):
    for key in guess + "D":
        room.run(120)
        room.ether.log.clear()
        for player in players:
            player.tap(key)
    room.run(10)
    room.run_until(lambda: not any(player.node.link.move for player in players))


def sent(room, kind):
    return [decode(each.data) for each in room.ether.log if each.data[frames.KIND_AT] == kind]


@pytest.mark.parametrize(("seats", "old"), [(48, 0), (32, 8)])
def test_each_gets_its_own_answer_and_listeners_hear_of_it_afterwards(secret_1234, seats, old):
    room = Room(seed=1)
    air, dealer = Onlooker(room), room.add_dealer(oled=False, program=dealer_with())
    programs = [released.player().PlayerNode for _ in range(old)] + [PlayerNode] * (seats - old)
    players = [room.add_player(program=program) for program in programs]
    start_game(room, dealer, "bulls", seats)
    room.run(1000)
    guess_together(room, players)
    answered = {each.seat for crowd in sent(room, frames.CROWD_FRAME) for each in crowd.answers}
    assert len(answered) > (seats - old) // 2
    assert answered.isdisjoint(air.seat_of(player).seat for player in players[:old])
    assert {player.leds() for player in players[old:]} == {spelled(signs.peg_picture(3, 0))}
    room.run(2500)
    assert [air.seat_of(player).play.turns for player in players] == [1] * seats


def test_a_recorded_answer_is_not_taken_for_the_next_move(secret_1234):
    table = Scenario(6).start("bulls")
    room = table.room
    guess_together(room, table.players)
    recorded = [each.data for each in room.ether.log if each.data[2] == frames.CROWD_FRAME]
    seat = decode(recorded[0]).answers[0].seat
    player = table.players[seat - 1]
    room.ether.blocks = lambda packet, receiver: packet.sender == table.dealer.name
    table.press(player, *"5678D")
    for frame in recorded:
        room.inject(frame)
        room.run(20)
    assert player.node.link.move


def test_a_result_is_never_in_a_crowds_frame_so_it_waits_to_be_stored(secret_1234):
    lesson = Lesson(game="bulls")
    room = lesson.session.room
    players = [room.add_player() for _ in range(6)]
    lesson.until(lambda: len(lesson.seats) == 6)
    lesson.command("start")
    lesson.run(1000)
    lesson.session.dealer.has_stored_reports = lambda: False
    for key in "1234D":
        for player in players:
            player.tap(key)
        lesson.run(150)
    lesson.run(700)
    assert all(player.node.link.move for player in players)
    lesson.session.dealer.has_stored_reports = lambda: True
    lesson.until(lambda: not any(player.node.link.move for player in players), 2000)


def test_a_key_that_goes_down_while_a_crowd_waits_does_not_hide_its_answer(secret_1234):
    table = Scenario(12).start("bulls")
    room, crowd = table.room, table.dealer.node.table.link.crowd
    for key in "1235D":
        room.run(120)
        for player in table.players:
            player.tap(key)
    room.run_until(lambda: crowd.waiting)
    room.run(2)
    held = table.players[crowd.waiting[0] - 1]
    held.hold("7")
    room.run_until(lambda: not held.node.link.move)
    room.run(50)
    assert held.leds() == spelled(signs.peg_picture(3, 0))
