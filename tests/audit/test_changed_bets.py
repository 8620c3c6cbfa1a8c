"""Bets may change between games. The dealer here is made to, and its RULES frames are edited."""

import struct
from functools import cache
from random import Random

import pytest

from bittable.audit.run import audit_log
from bittable.games.findings import Checked, Unchecked
from games.blackjack import BlackjackRound
from protocol import frames
from protocol.decode import decode
from protocol.messages import TableMessage
from tests.gateway.recordings import Studio, thinned

USUAL, HIGH = 10, 900
ROUNDS = 2  # in each game


def is_rules(heard):
    return heard.frame[frames.KIND_AT] == frames.RULES_FRAME


def with_rules(log, bet, stick_total=17):
    body = struct.pack(frames.RULES_FORMAT, stick_total, *[bet] * 13)
    return [
        heard._replace(frame=heard.frame[: frames.HEADER_SIZE] + body) if is_rules(heard) else heard
        for heard in log
    ]


@cache
def games(*bets):
    """For each bet, a game's frames, from some time in the lobby until some time in the next."""
    studio, played = Studio(bots=2), []
    for bet in bets:
        start = len(studio.log)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(BlackjackRound, "bet", lambda self, player, bet=bet: bet)
            studio.room.run(2000)
            studio.play("blackjack", ROUNDS).stop()
        played.append(with_rules(studio.log[start:], bet))
    return played


def start_of(log, number, phase=frames.PHASE_PLAYING):
    for at, heard in enumerate(log):
        message = decode(heard.frame)
        if isinstance(message, TableMessage) and (message.round, message.phase) == (number, phase):
            return at
    raise LookupError(number)


def complaints(log):
    return {(place.round, what.split(" on ")[0]) for place, what in audit_log(log).mismatches}


def test_each_game_is_checked_in_full_by_its_own_bets():
    findings = audit_log(sum(games(USUAL, HIGH, USUAL), []))
    assert not findings.mismatches and findings.is_whole()
    assert findings.checked[Checked.HAND] == 3 * ROUNDS * 2


def test_a_dealer_that_keeps_to_the_last_games_bets_is_caught():
    first, second = games(USUAL, USUAL)
    assert complaints(first + with_rules(second, HIGH)) == {(3, "the bet"), (4, "the bet")}


@pytest.mark.parametrize("phase", [frames.PHASE_PLAYING, frames.PHASE_RESULTS])
def test_a_change_in_mid_game_is_a_mismatch(phase):
    log, _ = games(USUAL, USUAL)
    at = start_of(log, 1, phase) + (phase == frames.PHASE_PLAYING) * 5
    assert (1, "the bets or the house rules changed in mid-game") in complaints(
        log[:at] + with_rules(log[at:], HIGH)
    )


def test_a_change_in_mid_round_is_caught_across_lost_frames():
    log, _ = games(USUAL, USUAL)
    at = start_of(log, 1, frames.PHASE_RESULTS)
    edited = log[: at + 4] + with_rules(log[at + 8 :], HIGH)
    assert (1, "the bets or the house rules changed in mid-game") in complaints(edited)


def test_the_stick_total_may_not_change_even_in_the_lobby():
    first, second = games(USUAL, USUAL)
    changed = first + with_rules(second, USUAL, stick_total=16)
    assert complaints(changed) == {(2, "the house rules changed without a restart")}


def test_a_listener_that_missed_the_lobby_checks_both_games():
    first, second, _ = games(USUAL, HIGH, USUAL)
    end = start_of(first, ROUNDS, frames.PHASE_RESULTS) + 15
    findings = audit_log(first[:end] + second[start_of(second, 3) :])
    assert not findings.mismatches and not findings.unchecked[Unchecked.RULES]


@pytest.mark.parametrize(("lost", "unchecked"), [(0, 0), (1, 2)])
def test_bets_heard_a_round_late_count_only_if_no_lobby_can_have_been_missed(lost, unchecked):
    first, second, _ = games(USUAL, HIGH, USUAL)
    at = start_of(second, 4)
    findings = audit_log(first + [h for h in second[: at - lost] if not is_rules(h)] + second[at:])
    assert not findings.mismatches and findings.unchecked[Unchecked.RULES] == unchecked


def test_no_loss_makes_a_change_between_games_look_like_cheating():
    first, second, third = games(USUAL, HIGH, USUAL)
    log = first + second + third
    assert not complaints(first + third)
    assert not complaints(first + [h for h in second if not is_rules(h)] + third)
    for seed in range(100):
        start, end = sorted(Random(seed).sample(range(len(log)), 2))
        loss = (0, 0.3, 0.7, 0.9)[seed % 4]
        assert not complaints(thinned(log[:start] + log[end:], loss, seed)), seed
