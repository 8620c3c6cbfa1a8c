"""The quiz on the firmware: a dealer with a card, V1 and V2 players, and 30% loss."""

from types import SimpleNamespace

import pytest

from bittable.build.settings import BuildSettings
from bittable.kit.card.files import empty_log, empty_standings
from dealer_node.games.quiz import QUIZ
from gateway.log.record import LogRecord
from protocol import frames
from protocol.decode import decode
from protocol.messages import SeatMessage, Tally
from tests import released
from tests.boardrig import SdCard
from tests.card.images import CardImage
from tests.emulator.tables import FirmwareRoom
from tests.leds import wait_for_picture
from tests.oled import shows
from tests.web.servers import EVENING, run, write_log

PICKS = ("223122", "121211")  # by player; the first is marked 2, and the second is a vote
BARS = 0b10000 | 0b11111 << 5 | 0b10000 << 10


def all_pick_at_once(room, players, picks):
    room.run_until(lambda: all(b.node.link.state[frames.WANT_AT] for b in players))
    room.run(100)
    room.press(players[0], *["button_a"] * int(picks[0]))
    for player, key in zip(players, ["button_b", *picks[1:]], strict=True):
        player.tap(key)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    files = {"im01/hands.csv": empty_log(sectors=8), "im01/scores.dat": empty_standings()}
    image = CardImage(tmp_path_factory.mktemp("quiz") / "card.img", files)
    room, log, sent = FirmwareRoom(seed=1, loss=0.3), [], []
    room.listen(lambda frame, ms, rssi: log.append(LogRecord(EVENING + int(ms), 1, frame, rssi)))
    room.ether.taps.append(lambda packet: sent.append(decode(packet.data)))
    dealer = room.flash("dealer", BuildSettings(games=("bulls", "quiz")))
    card = SdCard(image.path, clock=lambda: room.ms)
    dealer.attach_spi(card, select="P16")
    room.wait_for_phase(frames.PHASE_LOBBY)
    no_picks = room.add_player()
    send = no_picks.radio.send_bytes
    no_picks.radio.send_bytes = lambda frame: send(frame[: frames.JOIN_SIZE])
    players = [room.flash("player", version=version) for version in (1, 2)]
    players += [room.flash("player", version=1, program=released.program("player", 1))]
    players += [room.add_player() for _ in range(3)]
    room.run(2000)
    room.start_game(dealer, QUIZ, len(players) + 1)
    all_pick_at_once(room, players, PICKS[0])
    room.wait_for_phase(frames.PHASE_DEALER)
    wait_for_picture(room, dealer, BARS)
    room.mark(dealer, 2)
    room.run_until(lambda: shows(dealer.oled, "2 was right") and shows(dealer.oled, ">2"))
    tallies = [room.air.table.tally]
    room.ask(dealer, steps=1)
    all_pick_at_once(room, players, PICKS[1])
    room.mark(dealer, 0)
    tallies.append(room.air.table.tally)
    room.ether.loss = 0  # so that the log ends with every seat's result
    room.run(1500)
    seats = [room.air.seat_of(player).seat for player in players]
    return SimpleNamespace(**locals())


def test_each_answer_counts_once_on_the_air_and_on_the_card(played):
    assert played.tallies == [Tally(4, 2, (1, 4, 1, 0)), Tally(2, 0, (4, 2))]
    rows = [
        tuple(row[name] for name in ("game", "round", "seat", "player", "winnings"))
        for row in played.image.rows()
    ]
    assert sorted(rows) == sorted(
        ("quiz", str(number), str(seat), pick, str(int((number, pick) == (1, "2"))))
        for number, picks in enumerate(PICKS, 1)
        for seat, pick in zip(played.seats, picks, strict=True)
    )
    assert sum(message.header.kind == frames.PICK for message in played.sent) > len(rows)


def test_a_player_that_knows_no_picks_is_only_ever_told_to_wait(played):
    seat = played.room.air.seat_of(played.no_picks).seat
    told = [each for each in played.sent if isinstance(each, SeatMessage) and each.seat == seat]
    assert {(each.want, each.sign, each.play) for each in told} == {(0, frames.SIGN_WAIT, None)}


def test_the_audit_and_the_released_gateway_take_its_log(played, tmp_path):
    log = write_log(tmp_path / "quiz.jsonl", played.log)
    audit = run(tmp_path, "audit", log)
    assert audit.returncode == 0 and "2 tallies" in audit.stdout
    told = released.python("-m", "bittable", "replay", log)
    assert "Round 2 is over" in told and told.count("joins the table") == 7


def test_the_scores_survive_a_power_cut(played):
    room = played.room
    played.dealer.reset()
    room.air.seats.clear()
    room.wait_for_phase(frames.PHASE_STARTING)
    room.start_game(played.dealer, QUIZ, 7)
    room.run(300)
    scores = [room.air.seat_of(player).play.score for player in played.players]
    assert scores == [int(pick == "2") for pick in PICKS[0]]
