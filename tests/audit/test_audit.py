"""The audit passes honest tables, and catches dealers that have been made to cheat."""

from pathlib import Path

import pytest

from bittable.audit.run import audit_log
from bittable.games.findings import Checked, Unchecked
from bittable.simulator.headless import hold_both, start_game
from dealer_node.games.blackjack import scene as blackjack_game
from dealer_node.games.bulls import race
from dealer_node.games.bulls import scene as bulls_game
from dealer_node.games.quiz.scene import QuizGame
from games import blackjack, bulls, shoe
from protocol import frames
from protocol.decode import decode
from protocol.messages import SeatMessage
from tests.gateway.recordings import Studio, bittable, recorded, thinned, write_log

SAMPLE = Path(__file__).parents[2] / "examples" / "club-night.jsonl"


def mismatches(log):
    return [f"{place}: {what}" for place, what in audit_log(log).mismatches]


@pytest.mark.slow
def test_an_honest_table_is_checked_in_full():
    findings = audit_log(recorded("blackjack", 3, 200).log)
    assert not findings.mismatches and not +findings.unchecked
    assert findings.checked[Checked.HAND] == findings.checked[Checked.PAYMENT] == 600
    assert findings.checked[Checked.CARD] > 1600 and findings.checked[Checked.DRAW] > 180


@pytest.mark.parametrize("loss", [0.3, 0.7, 0.95])
def test_lost_frames_are_never_taken_for_cheating(loss):
    for studio in (recorded("blackjack", 3, 200), recorded("bulls", 3, 5)):
        findings = audit_log(thinned(studio.log, loss))
        assert not findings.mismatches
        assert not findings.is_whole()
        # Repeats make up for some loss. Whatever they do not is counted, and nothing else.
        assert bool(+findings.unchecked) == (findings.checked != audit_log(studio.log).checked)


def test_a_log_may_start_and_end_anywhere():
    log = recorded("blackjack", 9, 3).log
    for start in range(0, len(log), 17):
        assert not mismatches(log[start:]) + mismatches(log[:start]) + mismatches(log[start:][:20])


def test_void_rounds_cleared_standings_and_restarts_are_honest():
    studio = Studio(bots=2).play("blackjack", 2)
    studio.room.run(4500)
    studio.stop()
    studio.clear_standings()
    studio.play("bulls", 1).stop().play("blackjack", 1)
    studio.dealer.reset()
    studio.room.run(100)
    assert not mismatches(studio.play("blackjack", 2).stop().log)


def draws_to(stick_total):
    def cheat(self, *arguments):
        honest(self, *arguments[:-1], stick_total)

    honest = blackjack.BlackjackRound.__init__
    return blackjack.BlackjackRound, "__init__", cheat


def short_changes(self, seat, state, honest=blackjack_game.BlackjackGame._settle):
    honest(self, seat, state)
    seat.add_points(self.table.game, -1)


def deals_from_a_fresh_pack(self, players, honest=shoe.Shoe.start_hand):
    honest(self, players)
    self._first_on_table = self._dealt = 0


def draws_early(self, seat, twist, honest=blackjack_game.BlackjackGame.choose):
    honest(self, seat, twist)
    self.deal.dealer = self.deal.dealer or bytes((self._shoe.deal(),))
    self._tell_shoe()
    self.table.link.announce()


CHEATS = {
    "the total of": (blackjack_game, "total", lambda hand: blackjack.total(hand) + 1),
    "the winner of": (blackjack_game, "outcome", lambda hand, dealer: (False, 0)),
    "the bet on": (blackjack.BlackjackRound, "bet", lambda self, player: 11),
    "the balance is": (blackjack_game.BlackjackGame, "_settle", short_changes),
    "the dealer drew on": draws_to(21),
    "the dealer stopped on": draws_to(2),
    "times between shuffles": (shoe.Shoe, "start_hand", deals_from_a_fresh_pack),
    "the number of packs": (shoe, "PLAYERS_PER_PACK", 1),
    "before this player had finished": (blackjack_game.BlackjackGame, "choose", draws_early),
}


@pytest.mark.parametrize("complaint", CHEATS)
def test_a_cheating_dealer_is_caught(monkeypatch, complaint):
    with monkeypatch.context() as patch:
        patch.setattr(*CHEATS[complaint])
        log = Studio(bots=3).play("blackjack", 5).stop().log
    assert any(complaint in line for line in mismatches(log))


def test_a_wrong_answer_is_caught_once_the_secret_is_shown(monkeypatch):
    monkeypatch.setattr(bulls_game, "bulls_and_cows", lambda *codes: (0, 3))
    monkeypatch.setattr(race, "new_secret", lambda *_: b"5678")
    assert bulls.bulls_and_cows(b"5678", b"1234") == (0, 0)
    studio = Studio()
    room, player = studio.room, studio.room.add_player()
    start_game(room, studio.dealer, "bulls", 1)
    for key in "1234D":
        player.tap(key)
        room.run(200)
    assert audit_log(studio.log).unchecked[Unchecked.SECRET] == 1
    hold_both(room, player)
    [line] = mismatches(studio.log)
    assert line.startswith("round 1, seat 1")
    assert line.endswith("is 0 bulls and 3 cows, but the rules give 0 bulls and 0 cows")


def repeats_of_a_result(log, round_number):
    messages = [(at, decode(heard.frame)) for at, heard in enumerate(log)]
    seat_1 = [(at, m) for at, m in messages if isinstance(m, SeatMessage) and m.seat == 1]
    return [at for at, message in seat_1 if message.result and message.result.round == round_number]


def altered(log, at, offset):
    frame = bytearray(log[at].frame)
    frame[offset] ^= 1
    return [*log[:at], log[at]._replace(frame=bytes(frame)), *log[at + 1 :]]


@pytest.mark.parametrize("game", ["blackjack", "bulls"])
def test_one_altered_bit_in_one_repeat_of_a_result_is_caught(game):
    log = recorded(game, 3, 5).log
    at = repeats_of_a_result(log, 3)[2]
    body = range(frames.SEAT_SIZE + 4, frames.SEAT_SIZE + 1 + log[at].frame[frames.SEAT_SIZE])
    for offset in (frames.SEAT_SIZE - 1, *body):
        findings = audit_log(altered(log, at, offset))
        caught = {place.round for place, _ in findings.mismatches} == {3}
        assert caught or any("be decoded: 1" in line for line in findings.lines())


def test_the_command_exits_1_naming_the_round_and_says_what_it_skipped(tmp_path):
    log = recorded().log
    path = write_log(tmp_path / "log", altered(log, repeats_of_a_result(log, 4)[0], 38))
    path.write_text(path.read_text() + '{"ti')
    done = bittable("audit", path)
    assert done.returncode == 1
    assert done.stdout.startswith("MISMATCH in round 4, seat 1")
    assert "Not checked: damaged parts of the log: 1" in done.stdout
    assert done.stderr.endswith("the log breaks the rules in round 4\n")


def test_the_sample_log_passes():
    done = bittable("audit", SAMPLE)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "No mismatch: all checked.")
    assert "hands" in done.stdout and "bulls-and-cows answers" in done.stdout


def test_a_quiz_is_checked_against_its_tally(monkeypatch):
    def play():
        return Studio(bots=4).play("quiz", 4).log

    findings = audit_log(play())
    assert not findings.mismatches and findings.checked[Checked.TALLY] == 4
    monkeypatch.setattr(QuizGame, "judge", lambda game, pick: (frames.OUTCOME_WON, 1))
    assert any("the outcome of answer" in line for line in mismatches(play()))
