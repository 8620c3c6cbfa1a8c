"""A card that release 1.0 prepared and played on. Its files must never be made again."""

from pathlib import Path

from bittable.kit.card.check import check_card
from bittable.kit.card.files import empty_log, empty_standings
from bittable.kit.card.folder import CardFolder
from protocol.blocks import bulls_result_block
from protocol.frames import BULLS, STATE_SOLVED
from tests.card.bench import Bench
from tests.card.images import CardImage
from tests.card.samples import BETS, STICK_TOTAL, pages

CARD = Path(__file__).with_name("card-1.0")
FILES = {f"im01/{path.name}": path.read_bytes() for path in CARD.glob("im01/*")}


def play_the_session(bench):
    table = bench.start()
    bench.play(2)
    bench.play(1, hand=b"\x09\x0a\x0b", dealer=b"")
    table.round += 1
    table.link.seats[1].finish(bulls_result_block(STATE_SOLVED, table.round, b"1239", 6, b""))
    table.link.seats[1].add_points(BULLS, 1)
    table.card.save_round(table)
    table.card.save_standings(table)
    bench.run(200)


def test_the_dealer_resumes_from_it_and_adds_to_its_log(tmp_path):
    image = CardImage(tmp_path / "card.img", FILES)
    bench = Bench(image)
    table = bench.start()
    assert (table.bets, table.stick_total, table.notices) == (BETS, STICK_TOTAL, [])
    assert table.pictures[:66] == pages(0)
    assert bench.standings() == [(0x3FFFFFFF, 0, 1, 1, 0), (0x3FFFFFFE, 20, 1, 0, 1)]
    bench.play(1)
    assert image.read("im01/hands.csv")[:2048] == FILES["im01/hands.csv"][:2048]
    assert [row["game"] for row in image.rows()] == ["blackjack"] * 3 + ["bulls", "blackjack"]


def test_the_command_finds_nothing_wrong_with_it():
    report = check_card(CardFolder(CARD))
    assert not report.faults
    assert "Standings: the table resumes with 2 seats" in report.facts


def test_the_same_play_still_writes_the_same_bytes(tmp_path):
    fresh = {"im01/hands.csv": empty_log(6), "im01/scores.dat": empty_standings()}
    image = CardImage(tmp_path / "card.img", FILES | fresh)
    play_the_session(Bench(image))
    assert [name for name in FILES if image.read(name) != FILES[name]] == ["im01/scores.dat"]
