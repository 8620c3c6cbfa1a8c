"""Events name the board that played, and never the wrong one."""

from pathlib import Path
from types import SimpleNamespace

import pytest

from gateway.log.reader import read_logs
from gateway.view.boards import TOKENS_KEPT, TOKENS_OF_A_BOARD, Joins, is_join
from protocol.frames import FRAME_START, JOIN, SEAT_AT
from tests.gateway.recordings import KEY, Studio, events_of, of_type, recorded, thinned
from tests.web.lesson import Lesson

RELEASE_LOG = Path(__file__).parents[1] / "release" / "gateway-1.0" / "radio-log.jsonl"


def boards(events):
    return {(event["seat"], event["board"]) for event in of_type(events, "joined", "result")}


def seated(studio):
    return {(player.node.link.state[SEAT_AT], player.unique_id.hex()) for player in studio.players}


@pytest.mark.parametrize("key", [b"", KEY])
def test_joins_and_results_have_the_board(key):
    studio = recorded(key=key)
    assert boards(events_of(studio.log, key)) == seated(studio)
    assert {(seat["seat"], seat["board"]) for seat in studio.state()["seats"]} == seated(studio)


def test_a_log_of_the_release_shows_its_boards():
    log = list(read_logs([RELEASE_LOG], pytest.fail))
    assert boards(events_of(log)) == {(1, "ea3a4fdd00534160"), (2, None)}  # it has one JOIN


def test_a_forged_join_names_nobody():
    log = recorded(key=KEY).log
    forged = [h._replace(frame=h.frame[:16] + bytes(8) + h.frame[24:]) for h in log]
    log = [bad if is_join(good.frame) else good for good, bad in zip(log, forged, strict=True)]
    assert {board for _, board in boards(events_of(log, KEY))} == {None}


def test_a_board_that_restarts_unheard_is_still_known():
    studio = Studio(bots=2).play("blackjack", 1)
    before = len(studio.log)
    studio.players[0].reset()
    studio.room.run(40_000)
    log = studio.log[:before] + [h for h in studio.log[before:] if not is_join(h.frame)]
    assert boards(events_of(log)) == seated(studio)


def test_a_seat_that_changes_hands_never_keeps_the_old_board():
    lesson = Lesson(bots=2)
    lesson.play(rounds=1)
    old = lesson.seats[0]["board"]
    lesson.command("remove", board=old)
    lesson.run(500)
    new = lesson.real_board(plays=True).unique_id.hex()
    lesson.command("lobby")
    lesson.play(rounds=1)

    def in_seat_1(log):
        return {e["round"]: e["board"] for e in of_type(events_of(log), "result") if e["seat"] == 1}

    assert in_seat_1(lesson.log) == {1: old, 2: new}
    unheard = [heard for heard in lesson.log if new not in heard.frame.hex()]
    assert in_seat_1(unheard) == {1: old, 2: None}
    for seed in range(20):
        heard = in_seat_1(thinned(lesson.log, 0.8, seed))
        assert heard.get(1) in (old, None) and heard.get(2) in (new, None)


def remembered(claims):
    """The tokens whose boards are still known, after a JOIN for each token and board."""
    joins, boot = Joins(), SimpleNamespace(dealer=0, number=0, locked=False)
    for token, board in claims:
        joins.add(FRAME_START + bytes([JOIN]) + bytes(9) + token.to_bytes(4) + board.to_bytes(8))
    return [token for token, _ in claims if joins.board(boot, token)]


def test_a_board_that_keeps_rejoining_pushes_out_only_its_own_tokens():
    restless = range(2, 2 * TOKENS_KEPT)
    kept = remembered([(1, 1), *((token, 2) for token in restless)])
    assert kept == [1, *restless[-TOKENS_OF_A_BOARD:]]


def test_the_tokens_of_any_number_of_boards_are_capped():
    boards = range(1, 2 * TOKENS_KEPT)
    assert remembered([(board, board) for board in boards]) == list(boards[-TOKENS_KEPT:])
