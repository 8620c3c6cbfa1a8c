"""House rules, from the dealer to everything that only listens."""

import csv
import io

import pytest

from bittable.audit.run import audit_log
from bittable.classroom.names import Names
from bittable.pages.page_state import table_state
from bittable.simulator.headless import dealer_with
from boardkit import signs
from dealer_node.storage.rows import log_row
from games.house import PAYS_3_TO_2, TIES_PUSH
from gateway.log.record import LogRecord
from gateway.pacing import Pacer
from gateway.replay import print_commentary, print_summary
from gateway.view.commentary import commentary
from gateway.view.table import watch
from protocol import frames
from protocol.decode import decode
from protocol.messages import TableMessage
from tests.leds import number
from tests.table.scenario import Scenario
from tests.web.lesson import Lesson
from tests.web.servers import run, write_log

BOTH = TIES_PUSH | PAYS_3_TO_2


def logged(players, **rules):
    table, log = Scenario(players, dealer=dealer_with(**rules)), []
    table.room.listen(lambda frame, ms, rssi: log.append(LogRecord(int(ms), 1, frame, rssi)))
    table.room.run(2000)
    return table, log


def a_hand(stack, house):
    """A blackjack on a bet of 50, a tie on 19 and a loss."""
    stack("KH KD 5C  AS 9D 10C  10H 9H")
    table, log = logged(3, house=house)
    table.start("blackjack")
    for player in table.players:
        table.press(player, "B")
    table.wait_for_phase(frames.PHASE_RESULTS)
    return table, log


@pytest.mark.parametrize(
    ("house", "paid"),
    [
        (0, [50, -50, -10]),
        (TIES_PUSH, [50, 0, -10]),
        (PAYS_3_TO_2, [75, -50, -10]),
        (BOTH, [75, 0, -10]),
    ],
)
def test_the_dealer_pays_by_them_and_listeners_need_no_telling(stack, tmp_path, house, paid):
    table, log = a_hand(stack, house)
    assert [table.seat(player).balance for player in table.players] == paid
    rows = [
        log_row(1, 17, 1, 0, seat.result).split(",") for seat in table.dealer.node.table.link.seats
    ]
    winners = ["player", "dealer" if paid[1] else "push", "dealer"]
    assert [(row[10], int(row[12])) for row in rows] == list(zip(winners, paid, strict=True))
    path = write_log(tmp_path / "log.jsonl", log)
    replayed = csv.DictReader(run(tmp_path, "replay", path, "--csv").stdout.splitlines())
    assert [(row["winner"], int(row["winnings"])) for row in replayed] == list(
        zip(winners, paid, strict=True)
    )
    assert run(tmp_path, "audit", path).returncode == 0


def test_a_push_and_a_bonus_are_put_into_words_and_pictures(stack):
    table, log = a_hand(stack, BOTH)
    table.expect_text("1 BJ!  21  +75", "2 tie  19   +0", timeout_ms=0)
    table.expect(table.players[1], signs.PUSH_ICON, number(19))
    steps = list(watch(log))
    said = [commentary(event) for _, _, events in steps for event in events]
    assert "Seat 1 wins 75 with blackjack! Balance 75." in said
    assert "Seat 2 ties on 19, and keeps the bet of 50. Balance 0." in said
    rules = steps[-1][1].state(0)["rules"]
    assert (rules["ties"], rules["blackjack_pays"]) == ("push", "3:2")


@pytest.mark.parametrize(
    ("house", "stated", "tied"),
    [
        (0, "", None),
        (TIES_PUSH, " Ties push.", ["0", "1", "0"]),
        (PAYS_3_TO_2, " Blackjack pays 3:2.", None),
        (BOTH, " Ties push. Blackjack pays 3:2.", ["0", "1", "0"]),
    ],
)
def test_a_replay_states_them_and_counts_the_ties(stack, house, stated, tied):
    _, log = a_hand(stack, house)
    assert f"  Round 1: Blackjack.{stated}\n" in printed(print_commentary, log, Pacer(0, 0))
    headings, *rows = map(str.split, printed(print_summary, log).splitlines()[3:7])
    assert headings == ["Seat", "Won", "Lost", "Winnings", "Balance", *["Tied"] * bool(tied)]
    assert not tied or [row[-1] for row in rows] == tied


