"""A dealer or a player restarts in the middle of a lesson, and every child keeps its seat."""

import pytest

from bittable.kit.card.files import empty_log, empty_standings
from bittable.simulator.bots import Bot
from bittable.simulator.headless import finish_round, start_game
from bittable.simulator.parts.sdcard import SdCard
from bittable.simulator.room import Room
from boardkit import signs
from gateway.view.table import TableView
from protocol import frames
from tests.card.images import CardImage
from tests.leds import spelled
from tests.table.scenario import Scenario


def seats_of(players):
    return [player.node.link.state[frames.SEAT_AT] for player in players]


def class_that_has_played(boards, loss=0.0, card=None):
    room = Room(5)
    dealer = room.add_dealer(oled=False, card=card)
    players = [room.add_player() for _ in range(boards)]
    bots = [Bot(room, player, pace=0.2) for player in players]
    start_game(room, dealer, "blackjack", min(boards, frames.BOARD_SEATS))
    finish_round(room, dealer)
    room.run(3000)
    for bot in bots:
        bot.stop()
    room.ether.loss = loss
    return room, dealer, players


@pytest.mark.parametrize(("off_ms", "loss"), [(0, 0), (8000, 0), (0, 0.5), (40_000, 0.5)])
def test_with_no_card_every_board_gets_its_seat_back_and_those_waiting_take_none(off_ms, loss):
    room, dealer, players = class_that_has_played(36, loss)
    before = seats_of(players)
    dealer.power_off()
    room.run(off_ms)
    dealer.power_on()
    room.run(15_000)
    assert seats_of(players) == before and sorted(before) == [0] * 4 + [*range(1, 33)]
    assert len(dealer.node.table.present_seats()) == frames.BOARD_SEATS


def test_a_board_switched_on_during_the_restart_takes_nobodys_seat():
    room, dealer, players = class_that_has_played(5)
    before = seats_of(players)
    newcomer = room.add_player()
    dealer.reset()
    room.run(12_000)
    assert seats_of([*players, newcomer]) == [*before, 6]
    assert dealer.node.table.link.flags & frames.SEATS_LOST == 0


def test_the_last_seat_is_kept_for_a_board_that_comes_back_late():
    room, dealer, players = class_that_has_played(5)
    last = players[seats_of(players).index(5)]
    room.ether.blocks = lambda packet, receiver: last.name in (packet.sender, receiver)
    dealer.reset()
    room.run(90_000)
    newcomer = room.add_player()
    room.run(3000)
    room.ether.blocks = lambda packet, receiver: False
    room.run(3000)
    assert seats_of([last, newcomer]) == [5, 6]


def test_resumed_seats_wait_for_their_owners_while_other_boards_want_them(tmp_path):
    files = {"hands.csv": empty_log(sectors=64), "scores.dat": empty_standings()}
    card = SdCard(CardImage(tmp_path / "card.img", files).path, clock=lambda: 0)
    room, dealer, players = class_that_has_played(40, card=card)
    before = seats_of(players)
    owners = [player for player, seat in zip(players, before, strict=True) if seat]
    for player in owners:
        player.power_off()
    dealer.reset()
    card.put_in()
    room.run(40_000)
    for player in owners:
        player.power_on()
    room.run(8000)
    table = dealer.node.table
    assert seats_of(players) == before
    assert all(seat.hands for seat in table.link.seats)
    assert not table.link.flags & (frames.SCORES_LOST | frames.SEATS_LOST)


def test_the_dealer_and_the_table_view_say_that_the_scores_are_lost_until_a_round_ends():
    table = Scenario(2).start("blackjack")
    view, events = TableView(1), []
    table.room.listen(lambda frame, ms, rssi: events.extend(view.receive_frame(frame, int(ms))))
    for player in table.players:
        table.press(player, "B")
    table.wait_for_phase(frames.PHASE_RESULTS)
    table.dealer.reset()
    table.room.run(7000)
    table.expect_text("Reset: scores lost", "Seats are as before.", "Scores start from 0")
    table.expect(table.dealer, signs.POINTS_ICON, signs.LOST_ICON)
    assert view.state(0)["lost"] == ["scores"]
    assert [event["lost"] for event in events if event["type"] == "lost"] == ["scores"]
    table.start("blackjack").press(table.dealer, "button_a")
    table.wait_for_phase(frames.PHASE_RESULTS)
    assert view.state(0)["lost"] == []


