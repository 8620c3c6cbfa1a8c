"""The console, the phones and the class file, with no server and no browser."""

import csv
import io

import pytest

from bittable.classroom.class_file import ClassFile
from bittable.classroom.players import PHONE_GONE_MS
from bittable.classroom.virtual_table import MOST_PHONES
from bittable.sheets.quiz.files import read_questions
from bittable.sheets.quiz.sample import SAMPLE
from bittable.simulator.bots import Bot
from dealer_node.games import GAMES
from gateway.replay import print_csv
from gateway.view.table import watch
from protocol.decode import decode
from protocol.frames import SEATS
from protocol.messages import SeatMessage
from tests.web.lesson import Lesson
from tests.web.servers import run, write_log


def csv_of(log):
    text = io.StringIO()
    print_csv(watch(log), text)
    return text.getvalue()


def hands(rows):
    """What a class's results and a log's have in common."""
    columns = "session", "round", "game", "seat", "board", "player", "dealer", "winner", "winnings"
    return sorted([row[column] for column in columns] for row in rows)


def test_the_console_offers_every_game_and_plays_so_many_rounds():
    lesson = Lesson(bots=2)
    offered = lesson.console["console"]["dealer"]["games"]
    assert [game["name"] for game in offered] == [game.name for game in GAMES]
    lesson.play(rounds=3)
    assert lesson.state["round"] == 3
    lesson.command("choose", game="bulls")
    lesson.run(600)
    assert (lesson.state["phase"], lesson.state["game"]) == ("lobby", "bulls")
    assert hands(lesson.results()) == hands(csv.DictReader(csv_of(lesson.log).splitlines()))
    assert len(lesson.results()) == 2 * 3


def test_the_dealer_tells_of_each_result_before_the_air_does_and_none_is_lost_on_it():
    lesson = Lesson(bots=4)
    session, file, early = lesson.session, lesson.session.school_class.file, []

    def check(packet):
        message = decode(packet.data)
        if isinstance(message, SeatMessage) and message.result:
            query = "SELECT 1 FROM results WHERE round = ? AND seat = ?"
            early.append(not file.rows(query, message.result.round, message.seat))

    session.room.ether.taps.append(check)
    lesson.command("settings", settings={"rounds": 2})
    lesson.command("start")
    session.room.ether.blocks = lambda packet, receiver: receiver.startswith("listener")
    lesson.until(lambda: lesson.console["console"]["dealer"]["phase"] == "podium", 120_000)
    lesson.run(200)
    rows = lesson.results()
    assert len(rows) == 8 and early and not any(early) and not lesson.state["results"]
    totals = {seat["board"]: 0 for seat in lesson.seats}
    for row in rows:
        totals[row["board"]] += int(row["winnings"])
    assert totals == {seat["board"]: seat["score"] for seat in lesson.seats}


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
        ("clear_scores", {}, "End the game first"),
        ("start", {}, "cannot do that now"),
        ("rename", {"board": "0" * 16, "name": "Wren"}, "no longer at the table"),
    ],
)
def test_a_command_that_cannot_be_obeyed_says_why(do, fields, reason):
    lesson = Lesson(bots=1)
    lesson.command("start")
    before = lesson.stored()
    assert reason in lesson.console.send(do, **fields)
    assert lesson.stored() == before


def test_new_bets_keep_seats_and_standings_and_pass_the_audit(tmp_path):
    lesson = Lesson(bots=2)
    lesson.real_board(plays=True)
    lesson.play(rounds=2)
    before, boot, seats = lesson.balances(), lesson.state["session"], lesson.seats
    lesson.command("settings", settings={"bets": [7] * 13})
    lesson.command("lobby")
    lesson.play(rounds=1)
    assert (lesson.state["session"], lesson.state["rules"]["bets"]) == (boot, [7] * 13)
    assert [seat["board"] for seat in lesson.seats] == [seat["board"] for seat in seats]
    assert [abs(now - before[seat]) for seat, now in lesson.balances().items()] == [7, 7, 7]
    audit = run(tmp_path, "audit", write_log(tmp_path / "log.jsonl", lesson.log))
    assert (audit.returncode, "No mismatch" in audit.stdout) == (0, True), audit.stdout


