"""What a board without the key can and cannot do at a locked table."""

import pytest

from bittable.simulator.bots import Bot
from bittable.simulator.headless import finish_round
from boardkit.signs import LOCKED_ICON, NO_DEALER_ICON
from gateway.view.table import TableView
from protocol import frames
from protocol.dealer_link import AWAY_MS
from protocol.decode import decode
from tests.faults.stage import KEY, Stage
from tests.faults.stranger import move_for
from tests.leds import wait_for_picture
from tests.protocol.test_lock import OTHER_KEY, sealed

ONE_FRAME_MS = 50


def forgeries(frame, stage):
    """An untagged frame as it is, under another key, and with a real frame's tag."""
    other = sealed(frame, OTHER_KEY)
    return [frame, other, other[: -frames.TAG_SIZE] + stage.sent(stage.dealer)[-1][-4:]]


def opened(frame):
    kind = bytes((frame[frames.KIND_AT] & ~frames.LOCKED,))
    return frame[: frames.KIND_AT] + kind + frame[frames.KIND_AT + 1 : -frames.TAG_SIZE]


def twist_for(stage):
    return move_for(stage.sent(stage.dealer, frames.SEAT_FRAME)[-1], frames.TWIST)


def cards(stage):
    return len(stage.ledger.rounds[1].parts[1].cards)


@pytest.mark.parametrize("game", ["blackjack", "bulls"])
def test_a_round_is_played_and_every_frame_is_locked(game):
    stage = Stage(players=3, key=KEY).start(game)
    for board in stage.players:
        Bot(stage.room, board, pace=0.2)
    finish_round(stage.room, stage.dealer)
    stage.room.run(200)
    state = stage.observer.spectator.state()
    assert (len(state["results"]), state["locked"], state["verified"]) == (3, True, True)
    assert all(decode(packet.data).header.locked for packet in stage.room.ether.log)


@pytest.mark.parametrize(
    ("table_key", "board_key"), [(KEY, b""), (KEY, OTHER_KEY), (b"", KEY)],
    ids=["no key", "another key", "a key at an open table"],
)  # fmt: skip
def test_a_board_that_is_locked_differently_shows_the_lock_and_gets_no_seat(table_key, board_key):
    stage = Stage(key=table_key)
    outsider = stage.room.add_player(key=board_key)
    wait_for_picture(stage.room, outsider, LOCKED_ICON)
    stage.room.run(5000)
    assert stage.ledger.table.seats == 1
    assert stage.sent(outsider) == []


def test_a_forged_twist_takes_a_card_at_an_open_table():
    stage = Stage().start("blackjack")
    stage.room.ether.taps.clear()  # the observer would object
    stage.play([twist_for(stage)], ONE_FRAME_MS)
    assert len(stage.dealer.node.scene.deal.hands[1]) == 3


def test_a_forged_twist_does_nothing_at_a_locked_one():
    stage = Stage(key=KEY).start("blackjack")
    stage.play(forgeries(twist_for(stage), stage), ONE_FRAME_MS)
    assert sum(stage.dealer.node.table.link.dropped) == 3
    assert cards(stage) == 2
    stage.type("A")
    assert cards(stage) == 3


def test_a_forged_join_gets_no_seat():
    stage = Stage(key=KEY).start("blackjack")
    stamp = stage.sent(stage.dealer)[-1][frames.SESSION_AT : frames.HEADER_SIZE]
    join = bytes((frames.MAGIC, frames.VERSION, frames.JOIN)) + stamp + b"\0\0\0\1" + b"stranger"
    stage.play(forgeries(join, stage), 500)
    assert stage.ledger.table.seats == 1


def test_a_forged_dealer_fools_neither_the_player_nor_a_gateway_with_the_key():
    stage = Stage(key=KEY).start("blackjack")
    shown = stage.player.leds()
    lie = bytearray(opened(stage.sent(stage.dealer, frames.SEAT_FRAME)[-1]))
    for field in (frames.SERIAL_AT + 2, frames.SEAT_AT - 1, frames.VALUE_AT + 1):
        lie[field] += 1
    stage.play(forgeries(bytes(lie), stage), 200)
    assert stage.player.leds() == shown
    assert stage.observer.spectator.view.follower.counts["forged"] == 3


def test_a_dealer_without_the_key_cannot_make_the_real_one_yield():
    stage = Stage(key=KEY)
    stage.dealer.power_off()
    stage.room.add_dealer(oled=False)
    stage.room.run(5000)
    stage.dealer.power_on()
    stage.start("blackjack")
    assert stage.ledger.table.flags == frames.ADMITTING
    assert stage.seat().play


def test_a_gateway_without_the_key_spectates_and_says_that_it_cannot_verify():
    stage, view = Stage(key=KEY), TableView(1)
    stage.room.listen(lambda frame, ms, rssi: view.receive_frame(frame, int(ms)))
    stage.start("blackjack")
    state = view.state(int(stage.room.ms))
    assert (state["locked"], state["verified"]) == (True, False)
    assert state["seats"] == stage.observer.spectator.state()["seats"] != []


def test_replaying_everything_that_a_player_sent_makes_no_move():
    stage = Stage(key=KEY).start("bulls")
    stage.type("1234D5678D")
    before = stage.seat()
    stage.play(stage.sent(stage.player) * 3)
    after = stage.seat()
    assert after.header.serial > before.header.serial
    assert (after.play.turns, after.prompt, after.token) == (2, before.prompt, before.token)


def test_a_recording_does_not_hold_the_seat_of_a_player_who_has_gone():
    stage = Stage(key=KEY).start("bulls")
    stage.type("1234D")
    stage.player.power_off()
    gone_ms = stage.room.ms
    while stage.room.ms < gone_ms + AWAY_MS + 2000:
        stage.play(stage.sent(stage.player), 500)
    assert stage.seat().visit == 2


def test_a_recording_of_a_player_does_nothing_to_a_dealer_that_has_restarted():
    stage = Stage(key=KEY).start("bulls")
    stage.type("1234D")
    stage.player.power_off()
    stage.dealer.reset()
    stage.room.run(5000)
    stage.play(stage.sent(stage.player), 500)
    assert len(stage.observer.ledgers) == 2
    assert stage.ledger.table.seats == 0


def test_a_recording_of_the_dealer_does_not_capture_a_player():
    stage = Stage(key=KEY).start("blackjack")
    stage.dealer.power_off()
    stage.player.reset()
    stage.room.run(1000)
    joins = len(stage.sent(stage.player, frames.JOIN))
    stage.play(stage.sent(stage.dealer) * 2, 100)
    assert len(stage.sent(stage.player, frames.JOIN)) > joins  # it did ask
    assert stage.player.node.link.state == b""
    wait_for_picture(stage.room, stage.player, NO_DEALER_ICON)
