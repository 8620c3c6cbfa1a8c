import os
import re
from pathlib import Path

import pytest
from openpyxl import Workbook

from bittable.lab.results import BlackjackRow
from bittable.lab.sources import read_results
from bittable.lab.study import Player, Study, regrets
from bittable.strategy.odds import odds_against
from tests.gateway.recordings import Studio, write_log

SAMPLE = Path(__file__).with_name("hands.csv")
CLEAN = SAMPLE.read_text()
HEADER, *ROWS = CLEAN.splitlines()


def study(path):
    return Study(read_results(Path(path), pytest.fail))


def report(lab, data):
    Path("hands.csv").write_bytes(data if isinstance(data, bytes) else data.encode())
    run = lab("report", "hands.csv")
    assert run.status == 0, run.err
    return Path("report.html").read_text("utf-8")


def words(html):
    return " ".join(re.sub(r"<[^>]+>", " ", html).split())


def test_each_player_is_measured_against_best_play():
    found = study(SAMPLE)
    careful, reckless = found.blackjack[Player(1, 1)], found.blackjack[Player(1, 2)]
    assert (careful.best_choices, careful.choices, careful.cost_of_mistakes) == (3, 3, 0)
    assert careful.expected == pytest.approx(100 * 0.249582 - 10 * 0.296772, abs=1e-4)
    gain = odds_against(17).gain_by_twisting
    assert (reckless.best_choices, reckless.choices) == (0, 2)
    assert reckless.cost_of_mistakes == pytest.approx(10 * gain(b"\1\2") - 50 * gain(b"\13\14"))
    assert [found.bulls[Player(1, seat)].average for seat in (1, 2)] == [6.5, 6]


def test_a_workbook_is_read_as_its_csv_is(tmp_path):
    book = Workbook()
    for line in (HEADER, *ROWS):
        book.active.append([int(cell) if cell.isdecimal() else cell for cell in line.split(",")])
    book.save(path := tmp_path / "hands.xlsx")
    assert [*read_results(path, pytest.fail)] == [*read_results(SAMPLE, pytest.fail)]


def test_mistakes_cost_on_average_what_the_strategy_loses_against_best_play(lab):
    ones = "001" * 13 + "017"
    lab(
        "simulate", "--config", ones, "--stick-at", 17, "--hands", 10_000, "--seed", 1, "--csv", "a"
    )
    (record,) = study("a").blackjack.values()
    assert record.cost_of_mistakes / 10_000 == pytest.approx(0.174635 - 0.138024, rel=0.1)


def test_more_seats_with_the_same_fortunes_do_not_narrow_the_interval():
    def interval(seats):
        return Study(
            BlackjackRow(1, number, seat, 10, b"\11\10", number % 3 == 0, 17)
            for seat in range(seats)
            for number in range(60)
        ).all_hands.tally.interval

    assert interval(32) == pytest.approx(interval(1))


def test_five_cards_are_three_choices_even_from_several_packs():
    assert len(regrets(bytes([0, 0, 0, 0, 0]), 17)) == 3


def test_the_page_shows_both_games_and_loads_nothing(lab):
    html = report(lab, CLEAN)
    assert "Hands 4 Won by players 25% Players' winnings +30 Per hand +7.50" in words(html)
    assert "Seat 1 2 100% +22 0 +68 +90" in words(html)
    assert "Seat 1 2 2 5 6.50 +1.57 Seat 2 2 1 6 6.00 +1.07" in words(html)
    assert not re.search(r"<script|src=|url\(|https?:|@import", html)


@pytest.mark.parametrize("row", ROWS[:1] + ROWS[5:6])
def test_a_single_round_makes_a_page_of_its_game_alone(lab, row):
    html = report(lab, f"{HEADER}\n{row}")
    assert ("<h2>Blackjack" in html) != ("<h2>Bulls" in html)


def test_the_same_seat_in_another_session_is_another_player(lab):
    text = words(report(lab, CLEAN + CLEAN.replace("4210337", "77")))
    assert "Session 1, seat 2" in text and "Session 2, seat 2" in text


def cells(change):
    return "\n".join(change(line.split(",")) for line in CLEAN.splitlines())


