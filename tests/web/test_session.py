"""The console, the phones and the saved table, with no server and no browser."""

import io

import pytest

from bittable.quiz.questions import read_questions
from bittable.quiz.sample import SAMPLE
from bittable.simulator.bots import Bot
from bittable.web.play.saved import SavedTable
from bittable.web.play.session import PHONE_GONE_MS
from bittable.web.play.virtual_table import MOST_PHONES
from dealer_node.games import GAMES
from gateway.replay import print_csv
from gateway.view.table import watch
from protocol.frames import SEATS
from tests.web.lesson import Lesson
from tests.web.servers import run, write_log


def csv_of(log):
    text = io.StringIO()
    print_csv(watch(log), text)
    return text.getvalue()


def download(lesson):
    lesson.console.send("results")
    return lesson.console["results"]["csv"]


def test_the_console_offers_every_game_and_plays_so_many_rounds():
    lesson = Lesson(bots=2)
    offered = lesson.console["console"]["dealer"]["games"]
    assert [game["name"] for game in offered] == [game.name for game in GAMES]
    lesson.play(rounds=3)
    assert lesson.state["round"] == 3
    lesson.command("choose", game="bulls")
    lesson.run(600)
    assert (lesson.state["phase"], lesson.state["game"]) == ("lobby", "bulls")
    assert download(lesson) == csv_of(lesson.log)
    assert download(lesson).count("\n") == 1 + 2 * 3


def test_the_host_sets_the_pace():
    lesson = Lesson()
    phone = lesson.phone("Otter")
    lesson.command("settings", settings={"turn_seconds": 90, "waits": True})
    lesson.command("start")
    assert (lesson.state["seconds_left"], lesson.seats[0]["deciding"]) == (90, True)
    lesson.command("pause")
    lesson.run(5000)
    assert (phone.hint, phone["seat"]["move"]) == ("The game is paused.", None)
    lesson.command("resume")
    assert lesson.state["seconds_left"] >= 89
    lesson.command("end_round")
    lesson.run(30_000)
    assert (lesson.state["phase"], lesson.state["round"]) == ("results", 1)
    assert phone["seat"]["move"] == "return"
    phone.tap("A")
    lesson.run(500)
    assert phone.hint.endswith("The next round waits for the host.")
    lesson.command("next_round")
    assert (lesson.state["phase"], lesson.state["round"]) == ("playing", 2)


@pytest.mark.parametrize(
    ("do", "fields", "reason"),
    [
        ("settings", {"settings": {"turn_seconds": 0}}, "The turn time must be"),
        ("settings", {"settings": {"bets": [1000] * 13}}, "A bet must be"),
        ("settings", {"settings": {"bets": 5}}, "There are 13 bets"),
        ("settings", {"settings": {"bets": [5] * 13}}, "End the game first"),
        ("choose", {"game": "snap"}, "no such game"),
        ("afresh", {"new_class": True}, "End the game first"),
        ("start", {}, "cannot do that now"),
        ("rename", {"board": "0" * 16, "name": "Wren"}, "no longer at the table"),
    ],
)
def test_a_command_that_cannot_be_obeyed_says_why(do, fields, reason):
    lesson = Lesson(bots=1)
    lesson.command("start")
    before = lesson.session.saved()
    assert reason in lesson.console.send(do, **fields)
    assert lesson.session.saved() == before


def test_new_bets_keep_seats_and_standings_and_pass_the_audit(tmp_path):
    lesson = Lesson(bots=2)
    lesson.real_board(plays=True)
    lesson.play(rounds=2)
    before, boot, seats = lesson.balances(), lesson.state["session"], lesson.seats
    lesson.command("settings", settings={"bets": [7] * 13})
    lesson.play(rounds=1)
    assert (lesson.state["session"] != boot, lesson.state["lost"]) == (True, [])
    assert [seat["board"] for seat in lesson.seats] == [seat["board"] for seat in seats]
    assert [abs(now - before[seat]) for seat, now in lesson.balances().items()] == [7, 7, 7]
    audit = run(tmp_path, "audit", write_log(tmp_path / "log.jsonl", lesson.log))
    assert (audit.returncode, "No mismatch" in audit.stdout) == (0, True), audit.stdout


def test_a_restart_keeps_seats_names_scores_and_results():
    first = Lesson(bots=2)
    phone = first.phone("Otter")
    Bot(first.session.room, first.session.slot_for(phone.token).board)
    first.play(rounds=3)
    assert any(first.balances().values())
    second = Lesson(first.session.saved(), first.session.now + 60_000, bots=2)
    second.open_seat(phone.token)
    second.run(3000)
    assert (second.seats, second.balances()) == (first.seats, first.balances())
    assert second.state["session"] != first.state["session"]
    assert download(second) == download(first)


