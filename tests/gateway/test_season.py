"""Totals follow people from evening to evening, wherever they sit."""

import csv
import io
from collections import Counter
from functools import cache

import pytest
from openpyxl import load_workbook
from typer.testing import CliRunner

from bittable.cli.app import app
from bittable.simulator.bots import Bot
from gateway.view.boards import is_join
from protocol.frames import BLACKJACK
from tests.gateway.recordings import Studio, write_log

BOARDS = [f"{0x4ED68C41C470B1F7 + 977 * at:016x}" for at in range(4)]
NAMES = ["Otter", "=1+1", "<Zoë>", "Otter"]  # who had another board in the last week
WEEK_MS = 7 * 24 * 3600 * 1000


@cache
def evening(week):
    """Its log, and what the dealer says that each board won."""
    studio, order = Studio(seed=week + 1, table=1), ((0, 1, 2), (2, 0, 1), (1, 2, 3))[week]
    for at in order:
        studio.players.append(board := studio.room.add_player())
        board.unique_id = bytes.fromhex(BOARDS[at])
        board.reset()
        Bot(studio.room, board)
        studio.room.run(3000)
    studio.play("blackjack", 3)
    seats = studio.dealer.node.table.link.seats
    log = [heard._replace(ms=heard.ms + week * WEEK_MS) for heard in studio.log]
    return log, {BOARDS[at]: seat.scores[BLACKJACK] for at, seat in zip(order, seats, strict=True)}


def totals(who):
    won = Counter()
    for week in range(3):
        for board, balance in evening(week)[1].items():
            won[who(board)] += balance
    return dict(won)


def name_of(board):
    return NAMES[BOARDS.index(board)]


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "logs").mkdir()
    for week in range(3):
        write_log(tmp_path / "logs" / f"{week}.jsonl", evening(week)[0])
    rows = [f"{name},{board}" for name, board in zip(NAMES, BOARDS, strict=True)]
    (tmp_path / "names.csv").write_text("\n".join(["name,board", *rows]), encoding="utf-8")
    return lambda line: CliRunner().invoke(app, line.split(), catch_exceptions=False).stdout


def winnings(summary):
    rows = [line.rsplit(maxsplit=4) for line in summary.splitlines()]
    return {row[0]: int(row[4]) for row in rows if len(row) == 5 and row[4][0] in "+-"}


def test_the_summary_goes_by_board_or_by_name(run):
    assert winnings(run("replay logs --summary")) == totals(lambda board: f"Board {board}")
    assert winnings(run("replay logs --summary --names names.csv")) == totals(name_of)


def test_a_seats_name_never_joins_two_boards(run, tmp_path):
    (tmp_path / "seats.txt").write_text("1. Fox\n2. Vole\n3. Wren")
    summary = run("replay logs --summary --names seats.txt")
    assert {name[-17:-1]: won for name, won in winnings(summary).items()} == totals(str)
    assert "Fox / Vole" in summary and "board column" in summary


@pytest.mark.parametrize("form", ["--csv", "--xlsx season.xlsx"])
def test_every_export_warns_of_names_that_go_by_seat(run, tmp_path, form):
    (tmp_path / "seats.txt").write_text("1. Fox\n2. Vole\n3. Wren")
    for file, warns in (("seats.txt", True), ("names.csv", False)):
        result = CliRunner().invoke(app, f"replay logs {form} --names {file}".split())
        assert (result.exit_code, "board column" in result.stderr) == (0, warns)
        assert "board column" not in result.stdout


def test_a_stretch_with_no_join_is_kept_apart_and_a_late_join_counts(run, tmp_path):
    for week, since in ((0, 10_000), (1, WEEK_MS)):
        log = evening(week)[0]
        heard = [h for h in log if not is_join(h.frame) or h.ms > log[0].ms + since]
        (tmp_path / "logs" / f"{week}.jsonl").unlink()
        write_log(tmp_path / "logs" / f"{week}.jsonl", heard)
    summary = run("replay logs --summary")
    unknown = [won for name, won in winnings(summary).items() if name.startswith("Unknown")]
    assert sorted(unknown) == sorted(evening(1)[1].values())
    assert "Kept apart: 3 stretches" in summary
    rows = csv.DictReader(io.StringIO(run("replay logs/0.jsonl --csv")))
    assert {row["board"] for row in rows} == set(BOARDS[:3])


def test_names_stay_text_in_the_csv_and_the_workbook(run):
    header, *rows = csv.reader(io.StringIO(run("replay logs --csv --names names.csv")))
    assert header[-4:] == ["table", "time", "board", "name"]
    assert {row[-1] for row in rows} == {"Otter", "'=1+1", "<Zoë>"}
    run("replay logs --xlsx season.xlsx --names names.csv")
    book = load_workbook("season.xlsx")
    assert {row[0]: row[4] for row in list(book["Standings"].values)[2:5]} == totals(name_of)
    assert [row[-2] for row in book["Results"].values][1:] == [row[-2] for row in rows]
    formulas = [c for sheet in book for row in sheet for c in row if c.value == "=1+1"]
    assert {cell.data_type for cell in formulas} == {"s"}


def test_the_commentary_and_the_report_have_names(run, tmp_path):
    assert "<Zoë> joins the table." in run("replay logs --names names.csv")
    (tmp_path / "all.csv").write_text(run("replay logs --csv"))
    for source in ("logs", "all.csv"):
        run(f"lab report {source} --names names.csv")
        page = (tmp_path / "report.html").read_text(encoding="utf-8")
        assert [page.count(f">{n}</th><td>9</td>") for n in ("Otter", "&lt;Zoë&gt;")] == [1, 1]