SAVED_AGAIN = {
    "semicolons": CLEAN.replace(",", ";"),
    "a separator hint": "sep=;\n" + CLEAN.replace(",", ";"),
    "Unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 without a mark": CLEAN.encode("utf-16-be"),
    "a byte-order mark": CLEAN.encode("utf-8-sig"),
    "a title in Windows-1252": ("Année 7: game results\n\n" + CLEAN).encode("cp1252"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "blank rows": CLEAN.replace("\n", "\n\n" + "," * 16 + "\n"),
    "a card's padding": CLEAN.replace("4210337,", "  4210337   ,") + "\r\n" * 5000 + "\0" * 512,
    "quotes": cells(lambda row: ",".join(f'"{cell}"' for cell in row)),
    "moved columns": cells(lambda row: ",".join(["note", *row[::-1]])),
    "trimmed rows": re.sub(",+\n", "\n", CLEAN),
    "capitals": CLEAN.upper().replace("_", " "),
    "sorted rows": "\n".join([HEADER, *sorted(ROWS, key=lambda row: row.split(",")[3])[::-1]]),
    "an exponent": CLEAN.replace("4210337", "4.21E+06"),
    "formatted numbers": CLEAN.replace(",", ";")
    .replace("4210337", "4.210.337")
    .replace(";-50;", ";(50,00);")
    .replace(";-10;", ";−10;"),
}


@pytest.mark.parametrize("how", SAVED_AGAIN)
def test_a_file_saved_again_gives_the_same_page(lab, how):
    def without_curves(html):  # seats within a round have no order
        return re.sub(r"<svg.*?</svg>", "", html) if how == "sorted rows" else html

    assert without_curves(report(lab, SAVED_AGAIN[how])) == without_curves(report(lab, CLEAN))


def test_a_row_of_sums_is_skipped_and_the_page_says_so(lab):
    text = words(report(lab, CLEAN + "Total,,,,170,,,,,,,,30,,,,\n"))
    assert "Line 10 was skipped" in text and "Hands 4 " in text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "hands.csv is empty"),
        (HEADER, "holds no finished rounds"),
        ("name,score\nAda,3", "no line names the columns"),
        ("PK\3\4", "is damaged"),
        (CLEAN.replace("stick_total", "other"), "line 2: this row needs the column stick_total"),
        (CLEAN.replace("balance", "bet"), "two columns are named bet"),
        (CLEAN.replace("AH KS", "AH 1S"), "line 3: player holds '1S', not a card"),
        (CLEAN.replace("KH QS 5D", "KH QS 5D 2D"), "not a possible hand"),
        (CLEAN.replace(",50,", ",5.5,"), "line 2: bet is '5.5', not a whole number"),
        (CLEAN.replace(",-50,-50", ",50,50"), "winnings is 50, but the dealer won"),
        (CLEAN.replace("blackjack,2", "poker,2"), "game is 'poker'"),
        (CLEAN.replace(",17,dealer", ",22,dealer"), "stick_total is 22, but must be at most 21"),
        (CLEAN[:-3], "line 9: turns is empty"),
    ],
)
def test_a_bad_file_is_refused_by_line_and_cause(lab, text, cause):
    Path("hands.csv").write_text(text)
    assert cause in lab("report", "hands.csv").refusal
    assert not Path("report.html").exists()


def test_the_page_never_replaces_its_source(lab):
    Path("hands.csv").write_text(CLEAN)
    assert "FILE and --out both name" in lab("report", "hands.csv", "--out", "hands.csv").refusal
    assert Path("hands.csv").read_text() == CLEAN


def test_a_files_name_is_escaped(lab):
    Path("R&D.csv").write_text(CLEAN)
    lab("report", "R&D.csv")
    assert "From R&amp;D.csv" in Path("report.html").read_text("utf-8")


def test_a_files_name_need_not_be_utf_8(lab):
    name = os.fsdecode(b"ann\xe9e.csv")
    Path(name).write_text(CLEAN)
    assert lab("report", name).status == 0
    assert "From ann?e.csv" in Path("report.html").read_text("utf-8")


def test_only_a_report_is_replaced_unasked(lab):
    report(lab, CLEAN)
    assert lab("report", "hands.csv").status == 0
    Path("report.html").write_text("<!doctype html><title>Homework</title>")
    assert "add --force" in lab("report", "hands.csv").refusal
    assert "Homework" in Path("report.html").read_text()
    assert lab("report", "hands.csv", "--force").status == 0
    assert "Homework" not in Path("report.html").read_text("utf-8")
    assert lab("report", "hands.csv", "--out", "hands.csv", "--force").refusal


@pytest.mark.parametrize("again", [CLEAN, "\n".join(ROWS[::-1]).upper().replace("-50", "(50)")])
def test_a_file_pasted_twice_counts_once_and_says_so(lab, again):
    note = re.compile(r"<p>Rows that repeat an earlier row were counted once: 8, .*\n")
    twice, notes = note.subn("", report(lab, CLEAN + again))
    assert (twice, notes) == (report(lab, CLEAN), 1)


def test_other_rounds_under_one_rounded_session_are_not_repeats(lab):
    text = words(report(lab, CLEAN + ROWS[4].replace("4721", "4723")))
    assert "Secrets 5 " in text and "counted once" not in text


def two_tables():
    """Seats 1 and 2 at each, under one session's number."""
    rows = (f"{row},{table}" for table in (7, 3) for row in ROWS[: 8 if table == 3 else 4])
    return "\n".join([f"{HEADER},table", *rows])


def test_two_tables_are_told_apart(lab):
    text = words(report(lab, two_tables()))
    assert "4 players at 2 tables, 2 sessions" in text
    assert "Table 3 2 1 4 25% +30 4 6.33 Table 7 2 1 4 25% +30 0 –" in text
    assert re.findall(r"seat (\d) (\d) 2 \d+%", text) == [*zip("1212", "3377", strict=True)]


def test_the_three_parts_add_up_to_the_winnings_as_they_are_shown(lab):
    lab("simulate", "--stick-at", 19, "--hands", 400, "--seed", 1, "--csv", "run.csv")
    header, *rows = Path("run.csv").read_text().splitlines()
    seated = (row.replace("jack,1,", f"jack,{at % 32 + 1},", 1) for at, row in enumerate(rows))
    text = words(report(lab, "\n".join([header, *seated]))).replace("−", "-").replace(",", "")
    shown = re.findall(r"Seat \d+ \d+ \d+% (\S+) (\S+) (\S+) (\S+)", text)
    assert len(shown) == 32
    assert all(sum(map(int, parts)) == int(total) for *parts, total in shown)


def test_results_of_a_quiz_are_said_to_be_left_out(lab):
    left_out = "Left out: 4 results of Quiz. The report covers Blackjack and Bulls and Cows"
    studio = Studio(bots=2).play("quiz", 2).stop()
    write_log(Path("quiz.jsonl"), studio.log)
    assert left_out in lab("report", "quiz.jsonl").refusal
    write_log(Path("both.jsonl"), studio.play("blackjack", 1).stop().log)
    lab("report", "both.jsonl")
    assert left_out in Path("report.html").read_text(encoding="utf-8")
    rows = "".join(f"7,{number},quiz,1,,2,,,,,player,,1,{number},,,\n" for number in range(11, 15))
    assert left_out in report(lab, CLEAN + rows)