def test_the_seats_of_bots_that_do_not_come_back_are_given_to_others():
    first = Lesson(bots=3)
    first.play(rounds=1)
    second = Lesson(first.session.saved())
    assert second.phone()["seat"]["board"]["seat"] == 1
    assert second.balances() == {1: 0}


def test_cutting_the_dealers_power_loses_no_score():
    lesson = Lesson(bots=2)
    lesson.play(rounds=1)
    before, host = lesson.balances(), lesson.boards()
    for on in (False, True):
        host.send("power", board=0, on=on)
        lesson.run(8000)
    assert (lesson.state["phase"], lesson.balances()) == ("lobby", before)


def test_starting_afresh_keeps_the_class_unless_it_is_a_new_one():
    lesson = Lesson(bots=1)
    phone = lesson.phone("Otter")
    lesson.command("settings", settings={"turn_seconds": 5})
    lesson.play(rounds=1)
    lesson.command("afresh", new_class=False)
    assert (lesson.balances(), download(lesson).count("\n")) == ({1: 0, 2: 0}, 1)
    assert phone["seat"]["name"] == "Otter"
    lesson.command("afresh", new_class=True)
    assert (phone["seat"]["status"], len(lesson.seats)) == ("gone", 1)
    assert "Otter" not in str(lesson.session.saved())


def test_a_removed_player_holds_nobody_up_and_is_dealt_no_hand():
    lesson = Lesson()
    stayer, _ = lesson.phone("Otter"), lesson.phone("Heron")
    lesson.command("start")
    lesson.run(500)
    stayer.tap("B")
    lesson.command("remove", board=lesson.seats[1]["board"])
    assert [seat["name"] for seat in lesson.seats] == ["Otter"]
    lesson.until(lambda: lesson.state["phase"] != "playing", 1000)
    lesson.until(lambda: lesson.state["round"] == 2)
    lesson.run(500)
    assert [bool(seat["cards"]) for seat in lesson.state["seats"]] == [True, False]
    assert lesson.phone("Wren")["seat"]["board"]["seat"] == 2
    assert lesson.balances()[2] == 0


@pytest.mark.parametrize("game", [game.name for game in GAMES])
def test_a_round_ends_at_once_when_its_last_player_is_removed(game):
    lesson = Lesson(game=game)
    lesson.session.set_questions("", read_questions("", SAMPLE))
    lesson.phone()
    lesson.command("start")
    lesson.command("remove", board=lesson.seats[0]["board"])
    lesson.until(lambda: lesson.state["phase"] != "playing", 1000)
    lesson.run(30_000)
    assert (lesson.state["phase"], lesson.state["round"]) == ("waiting", 1)


def test_a_removed_real_board_stays_out_until_it_is_let_in():
    lesson = Lesson()
    board = lesson.real_board().unique_id.hex()
    lesson.command("remove", board=board)
    lesson.run(20_000)
    assert (lesson.seats, lesson.console["console"]["dealer"]["allowed"]["start"]) == ([], False)
    lesson.command("let_in", board=board)
    assert lesson.until(lambda: lesson.seats, 10_000)[0]["board"] == board


def test_a_join_that_the_dealer_has_yet_to_read_does_not_undo_a_removal():
    lesson = Lesson()
    board, room = lesson.real_board(), lesson.session.room
    lesson.run(1000)
    sent = []
    room.ether.taps.append(sent.append)
    while not (sent and sent[-1].sender == board.name):
        room.run(0.1)
    lesson.command("remove", board=board.unique_id.hex())
    assert lesson.seats == []


def test_the_console_shows_a_real_boards_signal():
    lesson = Lesson()
    board = lesson.real_board()
    assert (lesson.seats[0]["kind"], lesson.seats[0]["signal"]) == ("board", "good")
    lesson.session.room.ether.rssi = -92
    lesson.until(lambda: lesson.seats[0]["signal"] == "weak", 40_000)
    board.power_off()
    lesson.until(lambda: lesson.seats[0]["signal"] == "gone", 19_000)


def test_trouble_with_the_bridge_pauses_the_game_but_never_ends_the_hosts_pause():
    lesson = Lesson(bots=1)
    lesson.command("start")
    paused = []
    for by_host in (False, True):
        if by_host:
            lesson.command("pause")
        for message in ("The bridge was unplugged.", ""):
            lesson.session.set_bridge_trouble(message)
            lesson.run(3000)
            assert lesson.console["trouble"]["text"] == message
            paused.append(lesson.state["paused"])
    assert paused == [True, False, True, True]


