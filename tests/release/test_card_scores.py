"""Generic games' scores in scores.dat, version 1. The sample must never be made again."""

from pathlib import Path

import pytest

from bittable.kit.card.check import saved_standings
from bittable.kit.card.files import empty_log, empty_standings
from tests import released
from tests.card.bench import Bench
from tests.card.images import CardImage

SAMPLE = Path(__file__).with_name("scores-with-quiz-1.dat")
OLD_CARD = Path(__file__).with_name("card-1.0") / "im01" / "scores.dat"
QUIZ_SCORES = [{} if seat == 5 else {3: 65 * (seat - 1)} for seat in range(1, 33)]
READ_AS_RELEASED = """
import sys
from bittable.kit.card.check import saved_standings
print(saved_standings(sys.stdin.buffer.read()))
"""


def card_with(folder, standings):
    files = {"im01/hands.csv": empty_log(16), "im01/scores.dat": standings}
    return CardImage(folder / "card.img", files)


def save(image, scores):
    bench = Bench(image)
    table = bench.start()
    bench.play(len(scores))
    for seat, own in zip(table.link.seats, scores, strict=True):
        seat.scores = own
    table.card.save_standings(table)
    bench.run(200)


def resumed(image):
    return [seat.scores for seat in Bench(image).start().link.seats]


def test_the_sample_resumes_with_every_score(tmp_path):
    assert resumed(card_with(tmp_path, SAMPLE.read_bytes())) == QUIZ_SCORES


def test_the_same_scores_still_give_the_same_bytes(tmp_path):
    image = card_with(tmp_path, empty_standings())
    save(image, QUIZ_SCORES)
    assert image.read("im01/scores.dat") == SAMPLE.read_bytes()


def test_release_1_0_reads_all_the_rest_of_it():
    theirs = released.python("-c", READ_AS_RELEASED, stdin=SAMPLE.read_bytes())
    ours = [standing[:5] for standing in saved_standings(SAMPLE.read_bytes())]
    assert len(ours) == 32 and theirs.strip() == str(ours)


@pytest.mark.parametrize(
    ("scores", "kept"),
    [
        ([{3: 1, 15: -7}, {}, {15: 0}], None),
        ([{3: 5000}, {3: -5000}], [{3: 2047}, {3: -2047}]),
        ([{3: 4, 15: 9}] * 29, None),
        ([{3: 4, 15: 9}] * 32, [{3: 4}] * 32),
    ],
    ids=["two games", "past the limits", "room for two", "room for one"],
)
def test_the_released_card_takes_them(tmp_path, scores, kept):
    image = card_with(tmp_path, OLD_CARD.read_bytes())
    save(image, scores)
    assert resumed(image) == (kept or scores)
