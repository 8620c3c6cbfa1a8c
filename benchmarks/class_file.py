"""Measures a class file that has a year of results, and one with ten times as many.

python -m benchmarks.class_file
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.targets import Targets
from bittable.classroom.class_file import ClassFile
from bittable.classroom.class_folder import ClassFolder
from bittable.classroom.marks import GameFacts, Played, RoundFacts
from bittable.classroom.school_class import SchoolClass
from bittable.classroom.session import Session
from bittable.classroom.virtual_table import TableOptions
from bittable.pages.markbook import MarkbookClient

CHILDREN = 48
RESULTS = 200_000
ROUNDS_IN_A_GAME = 20
TIMED_ROUNDS = 200
MOST_OPEN_MS = 1000
MOST_ROUND_MS = 20
MOST_MARKBOOK_MS = 2000
MOST_SLOWER = 1.25  # the disk's own times vary by about this much
START = 1_772_637_600_000
HAND = {"bet": 20, "player": "8H 2H KC", "dealer": "5S 10D 3C", "winner": "player", "by": "total"}


def store_round(opened: SchoolClass, number: int, random: Random) -> None:
    """Every other game is a quiz, and the others are Blackjack, whose rows are longer."""
    game, now = number // ROUNDS_IN_A_GAME, START + number * 60_000
    is_quiz, picks = game % 2, [random.randint(1, 4) for _ in range(CHILDREN)]
    results = [
        Played(seat, f"{seat:016x}", now, pick, pick == 1, int(pick == 1), {})
        if is_quiz
        else Played(seat, f"{seat:016x}", now, None, pick == 1, 20 if pick == 1 else -20, HAND)
        for seat, pick in enumerate(picks, 1)
    ]
    facts = RoundFacts(game, number % ROUNDS_IN_A_GAME + 1)
    if is_quiz:
        facts = facts._replace(text=f"Question {number}?", answers=tuple("abcd"), right=(1,))
    if number % ROUNDS_IN_A_GAME == 0:
        opened.marks.game = None
    name = "quiz" if is_quiz else "blackjack"
    with opened.file.change():
        opened.marks.record(GameFacts(name, name, 1, {}), facts, results)
        opened.marks.end_round(facts, now)


def write_class(path: Path, results: int) -> None:
    opened, random = SchoolClass(ClassFile.new("Year 7"), lambda: START), Random(1)
    for seat in range(1, CHILDREN + 1):
        opened.register.give(f"{seat:016x}", opened.register.add(f"Child {seat}"))
    for number in range(-(-results // CHILDREN)):
        store_round(opened, number, random)
    path.write_bytes(opened.file.to_bytes())


def timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return 1000 * (time.perf_counter() - start)


def main() -> int:
    targets, random = Targets(), Random(2)
    with TemporaryDirectory(dir=".") as folder:  # the system's own may be in memory
        year, decade = Path(folder, "year.bittable"), Path(folder, "decade.bittable")
        write_class(year, RESULTS)
        write_class(decade, 10 * RESULTS)
        targets.note(f"A class of {RESULTS:,} results", year.stat().st_size / 1e6, "MB")
        start = time.perf_counter()
        with ClassFolder(year, 1, print) as small:
            session = Session(TableOptions(), START, small.file)
            targets.at_most("Opening it", 1000 * (time.perf_counter() - start), "ms", MOST_OPEN_MS)
            book = MarkbookClient(lambda: session.school_class, set())
            targets.at_most("Its markbook", timed(book.__enter__), "ms", MOST_MARKBOOK_MS)
            with ClassFolder(decade, 1, print) as large:
                both = session.school_class, SchoolClass(large.file, lambda: START)
                times: tuple[list[float], list[float]] = [], []
                for number in range(10**6, 10**6 + TIMED_ROUNDS):  # in turn, so both meet one disk
                    for opened, own in zip(both, times, strict=True):
                        own.append(timed(lambda: store_round(opened, number, random)))  # noqa: B023
    usual, at_ten_times = map(median, times)
    targets.at_most(f"Storing a round of {CHILDREN}, median", usual, "ms", MOST_ROUND_MS)
    targets.at_most("  99 in 100", sorted(times[0])[-TIMED_ROUNDS // 100], "ms", MOST_ROUND_MS)
    targets.note("With ten times as many results, median", at_ten_times, "ms")
    targets.at_most("  as a multiple", at_ten_times / usual, "", MOST_SLOWER)
    return targets.missed


if __name__ == "__main__":
    sys.exit(main())
