"""What a host or a child does by accident: double clicks, second tabs and second commands."""

import csv
import json
import signal
import time

import pytest
from playwright.sync_api import expect

from bittable.classroom.class_file import ClassFile
from bittable.classroom.names import Names
from bittable.pages import page_state
from bittable.pages.viewer import Visitor
from protocol.frames import JOIN_SIZE, SEATS
from tests.gateway.brokers import wait_until
from tests.web.lesson import Lesson, with_scores
from tests.web.servers import Server, run
from tests.web.test_console_page import button, join, play
from tests.web.test_session import csv_of, hands


def shown(lesson):
    with lesson.pages.registry.admit(lesson.pages.table_id, Visitor.CLASS) as viewer:
        messages = map(json.loads, viewer.take().splitlines())
        return next(message["state"] for message in messages if message["type"] == "state")


def test_double_clicks_wrong_numbers_and_a_second_tab(tmp_path, visit):
    with play(tmp_path, "--bots", 0, "--no-seat") as server:
        console, phone = visit(f"{server.url}/console"), join(visit, server, "Otter")
        expect(phone.locator("#who")).to_contain_text("Otter")
        tab = phone.context.new_page()
        tab.goto(phone.url)
        phone.get_by_role("link", name="Take a seat of my own").click()
        phone.get_by_label("Your first name").fill("Heron")
        button(phone, "Take a seat").click()
        expect(phone.locator("#hint")).to_contain_text("You have seat 2")
        tab.goto(f"{server.url}/join")
        expect(tab.locator("#who")).to_contain_text("Otter")

        for box, wrong, reason, kept in (
            ("#turn", "2", "turn time must be a whole number from 5", "30"),
            ("#rounds", "1000", "number of rounds must be", ""),
            ("#turn", "7.5", "turn time must be", "30"),
        ):
            console.locator(box).fill(wrong)
            console.keyboard.press("Enter")
            expect(console.locator("#toast")).to_contain_text(reason)
            expect(console.locator(box)).to_have_value(kept)

        for first, then in (("Start", "Pause"), ("Pause", "Resume"), ("the podium", "the lobby")):
            button(console, first).click()
            expect(button(console, then)).to_be_enabled()
            for click in ("down", "up"):
                getattr(console.mouse, click)(click_count=2)
            console.wait_for_timeout(300)
            expect(button(console, then)).to_be_enabled()


def test_a_resumed_balance_of_nought_is_a_score_only_if_the_dealer_ranks_it():
    first = Lesson(bots=3)
    first.run(2000)
    lesson = Lesson(ClassFile.from_bytes(with_scores(first, "blackjack", (0, -30))), bots=3)
    lesson.run(2000)
    assert [seat["score"] for seat in shown(lesson)["seats"]] == [0, -30, None]
    assert page_state.table_state(lesson.state, 1, Names())["seats"][0]["score"] == 0
    lesson.until(lambda: lesson.console["console"]["dealer"]["allowed"]["start"])
    lesson.command("start")
    lesson.command("podium")
    lesson.run(1500)
    for state in (shown(lesson), page_state.table_state(lesson.state, 1, Names())):
        assert [(s["place"], s["score"]) for s in state["seats"]] == [(1, 0), (2, -30), (0, None)]
    lesson.command("remove", board=lesson.seats[0]["board"])
    lesson.run(1500)
    assert [seat["place"] for seat in lesson.state["seats"]] == [0, 1, 0]


def test_a_removed_player_who_joins_again_has_their_score_after_that_round():
    lesson = Lesson()
    _, removed = lesson.phone("Otter"), lesson.phone("Heron")
    lesson.command("start")
    lesson.command("remove", board=lesson.seats[1]["board"])
    again = lesson.open_seat(lesson.join("Heron", removed.token))
    lesson.run(3000)
    assert "new seat after this round" in again.hint
    assert (len(lesson.seats), lesson.console["console"]["waiting"]) == (1, ["Heron"])
    lesson.command("end_round")
    lesson.until(lambda: len(lesson.seats) == 2)
    lesson.run(500)
    (lost,) = (int(row["points"]) for row in lesson.results() if row["name"] == "Heron")
    assert (lesson.balances()[2], lesson.console["console"]["waiting"]) == (lost, [])
    assert hands(lesson.results()) == hands(csv.DictReader(csv_of(lesson.log).splitlines()))