def test_a_restart_keeps_seats_names_scores_and_results():
    first = Lesson(bots=2)
    phone = first.phone("Otter")
    Bot(first.session.room, first.session.table.slot_for(phone.token).board)
    first.play(rounds=3)
    assert any(first.balances().values())
    second = first.again(bots=2)
    second.open_seat(phone.token)
    second.run(3000)
    assert (second.seats, second.balances()) == (first.seats, first.balances())
    assert second.state["session"] != first.state["session"]
    assert second.download() == first.download()


def test_the_seats_of_bots_that_do_not_come_back_are_given_to_others():
    first = Lesson(bots=3)
    first.play(rounds=1)
    second = first.again()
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


def test_clearing_the_scores_keeps_the_marks_and_another_class_starts_with_nobody():
    lesson = Lesson(bots=1, host_seat=True)
    phone, hosts = lesson.phone("Otter"), lesson.open_seat(lesson.session.table.host.token)
    lesson.command("settings", settings={"turn_seconds": 5})
    lesson.play(rounds=1)
    lesson.command("clear_scores")
    assert (lesson.balances(), len(lesson.results())) == ({1: 0, 2: 0, 3: 0}, 3)
    assert phone["seat"]["name"] == "Otter"
    lesson.session.open_class(ClassFile.new("Year 8"))
    lesson.run(3000)
    assert (phone["seat"]["status"], hosts["seat"]["status"]) == ("gone", "gone")
    assert sorted(seat["kind"] for seat in lesson.seats) == ["bot", "player"]
    assert b"Otter" not in lesson.stored()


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
    lesson.session.quiz.load("", read_questions("", SAMPLE, print))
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
        for connected in (False, True):
            lesson.session.set_bridge_connected(connected)
            lesson.run(3000)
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
    assert [row["name"] for row in lesson.results()] == [lesson.seats[0]["name"]] == ["Otter"]
    lesson.session.open_class(ClassFile.new())
    lesson.run(200)
    assert (phone["seat"]["status"], lesson.results()) == ("gone", [])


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
    assert [bool(join(page, code)) for _ in range(57)] == [False] * 56 + [True]
    others = [join(lesson.join_page("192.0.2.3"), code) for _ in range(MOST_PHONES)]
    assert "table is full" in next(filter(None, others))
    assert len(lesson.session.table.with_role("phone")) == MOST_PHONES


def test_joining_stays_closed_through_a_restart_and_is_open_again_next_week():
    lesson = Lesson(bots=1)
    lesson.command("joining", open=False)
    lesson.command("start")
    lesson.until(lesson.results)
    assert not lesson.again(after_ms=60_000).session.joining.is_open
    assert lesson.again().session.joining.is_open


def test_a_name_is_one_line_of_text_and_never_goes_on_the_air():
    lesson = Lesson()
    assert lesson.phone(" Zoë\n\u202e<b> \ud800")["seat"]["name"] == "Zoë <b>"
    code = lesson.session.joining.code
    assert "at most 40" in lesson.join_page().send("join", name="x" * 41, token="", code=code)
    assert "<b>" not in f"{lesson.log} {lesson.state}"


def test_board_ids_come_from_a_phones_token_and_not_from_the_seed():
    one, other = (Lesson(ClassFile.new(), bots=1) for _ in range(2))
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
    rows = lesson.pages.frame_list.rows
    for said, sends in (("Sending", True), ("your move waits", False)):
        lesson.until(lambda said=said: said in phone.hint, 5000)
        rows.clear()
        lesson.run(500)
        assert any(row["kind"] == "STICK" for row in rows) == sends


def test_a_game_does_not_run_on_while_the_laptop_sleeps():
    lesson = Lesson(bots=1)
    before = lesson.session.room.ms
    lesson.pages.advance(lesson.session.now + 3_600_000)  # the laptop slept
    assert lesson.session.room.ms - before == 250