@pytest.mark.parametrize(("digits", "stated"), [(4, ""), (3, " Secrets have three digits.")])
def test_a_replay_states_a_short_secret(digits, stated):
    table, log = logged(1, digits=digits)
    table.start("bulls")
    assert f"  Round 1: Bulls and Cows.{stated}\n" in printed(print_commentary, log, Pacer(0, 0))


def printed(form, log, *options):
    form(watch(log), *options, out := io.StringIO())
    return out.getvalue()


@pytest.mark.parametrize(("played", "announced"), [(BOTH, b""), (0, bytes((BOTH,)))])
def test_the_audit_catches_a_dealer_that_pays_by_other_rules(stack, tmp_path, played, announced):
    _, log = a_hand(stack, played)
    size = frames.HEADER_SIZE + 27
    edited = [
        each._replace(frame=each.frame[:size] + announced)
        if each.frame[2] == frames.RULES_FRAME
        else each
        for each in log
    ]
    done = run(tmp_path, "audit", write_log(tmp_path / "log.jsonl", edited))
    assert done.returncode == 1 and done.stdout.count("the payout") == 2


def test_three_digits_are_asked_for_entered_and_audited(secret_1234, tmp_path):
    table, log = logged(2, digits=3)
    keypad, buttons = table.start("bulls").players
    table.press(keypad, *"1325")
    assert keypad.node.entry.digits == b"132"
    table.press(keypad, "D")
    table.expect(keypad, signs.peg_picture(1, 2))
    table.expect_text("1) 132 {||")
    table.press(keypad, *"123D")
    table.press(buttons, *["button_a", "button_b"] * 3)
    table.wait_for_phase(frames.PHASE_RESULTS)
    results = [table.seat(player).result for player in table.players]
    assert [(each.secret, each.turns) for each in results] == [("123", 2), ("123", 1)]
    assert list(watch(log))[-1][1].state(0)["digits"] == 3
    assert run(tmp_path, "audit", write_log(tmp_path / "log.jsonl", log)).returncode == 0


def test_the_console_changes_them_between_games_and_the_class_keeps_them():
    lesson = Lesson(bots=3, game="bulls", settings={"ties": "push"})
    lesson.command("settings", settings={"digits": 3, "blackjack_pays": "3:2"})
    lesson.play(rounds=1)
    assert [(len(row["secret"]), row["solved"]) for row in lesson.results()] == [(3, "1")] * 3
    assert (lesson.state["rules"]["ties"], lesson.state["rules"]["blackjack_pays"]) == (
        "push",
        "3:2",
    )
    assert lesson.again().session.dealer.settings.rules[1:] == (BOTH, 3)


@pytest.mark.parametrize("in_mid_round", [False, True])
def test_the_podium_after_three_digits_and_a_game_of_four_pass_the_audit(in_mid_round):
    lesson = Lesson(bots=2, game="bulls", settings={"digits": 3})
    for digits in (3, 4):
        lesson.command("settings", settings={"digits": digits})
        lesson.command("start")
        wanted = "playing" if in_mid_round else "results"
        lesson.until(lambda wanted=wanted: lesson.state["phase"] == wanted)
        assert table_state(lesson.state, 1, Names())["digits"] == digits
        heard = len(lesson.log)
        lesson.command("podium")
        lesson.run(500)
        # The dealer may send one more frame of the round before it turns to the podium.
        sent = [decode(record.frame) for record in lesson.log[heard:]]
        assert {each.digits for each in sent if isinstance(each, TableMessage)} == {digits}
        lesson.command("lobby")
        lesson.run(500)
    assert not audit_log(lesson.log).mismatches


@pytest.mark.parametrize("command", ["build", "play", "lab exact"])
def test_a_wrong_rule_is_refused_in_plain_words(command, tmp_path):
    done = run(tmp_path, *command.split(), "--ties", "draw")
    assert done.returncode == 2 and "'--ties': 'draw' is not one of" in done.stderr


@pytest.mark.parametrize(
    ("options", "why"),
    [
        ("--games bulls,quiz --ties push", "blackjack, and this table plays only bulls and quiz"),
        ("--headless --digits 3", "bulls, and this table plays only blackjack"),
    ],
)
def test_play_refuses_a_rule_of_a_game_that_it_will_not_play(options, why, tmp_path):
    done = run(tmp_path, "play", *options.split())
    assert done.returncode == 2 and f"it is a rule of {why}" in done.stderr