def test_nothing_is_called_lost_when_nobody_had_a_score():
    table = Scenario(2)
    table.dealer.reset()
    table.room.run(7000)
    assert len(table.dealer.node.table.present_seats()) == 2
    assert table.air.table.flags == frames.ADMITTING


@pytest.mark.parametrize("key", ["button_b", "D"])
def test_a_board_that_plays_alone_looks_different_and_joins_a_late_dealer(key):
    room = Room(1, loss=0.3)
    player = room.add_player()
    room.run(3000)
    player.tap(key)
    shown = set()
    for _ in range(30):
        room.run(100)
        shown.add(player.leds())
    assert spelled(signs.ALONE_ICON) in shown and spelled(signs.YOUR_GUESS_ICON) not in shown
    dealer = room.add_dealer(oled=False)
    for digit in "1234":  # a child who is still playing is left to it
        room.run(5000)
        player.tap(digit)
    assert not dealer.node.table.link.seats
    for _ in range(14):  # a key that does nothing is not play
        room.run(1000)
        player.tap("0")
    assert len(dealer.node.table.present_seats()) == 1
    start_game(room, dealer, "bulls", 1)
    room.run_until(lambda: player.leds() == spelled(signs.YOUR_GUESS_ICON))


def test_with_no_dealer_a_game_alone_waits_as_long_as_the_child_thinks(secret_1234):
    table = Scenario(0)
    table.dealer.power_off()
    player = table.room.add_player()
    table.room.run(3000)
    table.press(player, "D", "1", "2")
    table.room.run(120_000)
    table.press(player, "3", "4", "D")
    table.expect(player, signs.WON_ICON)


@pytest.mark.parametrize("seed", range(5))
def test_of_two_dealers_that_start_in_the_same_instant_one_yields(seed):
    room = Room(seed)
    dealers = [room.add_dealer(oled=False) for _ in range(2)]
    for dealer in dealers:
        dealer._book(room.now + 1)
    room.run(4000)
    flags = sorted(dealer.node.table.link.flags for dealer in dealers)
    assert flags == [frames.ADMITTING, frames.YIELDING]


def watched(room):
    view = TableView(1)
    room.listen(lambda frame, ms, rssi: view.receive_frame(frame, int(ms)))
    room.run(2000)
    return view


def test_a_board_that_was_off_during_the_restart_is_owned_up_to():
    room, dealer, players = class_that_has_played(4)
    view = watched(room)
    players[1].power_off()
    dealer.reset()
    room.run(10_000)
    assert view.state(0)["lost"] == ["scores"]
    players[1].power_on()
    room.run(3000)
    assert view.state(0)["lost"] == ["scores", "seats"]
    dealer.reset()
    room.run(10_000)
    assert view.state(0)["lost"] == ["scores", "seats"]


@pytest.mark.parametrize(
    ("has_card", "off_ms", "lost"),
    [(False, 5000, ["scores"]), (True, 5000, []), (False, 700_000, [])],
)
def test_when_every_board_was_off_a_listener_still_knows_what_was_lost(
    tmp_path, has_card, off_ms, lost
):
    files = {"hands.csv": empty_log(sectors=64), "scores.dat": empty_standings()}
    card = SdCard(CardImage(tmp_path / "card.img", files).path) if has_card else None
    room, dealer, players = class_that_has_played(3, card=card)
    view = watched(room)
    for board in (dealer, *players):
        board.power_off()
    room.run(off_ms)
    for board in (dealer, *players):
        board.power_on()
    room.run(8000)
    assert (len(view.state(0)["seats"]), view.state(0)["lost"]) == (3, lost)


def test_a_child_who_plays_alone_through_a_change_of_battery_is_back_at_once():
    room, dealer, players = class_that_has_played(2)
    before = seats_of(players)
    dealer.power_off()
    room.run(6000)
    players[0].tap("D")
    room.run(500)
    assert players[0].leds() == spelled(signs.ALONE_ICON)
    dealer.power_on()
    for _ in range(6):
        players[0].tap("button_a")
        room.run(500)
    assert len(dealer.node.table.present_seats()) == 2 and seats_of(players) == before


def test_a_teacher_who_starts_before_the_class_is_back_gets_the_lobby_and_the_class():
    room, dealer, players = class_that_has_played(3)
    before = seats_of(players)
    dealer.reset()
    room.run(1000)
    dealer.tap("button_b")
    room.run(500)
    assert dealer.node.table.link.flags & frames.SOLO
    room.run(8000)
    assert dealer.node.table.phase == frames.PHASE_LOBBY and seats_of(players) == before
    assert len(dealer.node.table.present_seats()) == 3