def test_a_phone_plays_at_a_locked_table_that_a_real_board_deals():
    key = bytes(range(16))
    lesson = Lesson(dealer=False, key=key)
    dealer = lesson.session.room.add_dealer(key=key)
    phone = lesson.phone("Otter")
    assert phone.hint == "You have seat 1. Blackjack has not started yet."
    assert "dealer board" in lesson.console.send("start")
    dealer.tap("button_b")
    lesson.until(lambda: phone["seat"]["move"] == "choice" and phone["seat"]["ready"])
    phone.tap("B")
    lesson.until(lambda: "points" in phone.hint)
    assert (lesson.seats[0]["name"], download(lesson).count("\n")) == ("Otter", 2)
    lesson.command("afresh", new_class=True)
    assert (phone["seat"]["status"], download(lesson).count("\n")) == ("gone", 1)


def test_joining_needs_the_code_and_an_open_door_and_is_rate_limited():
    lesson = Lesson()
    page, code = lesson.join_page(), lesson.session.joining.code

    def join(page, code):
        return page.send("join", name="", token="", code=code)

    reasons = [join(page, "wröng") for _ in range(11)]
    assert ["not the code" in reason for reason in reasons] == [True] * 10 + [False]
    assert "Too many" in join(page, code)
    assert not join(lesson.join_page("192.0.2.2"), code)
    lesson.run(5000)
    lesson.command("joining", open=False)
    assert "closed" in join(page, code)
    lesson.command("joining", open=True)
    assert [bool(join(page, code)) for _ in range(41)] == [False] * 40 + [True]
    others = [join(lesson.join_page("192.0.2.3"), code) for _ in range(10)]
    assert "table is full" in others[-1]
    assert len(lesson.session.table.with_role("phone")) == MOST_PHONES


def test_a_name_is_one_line_of_text_and_never_goes_on_the_air():
    lesson = Lesson()
    assert lesson.phone(" Zoë\n\u202e<b> \ud800")["seat"]["name"] == "Zoë <b>"
    code = lesson.session.joining.code
    assert "at most 40" in lesson.join_page().send("join", name="x" * 41, token="", code=code)
    assert "<b>" not in f"{lesson.log} {lesson.state} {download(lesson)}"


def test_board_ids_come_from_a_phones_token_and_not_from_the_seed():
    one, other = (Lesson(SavedTable().to_data(), bots=1) for _ in range(2))
    token = one.join()
    assert (other.join(token=token), other.join(token=token)) == (token, token)
    ids = [[s.board.unique_id for s in each.session.table.slots.values()] for each in (one, other)]
    assert [a == b for a, b in zip(*ids, strict=True)] == [False, False, True]
    assert one.join(token=one.session.table.dealer.token) != one.session.table.dealer.token


def test_a_sleeping_phone_keeps_its_seat_and_does_not_take_it_from_another():
    lesson = Lesson()
    phone = lesson.phone("Otter")
    phone.close()
    lesson.run(PHONE_GONE_MS + 70_000)
    assert lesson.seats[0]["signal"] == "gone"
    assert lesson.phone("Heron")["seat"]["board"]["seat"] == 2
    woken = lesson.open_seat(phone.token, insist=False)
    lesson.until(lambda: lesson.seats[0]["signal"] == "good")
    assert woken["seat"]["board"]["seat"] == 1
    other = lesson.open_seat(phone.token, page="second")
    again = lesson.open_seat(phone.token, insist=False)
    statuses = [page["seat"]["status"] for page in (woken, other, again)]
    assert statuses == ["elsewhere", "held", "elsewhere"]


def test_the_hint_says_when_a_table_is_full():
    lesson = Lesson(bots=SEATS)
    lesson.until(lambda: len(lesson.seats) == SEATS)
    phone = lesson.open_seat(lesson.join())
    lesson.until(lambda: "The table is full" in phone.hint, 5000)


def test_the_hint_stops_saying_sending_when_the_board_does():
    lesson = Lesson()
    phone = lesson.phone()
    lesson.command("start")
    lesson.run(500)
    lesson.session.room.ether.loss = 1
    phone.tap("B")
    rows = lesson.session.table.frame_list.rows
    for said, sends in (("Sending", True), ("your move waits", False)):
        lesson.until(lambda said=said: said in phone.hint, 5000)
        rows.clear()
        lesson.run(500)
        assert any(row["kind"] == "STICK" for row in rows) == sends


def test_a_game_does_not_run_on_while_the_laptop_sleeps():
    lesson = Lesson(bots=1)
    before = lesson.session.room.ms
    lesson.session.advance(lesson.session.now + 3_600_000)  # the laptop slept
    assert lesson.session.room.ms - before == 250
