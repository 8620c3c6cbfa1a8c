"""Strategy files as bots at the table."""

import re
from concurrent.futures import Future
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from bittable.strategy.files import find_strategies
from bittable.strategy.process import Conditions
from bittable.strategy.seated import seated
from tests.web.lesson import Lesson
from tests.web.servers import Server, run

STICKS = "def twist(hand):\n    print(hand.bet, hand.stick_total)\n    return False\n"
TWISTS = "def twist(hand):\n    return True\n"
LOOPS = "def twist(hand):\n    while True: pass\n"


def class_of(folder, **sources):
    (folder / "class").mkdir(exist_ok=True)
    for name, source in sources.items():
        (folder / "class" / f"{name}.py").write_text(source)
    return folder / "class"


@contextmanager
def strategies(*paths):
    files = find_strategies(paths, print)
    with seated(files, Conditions(1, alone=False), print, waits=True) as loaded:
        yield tuple(loaded)


def balances(lesson):
    lesson.run(8000)
    return {seat["name"]: lesson.balances()[seat["seat"]] for seat in lesson.seats}


def test_a_strategy_sees_the_dealers_rules_and_its_points_follow_its_name(tmp_path, capsys):
    folder = class_of(tmp_path, ada=STICKS, ben=TWISTS)
    with strategies(folder) as own:
        first = Lesson(strategies=own)
        first.command("settings", settings={"bets": [7] * 13})
        first.until(lambda: len(first.seats) == 2)
        first.play(3)
        before = balances(first)
    assert capsys.readouterr().err == "ada: 7 17\n" * 3
    assert set(before) == {"ada", "ben"} and all(before.values())
    class_of(tmp_path, abe=TWISTS)
    with strategies(folder / "abe.py", folder / "ben.py") as own:
        second = first.again(strategies=own, bots=1)
        assert balances(second) == {"abe": 0, "ben": before["ben"], None: 0}


def test_a_seat_is_marked_while_the_built_in_bot_plays_for_it_even_if_it_is_renamed(tmp_path):
    guesses = TWISTS + "def guess(history):\n    return 1234"
    with strategies(class_of(tmp_path, ada=guesses, cy=TWISTS)) as own:
        first = Lesson(strategies=own, game="bulls")
        assert set(balances(first)) == {"ada", "(helped) cy"}
        (board,) = (seat["board"] for seat in first.seats if "cy" in seat["name"])
        first.command("rename", board=board, name="Cyan")
        assert set(balances(first)) == {"ada", "(helped) Cyan"}
        second = first.again(strategies=own, game="blackjack")
        assert set(balances(second)) == {"ada", "Cyan"}


def test_files_with_a_long_common_prefix_get_names_of_their_own(tmp_path):
    prefix = "year_seven_computing_homework_blackjack_strategy_by_"
    with strategies(class_of(tmp_path, **{prefix + "ada": TWISTS, prefix + "ben": TWISTS})) as own:
        assert sorted(name[-3:] for name in balances(Lesson(strategies=own))) == ["ada", "ben"]


class Thinker:
    name, functions, mistake = "slow", {"twist"}, ""
    answer = None

    def twists(self, bets, stick_total, hand):
        self.answer = Future()
        return self.answer


def test_the_table_runs_on_while_a_strategy_thinks_and_a_late_answer_is_dropped():
    slow = Thinker()
    lesson = Lesson(strategies=(slow,), bots=1)
    lesson.until(lambda: len(lesson.seats) == 2)
    lesson.command("start")
    late = lesson.until(lambda: slow.answer)
    lesson.until(lambda: lesson.state["phase"] == "results")
    late.set_result(True)
    lesson.until(lambda: slow.answer is not late)
    (seat,) = (each["seat"] for each in lesson.seats if each["name"] == "slow")
    assert len(lesson.state["seats"][seat - 1]["cards"]) == 2


@pytest.mark.slow
def test_headless_bots_have_their_names_and_a_mistake_costs_one_of_them(tmp_path):
    class_of(tmp_path, ada=TWISTS, ben=LOOPS, cy="def twist(hand)", helper="x = 1")
    (tmp_path / "class" / "dee.py.txt").write_text(TWISTS)
    command = "play", "--headless", "--strategy", "class", "--seed", 1, "--time-limit", 1
    done = run(tmp_path, *command, "--rounds", 4)
    assert done.returncode == 0, done.stderr
    assert "ben.py, line 2: it was still running after 1 s" in done.stderr
    assert "cy.py, line 1: SyntaxError" in done.stderr
    assert "helper.py gets no seat" in done.stderr and "dee.py.txt is left out" in done.stderr
    assert [len(re.findall(f"^  {n} ", done.stdout, re.M)) for n in ("ada", "ben", "cy")] == [4] * 3
    assert run(tmp_path, *command, "--rounds", 4).stdout == done.stdout


def test_a_guesser_gives_up_after_a_mistake_or_twenty_guesses(tmp_path):
    same = "def guess(history):\n    print(len(history))\n    return 1234"
    class_of(tmp_path, ada=same, ben="def guess(history):\n    return 11", cy=TWISTS)
    command = "play", "--headless", "--strategy", "class", "--seed", 1
    done = run(tmp_path, *command, "--game", "bulls", "--rounds", 1)
    assert re.findall(r"ada: (\d+)", done.stderr) == [str(turn) for turn in range(20)]
    assert "ben.py, line 2" in done.stderr and "with no guess: cy" in done.stderr
    assert all(said in done.stdout for said in ("ada gives up", "ben gives up", "cy cracks"))


def test_more_files_than_seats_are_refused(tmp_path):
    class_of(tmp_path, ada=TWISTS, ben=TWISTS)
    done = run(tmp_path, "play", "--strategy", "class", "--bots", 46, "--no-open")
    assert done.returncode == 2 and "2 files, and 1 of the 48 seats" in done.stderr


def test_the_projector_names_the_bots_and_the_console_tells_of_a_mistake(visit, tmp_path):
    class_of(tmp_path, ada=TWISTS, ben=LOOPS)
    command = "play", "--strategy", "class", "--no-seat", "--no-open", "--time-limit", 1
    with Server(tmp_path, *command) as server:
        console, projector = visit(f"{server.url}/console"), visit(f"{server.url}/projector")
        expect(console.locator("#players-title")).to_have_text("2 players")
        console.get_by_role("button", name="Start").first.click()
        expect(console.locator("#trouble")).to_contain_text("ben.py, line 2")
        expect(projector.locator(".place", has_text="(stopped) ben")).to_be_visible()
        expect(projector.locator(".place", has_text="ada")).to_be_visible()
        children = psutil.Process(server.process.pid).children()
    assert children and all(map(has_ended, children))


def has_ended(process):
    try:
        process.wait(5)
    except psutil.TimeoutExpired:
        return process.status() == psutil.STATUS_ZOMBIE
    return True
