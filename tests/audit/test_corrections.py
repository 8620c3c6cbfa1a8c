"""What listeners and the audit make of scores that the host has changed."""

import gzip
import io

import pytest

from bittable.audit.run import audit_log
from bittable.classroom.names import Names
from bittable.games.findings import Place, Unchecked
from bittable.pages.page_state import table_state
from bittable.pages.replay.recording import make_recording
from dealer_node.hosted import HostedDealer
from gateway.pacing import Pacer
from gateway.replay import print_commentary, print_summary
from gateway.view.table import watch
from protocol import frames
from tests.gateway.recordings import events_of, of_type
from tests.web.lesson import Lesson

GAMES = ["blackjack", "bulls", "quiz"]
PHASES = ["playing", "results", "podium"]
SAID = "corrected a mark or handed a board over"


def start(game, **options):
    lesson = Lesson(bots=3, game=game, **options)
    if game == "quiz":
        lesson.send_file("questions", "q.csv", "".join(f"Q{n}?,Yes,No,1\n" for n in range(30)))
    lesson.command("start")
    return lesson


def reach(lesson, number, phase):
    lesson.until(
        lambda: lesson.state["round"] >= number and lesson.state["phase"] == phase, 900_000
    )


def pupils(lesson):
    """The leader first."""
    session = lesson.session
    opened, boards = session.school_class, session.roster.boards.values()
    ranked = sorted(boards, key=lambda board: -(opened.marks.score(board, session.game) or 0))
    return [(opened.register.holders[board], board) for board in ranked]


def correct(lesson, kind):
    opened = lesson.session.school_class
    (best, best_board), _, (worst, worst_board) = pupils(lesson)
    if kind == "right":
        opened.corrections.set_right(1, [2])
    elif kind == "void":
        opened.corrections.set_void(1, True)
    elif kind == "move":
        opened.corrections.move(best, worst, None)
    elif kind == "delete":
        opened.corrections.delete(best)
    else:
        opened.register.give(worst_board, best)
        opened.register.give(best_board, worst)


def finish(lesson, rounds=2):
    reach(lesson, lesson.state["round"] + rounds, "results")
    lesson.run(500)
    lesson.command("podium")
    lesson.run(4000)


def assert_listeners_follow(lesson):
    marks, game = lesson.session.school_class.marks, lesson.session.game
    seats = table_state(lesson.state | {"private": False}, 1, Names())["seats"]
    due = [marks.score(seat["board"], game) or 0 for seat in lesson.state["seats"]]
    assert [seat["score"] or 0 for seat in seats] == due
    placed = [(seat["place"], score) for seat, score in zip(seats, due, strict=True)]
    assert all(a < b for a, x in placed for b, y in placed if a and b and x > y)


@pytest.mark.parametrize(
    ("game", "kind", "phase"),
    [
        *((game, "hand over", phase) for game in GAMES for phase in PHASES),
        *(("quiz", "right", phase) for phase in PHASES),
        *(
            (game, kind, PHASES[(row + column) % 3])
            for row, game in enumerate(GAMES)
            for column, kind in enumerate(["void", "move", "delete"])
        ),
    ],
)
def test_the_audit_passes_and_listeners_follow(game, kind, phase):
    lesson = start(game)
    reach(lesson, 3, "playing")
    if phase == "podium":
        finish(lesson, 0)
    reach(lesson, 3, phase)
    correct(lesson, kind)
    if phase == "podium":
        lesson.run(4000)
    else:
        finish(lesson)
    findings = audit_log(lesson.log)
    assert not findings.mismatches
    assert SAID in "\n".join(findings.lines())
    assert of_type(events_of(lesson.log), "corrected")
    assert_listeners_follow(lesson)


@pytest.mark.parametrize("game", GAMES)
def test_lost_frames_never_make_a_correction_a_mismatch(game):
    lesson = start(game)
    for number, kind in enumerate(["hand over", "void", "hand over", "move", "delete"], 2):
        reach(lesson, number, "results" if number % 2 else "playing")
        correct(lesson, kind)
    finish(lesson)
    log = lesson.log
    flagged = [
        at
        for at, heard in enumerate(log)
        if heard.frame[frames.KIND_AT] == frames.TABLE_FRAME
        and heard.frame[frames.FLAGS_AT] & frames.CORRECTED
    ]
    for first in flagged[:: len(flagged) // 6]:
        for length in (5, 60, 300):
            assert not audit_log(log[:first] + log[first + length :]).mismatches


@pytest.mark.parametrize("kind", ["hand over", "delete"])
@pytest.mark.parametrize("game", GAMES)
def test_scores_that_change_with_no_flag_fail_the_audit(game, kind, monkeypatch):
    monkeypatch.setattr(HostedDealer, "announce_correction", lambda dealer: None)
    lesson = start(game)
    reach(lesson, 3, "playing")
    correct(lesson, kind)
    finish(lesson)
    assert any("announced no correction" in what for _, what in audit_log(lesson.log).mismatches)
    assert not of_type(events_of(lesson.log), "corrected")


@pytest.mark.parametrize("game", GAMES)
def test_a_restart_and_a_hand_over_before_any_result_need_no_flag(game):
    first = start(game)
    finish(first, 3)
    correct(first, "void")
    second = first.again(bots=3)
    second.run(4000)
    correct(second, "hand over")
    second.command("start")
    finish(second)
    findings = audit_log(first.log + second.log)
    assert not findings.mismatches and not findings.corrections
    assert findings.unchecked[Unchecked.STANDING]
    assert_listeners_follow(second)


def test_every_form_of_replay_says_that_a_correction_was_made():
    lesson = start("blackjack")
    reach(lesson, 2, "results")
    correct(lesson, "void")
    finish(lesson)
    print_commentary(watch(lesson.log), Pacer(0, 0), commentary := io.StringIO())
    print_summary(watch(lesson.log), summary := io.StringIO())
    page = gzip.decompress(b"".join(make_recording(watch(lesson.log), Names()))).decode()
    assert all(SAID in text for text in (commentary.getvalue(), summary.getvalue(), page))
    assert '"corrected":true' in page


def test_a_place_names_its_session_wherever_that_could_be_in_doubt():
    first = Lesson(bots=2)
    first.play(1)
    second = first.again(bots=2)
    (one,), (other,) = (audit_log(each.log).sessions for each in (first, second))
    resumed = f"(the time before round 1 of session {other}, seat 1;"
    assert resumed in "".join(audit_log(second.log).lines())
    for log, named in ((first.log, ""), (first.log + second.log, f" of session {one}")):
        findings = audit_log(log)
        findings.mismatch(Place(1, one, 1, 2), "it is wrong")
        assert findings.verdict() == f"the log breaks the rules in round 1{named}"
