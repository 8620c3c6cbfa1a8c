"""What a host or a child does by accident: double clicks, second tabs and second commands."""

import json
import signal
import time

import pytest
from playwright.sync_api import expect

from bittable.web import page_state
from bittable.web.names import Names
from protocol.frames import SEATS
from tests.web.lesson import Lesson
from tests.web.servers import Server, run
from tests.web.test_console_page import button, join, play
from tests.web.test_session import csv_of, download


def shown(lesson):
    with lesson.session.registry.admit(lesson.session.table_id) as viewer:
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
    saved = first.session.saved()
    played = ({"won": 1, "lost": 1}, {"lost": 1, "balance": -30}, {"wins": 1})
    for standing, changes in zip(saved["standings"], played, strict=True):
        standing.update(changes)
    lesson = Lesson(saved, bots=3)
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


def test_a_removed_player_who_joins_again_starts_from_nought_after_that_round():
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
    assert (lesson.balances()[2], lesson.console["console"]["waiting"]) == (0, [])
    assert download(lesson) == csv_of(lesson.log)


def test_the_console_names_a_phone_that_waits_at_a_full_table():
    lesson = Lesson(bots=SEATS)
    lesson.until(lambda: len(lesson.seats) == SEATS)
    lesson.open_seat(lesson.join("Wren"))
    lesson.run(500)
    assert lesson.console["console"]["waiting"] == ["Wren"]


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
    games = [Lesson(first.session.saved(), **given).state["game"] for given in options]
    assert games == ["bulls", "blackjack", "blackjack"]


def test_two_commands_never_share_a_saved_table(tmp_path):
    usual = "saved-tables/table1.json"
    with Server(tmp_path, "play", "--no-open") as first:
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
    with Server(tmp_path, "play", "--no-open", "--state", usual):
        pass


def test_a_file_is_not_a_bridge(tmp_path):
    (tmp_path / "plain.txt").touch()
    refused = run(tmp_path, "play", "--no-open", "--bridge", "plain.txt")
    assert "plain.txt is not a serial port" in refused.stderr