def test_the_console_names_a_phone_and_counts_the_boards_that_wait_at_a_full_table():
    lesson = Lesson(bots=SEATS)
    lesson.until(lambda: len(lesson.seats) == SEATS)
    lesson.open_seat(lesson.join("Wren"))
    lesson.run(500)
    assert lesson.console["console"]["waiting"] == ["Wren"]
    boards = [lesson.session.room.add_player() for _ in range(3)]
    lesson.run(3000)
    for _ in range(10):
        lesson.run(700)
        assert lesson.console["console"]["boards_waiting"] == 3
    boards[0].power_off()
    lesson.run(5000)
    assert lesson.console["console"]["boards_waiting"] == 2
    lesson.command("remove", board=lesson.seats[0]["board"])
    lesson.command("remove", board=lesson.seats[1]["board"])
    lesson.until(lambda: len(lesson.seats) == SEATS, timeout_ms=3000)
    console = lesson.console["console"]
    assert len(console["waiting"]) + console["boards_waiting"] == 1


def test_the_console_counts_the_boards_that_a_dealer_board_turns_away():
    lesson = Lesson(dealer=False, key=bytes(range(16)))
    room, key = lesson.session.room, lesson.session.options.key
    room.add_dealer(oled=False, key=key)
    for _ in range(34):
        room.add_player(key=key)
    lesson.until(lambda: len(lesson.seats) == 32)
    lesson.run(4000)
    assert lesson.console["console"]["boards_waiting"] == 2


@pytest.mark.parametrize("waits", [False, True])
def test_results_count_down_only_if_the_next_round_comes_by_itself(waits):
    lesson = Lesson(bots=1)
    lesson.command("settings", settings={"waits": waits})
    lesson.command("start")
    lesson.until(lambda: shown(lesson)["phase"] == "results")
    assert (shown(lesson)["seconds_left"] == 0) == waits


def test_the_chosen_game_is_saved_and_the_command_line_comes_first():
    first = Lesson()
    first.command("choose", game="bulls")
    options = ({}, {"game": "blackjack"}, {"games": ("blackjack",)})
    games = [first.again(**given).state["game"] for given in options]
    assert games == ["bulls", "blackjack", "blackjack"]


def test_two_commands_never_share_a_class(tmp_path):
    usual = "saved-tables/table1.bittable"
    with Server(tmp_path, "play", "--no-open") as first:
        wait_until(lambda: f"{tmp_path / usual} (new)\n" in first.said())
        refused = run(tmp_path, "play", "--no-open", "--state", usual)
        assert (refused.returncode, "another file with --state" in refused.stderr) == (1, True)
        with Server(tmp_path, "play", "--no-open") as second:
            assert "so this one uses" in second.said()
            first.process.kill()
            first.process.wait(20)
            for _ in range(5):  # Ctrl-C, by someone in a hurry
                second.process.send_signal(signal.SIGINT)
                time.sleep(0.01)
            second.process.wait(20)
    with Server(tmp_path, "play", "--no-open", "--state", usual) as again:
        wait_until(lambda: f"{tmp_path / usual}\n" in again.said())


def test_a_file_is_not_a_bridge(tmp_path):
    (tmp_path / "plain.txt").touch()
    refused = run(tmp_path, "play", "--no-open", "--bridge", "plain.txt")
    assert "plain.txt is not a serial port" in refused.stderr


def test_a_board_is_not_judged_by_a_frame_that_has_not_arrived():
    lesson = Lesson()
    room = lesson.session.room
    lesson.real_board()
    slow = room.add_player()
    # Only its second, longer JOIN says what its program can do.
    room.ether.blocks = lambda sent, _: sent.sender == slow.name and len(sent.data) > JOIN_SIZE
    lesson.run(4000)
    first, second = ({**seat, "seat": 0, "board": ""} for seat in lesson.seats)
    assert first == second and not lesson.console["console"]["dealer"]["warning"]
