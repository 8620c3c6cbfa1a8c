"""Generic games' scores in scores.dat, in each version. The samples must never be made again."""

from pathlib import Path

import pytest

from bittable.kit.card.files import empty_log, empty_standings
from protocol.frames import FIRST_GENERIC_GAME
from tests.card.bench import Bench
from tests.card.images import CardImage

SAMPLE = Path(__file__).with_name("scores-with-quiz-1.dat")
SECOND_SAMPLE = Path(__file__).with_name("scores-2.dat")
OLD_CARD = Path(__file__).with_name("card-1.0") / "im01" / "scores.dat"
QUIZ_SCORES = [{} if seat == 5 else {3: 65 * (seat - 1)} for seat in range(1, 33)]


def card_with(folder, standings):
    files = {"im01/hands.csv": empty_log(16), "im01/scores.dat": standings}
    return CardImage(folder / "card.img", files)


def save(image, scores):
    bench = Bench(image)
    table = bench.start()
    bench.play(len(scores))
    for seat, own in zip(table.link.seats, scores, strict=True):
        seat.scores = seat.scores | own
    table.card.save_standings(table)
    bench.run(400)
    return table


def resumed(image):
    return [
        {game: score for game, score in seat.scores.items() if game >= FIRST_GENERIC_GAME}
        for seat in Bench(image).start().link.seats
    ]


@pytest.mark.parametrize("sample", [SAMPLE, SECOND_SAMPLE], ids=["1", "2"])
def test_the_sample_resumes_with_every_score(tmp_path, sample):
    image = card_with(tmp_path, sample.read_bytes())
    assert resumed(image) == QUIZ_SCORES
    bench = Bench(image)
    bench.start()
    assert bench.standings() == [((1 << 30) - n, 10 * n, 1, 0, 0) for n in range(1, 33)]


def test_the_same_scores_still_give_the_same_bytes(tmp_path):
    image = card_with(tmp_path, empty_standings())
    save(image, QUIZ_SCORES)
    assert image.read("im01/scores.dat") == SECOND_SAMPLE.read_bytes()


@pytest.mark.parametrize(
    "scores",
    [
        [{3: 1, 15: -7}, {}, {15: 0}],
        [{3: 32767}, {3: -32767}],
        [{3: 32767, 15: -32767}] * 32,
        [dict.fromkeys(range(3, 9), 63)] * 32,
    ],
    ids=["two games", "the limits", "two at the limits at a full table", "six at a full table"],
)
def test_the_released_card_takes_them_whole(tmp_path, scores):
    image = card_with(tmp_path, OLD_CARD.read_bytes())
    save(image, scores)
    assert resumed(image) == scores


def test_scores_that_cannot_fit_are_told_of_and_the_last_save_stands(tmp_path):
    image = card_with(tmp_path, empty_standings())
    save(image, QUIZ_SCORES)
    table = save(image, [dict.fromkeys(range(3, 16), 999)] * 32)
    assert table.card.notice == "No room for scores"
    assert resumed(image) == QUIZ_SCORES
