"""The virtual boards as the host's page works them, on the simulator's clock."""

import base64

import pytest

from bittable.pages.play import hints, signs
from protocol.frames import SEATS, WANT_GUESS
from tests.web.lesson import Lesson


@pytest.fixture
def lesson():
    lesson = Lesson(game="bulls", bots=1, host_seat=True)
    lesson.run(3000)
    return lesson


@pytest.fixture
def table(lesson):
    return lesson.session.table


def start(lesson):
    host = lesson.boards()
    host.tap("button_b", board=0)
    lesson.until(lambda: hints.seat_state(lesson.session.table.host.board).want == WANT_GUESS)
    return host


def guesses(lesson):
    lesson.run(2000)
    return [each.guess for each in hints.seat_state(lesson.session.table.host.board).play.guesses]


def test_the_host_has_seat_1(table):
    assert [slot.seat for slot in table.slots.values()] == [None, 1, 2]


def test_presses_that_arrive_all_at_once_each_count(lesson):
    start(lesson).tap(*"9C1234D", *"5678D", board=1)
    assert guesses(lesson) == ["1234", "5678"]


def test_a_page_that_closes_lets_go_of_its_keys(lesson):
    first = start(lesson)
    first.send("key", board=1, key="1", down=True)
    first.close()
    lesson.boards().tap(*"C1234D", board=1)
    assert guesses(lesson) == ["1234"]


def test_a_guest_works_one_board_and_nothing_else(lesson, table):
    guest = lesson.open_seat(table.host.token)
    for board in (0, 1, 2):
        guest.send("power", board=board, on=False)
        guest.send("remove", board=board)
    guest.send("add", role="bot")
    guest.send("loss", percent=50)
    guest.send("start")
    lesson.run(500)
    assert [slot.board.powered for slot in table.slots.values()] == [True, False, True]
    assert (table.room.ether.loss, lesson.state["phase"]) == (0, "lobby")


def test_commands_that_make_no_sense_are_ignored(lesson, table):
    host = lesson.boards()
    texts = ("", "[" * 1000, "null", '{"board": []}', '{"do": "both", "board": 99}', '{"do": []}')
    for page in (host, lesson.console, lesson.join_page(), lesson.open_seat(table.host.token)):
        for text in texts:
            page.client.receive_text(text)
    host.send("key", board=1, key="E", down=True)
    host.send("loss", percent=101)
    host.send("remove", board=0)
    lesson.run(100)
    assert (list(table.slots), table.room.ether.loss) == ([0, 1, 2], 0)


def test_the_host_adds_no_more_boards_than_there_are_seats(lesson, table):
    host = lesson.boards()
    for _ in range(2 * SEATS):
        host.send("add", role="bot")
    assert len(table.slots) == 1 + SEATS


def test_the_screen_is_the_oled_pixel_for_pixel(lesson, table):
    for _ in range(2):
        bits = "".join(f"{byte:08b}" for byte in base64.b64decode(table.screen()))
        oled = table.dealer.board.oled
        assert bits == "".join(str(int(oled.pixel(x, y))) for y in range(64) for x in range(128))
        assert "1" in bits
        lesson.boards().tap("button_b", board=0)
        lesson.run(1000)
    table.dealer.set_power(False)
    assert not any(base64.b64decode(table.screen()))


def test_the_legend_matches_a_real_board(lesson, table):
    start(lesson)
    lesson.run(3000)
    assert {"leds": table.host.board.leds(), "meaning": "Your guess"} in signs.legend([])


def test_the_frame_list_shows_a_lost_move_and_its_retries(lesson, table):
    host, dealer = start(lesson), table.dealer.board.name
    losses = iter([True, True])
    table.room.ether.blocks = lambda packet, receiver: (
        packet.data.endswith(b"1234") and receiver == dealer and next(losses, False)
    )
    host.tap(*"1234D", board=1)
    lesson.run(1000)
    rows = [row for row in lesson.pages.frame_list.rows if row["kind"] == "GUESS"]
    tries = [(row["sender"], row["attempt"], row["fate"]) for row in rows]
    assert tries == [("Seat 1", 1, "lost"), ("Seat 1", 2, "lost"), ("Seat 1", 3, "heard")]


def test_the_frame_list_hides_routine_frames_but_not_calls_to_a_dead_dealer(lesson, table):
    rows = lesson.pages.frame_list.rows
    rows.clear()
    lesson.run(13_000)
    assert {row["kind"] for row in rows} == {"TABLE", "RULES", "SEAT", "JOIN"}
    assert sum(row["routine"] for row in rows) > 0.9 * len(rows)
    table.dealer.set_power(False)
    lesson.run(3000)
    assert (rows[-1]["kind"], rows[-1]["lost"], rows[-1]["routine"]) == ("JOIN", True, False)


def test_a_board_asks_for_a_seat_until_it_has_heard_that_it_has_one(lesson, table):
    host, losses = lesson.boards(), iter([True, True])
    lesson.pages.frame_list.rows.clear()
    host.send("add", role="player")
    newcomer = table.slots[3].board.name
    table.room.ether.blocks = lambda packet, receiver: (
        receiver == newcomer
        and packet.data[2] == 3
        and packet.data[20] == 3
        and next(losses, False)
    )
    lesson.run(15_000)
    joins = [row for row in lesson.pages.frame_list.rows if row["kind"] == "JOIN"]
    said = {
        sender: [r["says"] for r in joins if r["sender"] == sender]
        for sender in ("Newcomer", "Seat 3")
    }
    assert [text[:14] for text in said["Newcomer"]] == ["a seat, please"] * 3
    assert set(said["Seat 3"]) == {"I am still here"}


def test_the_frame_list_shows_the_card_that_busts_a_hand():
    lesson = Lesson()
    phone = lesson.phone()
    lesson.command("start")
    while "Bust" not in phone.hint:
        phone.tap("A")
        lesson.run(500)
    cards, total = " ".join(phone["seat"]["cards"]), phone["seat"]["total"]
    said = [row["says"] for row in lesson.pages.frame_list.rows]
    assert any(text.endswith(f"{cards} make {total}, bust; you lost") for text in said)


def test_at_half_loss_keep_alives_and_their_answers_are_routine(lesson, table):
    host, rows = start(lesson), []
    host.send("loss", percent=50)
    lesson.run(5000)
    for _ in range(60):
        before = lesson.pages.frame_list.counts["sent"]
        lesson.run(1000)
        rows += lesson.pages.frame_list.since(before)
    keep_alives = [row for row in rows if row["says"] == "I am still here"]
    assert {row["lost"] for row in keep_alives} == {True, False}
    assert all(row["routine"] for row in keep_alives)
    answers = [row for row in rows if row["says"].startswith("seat 1,")]
    assert answers and all(row["routine"] for row in answers)


def test_a_phone_is_told_of_a_tie():
    lesson = Lesson()
    phone = lesson.phone()
    lesson.command("start")
    tied = False
    while not tied:
        lesson.until(lambda: phone["seat"]["move"] == "choice")
        lesson.run(1000)
        phone.tap("B")
        lesson.until(lambda: "and have" in phone.hint)
        lesson.run(500)
        (seat,) = lesson.state["seats"]
        tied = seat["result"]["by"] == "total" and seat["total"] == lesson.state["dealer"]["total"]
        assert phone.hint.startswith(f"A tie on {seat['total']} goes to the dealer. ") == tied
