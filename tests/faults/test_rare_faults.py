"""Faults that need several things to go wrong in order, which seeds seldom arrange."""

import pytest

from bittable.simulator.headless import start_holding_both
from boardkit.buttons import BOTH_BUTTONS
from boardkit.signs import REFUSED_ICON, peg_picture
from protocol import frames
from protocol.dealer_link import AWAY_MS
from protocol.player_link import KEEP_ALIVE_MS, LOST_AFTER_MS
from tests.faults.promises import Broken
from tests.faults.sabotage import SABOTAGE
from tests.faults.stage import KEY, Stage
from tests.faults.witness import lit


def test_a_keep_alive_that_a_slow_move_held_up_is_still_sent():
    stage = Stage().start("bulls")
    stage.cut((stage.player, stage.dealer))
    stage.type("1234D")
    stage.room.run(3 * KEEP_ALIVE_MS)
    stage.cut()
    stage.room.run(AWAY_MS + 5000)
    assert stage.seat().play.turns == 1
    assert stage.seat().visit == 1


def test_an_overdue_keep_alive_goes_as_soon_as_the_dealer_is_heard_again():
    stage = Stage().start("bulls")
    stage.cut((stage.dealer, stage.player), (stage.player, stage.dealer))
    stage.room.run(3 * KEEP_ALIVE_MS)
    joins = len(stage.sent(stage.player, frames.JOIN))
    stage.play([b"noise", stage.sent(stage.dealer, frames.SEAT_FRAME)[-1]], gap_ms=3)
    stage.room.run(5)
    assert len(stage.sent(stage.player, frames.JOIN)) == joins + 1


def test_a_recording_of_another_boot_does_not_make_a_counted_move_look_refused():
    stage = Stage(key=KEY)
    stage.room.run(2500)
    old_table = stage.sent(stage.dealer, frames.TABLE_FRAME)[-1]
    stage.dealer.reset()
    stage.start("bulls")
    stage.cut((stage.dealer, stage.player))
    stage.type("1234D")
    stage.room.run(LOST_AFTER_MS)
    stage.play([old_table])
    stage.cut()
    stage.room.run_until(lambda: not stage.player.node.link.move)
    assert lit(stage.player) != REFUSED_ICON
    assert stage.seat().play.turns == 1
    assert lit(stage.player) == peg_picture(*divmod(stage.seat().value, 10))


def test_a_recording_of_an_older_dealer_does_not_take_spectators_from_a_game():
    yesterday = Stage(key=KEY, seed=1)
    yesterday.room.run(30_000)
    stage = Stage(key=KEY).start("bulls")
    stage.play(yesterday.sent(yesterday.dealer, frames.TABLE_FRAME)[-10:], gap_ms=500)
    stage.type("1234D")
    state = stage.observer.spectator.state()
    assert state["session"] == stage.ledger.table.header.boot
    assert state["seats"][0]["turns"] == 1


def test_a_newcomer_is_not_given_the_win_of_whoever_had_the_seat():
    stage = Stage(players=frames.BOARD_SEATS).start("bulls")
    winner, number = stage.player, stage.seat().seat
    stage.type(stage.dealer.node.scene.race.secret(number).decode() + "D")
    winner.power_off()
    stage.room.run(AWAY_MS + 2000)
    newcomer = stage.observer.watch_player(stage.room.add_player())
    stage.room.run(2000)
    start_holding_both(stage.dealer)
    stage.room.run(3000)
    assert (stage.seat(newcomer).seat, stage.seat(newcomer).wins) == (number, 0)


def test_leaving_one_board_play_as_a_hand_is_settled_still_tells_its_result():
    stage = Stage()
    stage.player.power_off()
    for _ in range(2):  # start, then stick
        stage.room.run(2000)
        stage.dealer.tap("button_b")
    node = stage.dealer.node
    while node.table.phase != frames.PHASE_RESULTS and stage.room.ms < 15_000:
        stage.room.run(0.5)  # less than one turn of the dealer's loop
    node.scene.press(BOTH_BUTTONS, 0)
    stage.room.run(500)
    assert stage.ledger.table.phase == frames.PHASE_LOBBY
    assert len(stage.observer.spectator.state()["results"]) == 1


def seat_after_a_cut_join(key=b"", is_heard=True):
    """The dealer restarts, and a stranger copies part of what the board of seat 2 is sending."""
    stage = Stage(players=2, key=key).start("bulls")
    first, second = sorted(stage.players, key=lambda board: stage.seat(board).seat)
    first.power_off()
    stage.cut((second, stage.dealer))
    stage.dealer.reset()
    stage.room.run(LOST_AFTER_MS + 2000)
    stage.room.ether.loss = 0 if is_heard else 1
    stage.play([stage.sent(second, frames.JOIN)[-1][: frames.JOIN_SIZE]])
    stage.room.ether.loss = 0
    stage.cut()
    stage.room.run(3000)
    return stage.seat(second).seat


def test_a_join_that_a_stranger_cuts_short_asks_for_no_seat_unless_the_table_is_locked():
    assert (seat_after_a_cut_join(), seat_after_a_cut_join(KEY)) == (1, 2)


def test_a_cut_join_that_the_dealer_never_heard_excuses_no_wrong_seat():
    assert seat_after_a_cut_join(is_heard=False) == 2
    with SABOTAGE["old-seat"].applied(), pytest.raises(Broken, match="did not get seat 2 back"):
        seat_after_a_cut_join(is_heard=False)
