"""Runs several strategies on the same trials, and ranks them. Each game defines its trial."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

from bittable.lab.tally import FEWEST_FOR_AN_INTERVAL, RoundTotal, Winnings
from bittable.strategy.files import StrategyFile, printable
from bittable.strategy.process import Conditions, StrategyProcess
from bittable.strategy.program import Mistake, Program
from gateway.errors import UserError
from gateway.words import Json

WHOLE_RUN_LIMITS = 120  # a strategy in company has this many time limits for all its trials

_JUDGED_AFTER_LIMITS = 2
_PROGRESS_S = 0.1


class Trials(NamedTuple):
    function: str
    """The one that a file must have."""
    job: Callable[[Program], Iterable[int]]
    """It yields a score from 0 to 255 for each trial."""
    size: int
    option: str
    """The one that sets the size."""


@dataclass
class Tournament:
    files: Sequence[StrategyFile]
    conditions: Conditions
    progress: Callable[[int, int], None]
    _mistakes: dict[StrategyFile, Mistake] = field(default_factory=dict)

    def run(self, trials: Trials) -> dict[StrategyFile, bytes]:
        """The scores of those that finish, which one must. One strategy runs on each core."""
        scores = {file: bytearray() for file in self.files}
        pool = ThreadPoolExecutor(os.cpu_count() or 1)
        try:
            runs = {file: pool.submit(self._run, file, trials, scores[file]) for file in scores}
            while wait(runs.values(), _PROGRESS_S).not_done:
                done = (trials.size if runs[file].done() else len(scores[file]) for file in runs)
                self.progress(sum(done), trials.size * len(runs))
        finally:
            self.conditions.cancelled.set()
            pool.shutdown(cancel_futures=True)
        self._mistakes = {file: mistake for file, run in runs.items() if (mistake := run.result())}
        if len(self._mistakes) == len(runs):
            heading = ["no strategy finished."] if len(runs) > 1 else []
            raise UserError("\n".join([*heading, *map(str, self._mistakes.values())]))
        return {file: bytes(scores[file]) for file in runs if file not in self._mistakes}

    def _run(self, file: StrategyFile, trials: Trials, scores: bytearray) -> Mistake | None:
        limit = self.conditions.seconds
        try:
            with closing(StrategyProcess(file, self.conditions)) as process:
                process.require(trials.function)
                spent, last = 0.0, time.monotonic()
                for batch in process.run(trials.job):
                    scores.extend(batch)
                    before, last = last, time.monotonic()
                    spent += min(last - before, limit)  # any more is a laptop's sleep
                    if not self.conditions.alone:
                        _check_pace(file, trials, limit, spent, len(scores))
        except Mistake as mistake:
            return mistake
        return None

    def result(
        self,
        figures: dict[StrategyFile, Json],
        cost: Callable[[Json], float],
        differences: Callable[[StrategyFile, StrategyFile], dict[int, int]],
    ) -> Json:
        """The winner's figures, with `strategies` and `failed`. Equal costs share a place.

        `differences` counts the trials by how much better one strategy did than another. Comparing
        them trial by trial cancels the luck that they shared.
        """
        best_first = sorted(figures, key=lambda file: cost(figures[file]))
        costs = sorted(map(cost, figures.values()))
        entries: dict[StrategyFile, Json] = {
            file: _identity(file)
            | {"place": costs.index(cost(figures[file])) + 1, **figures[file], "too_close_to": []}
            for file in best_first
        }
        for one, other in combinations(entries, 2):
            if not _is_clear(differences(one, other)):
                entries[one]["too_close_to"].append(other.label)
                entries[other]["too_close_to"].append(one.label)
        failed = [
            _identity(file) | {"line": mistake.line, "error": str(mistake)}
            for file, mistake in self._mistakes.items()
        ]
        return figures[best_first[0]] | {"strategies": list(entries.values()), "failed": failed}


def tally_of(counts: dict[int, int]) -> Winnings:
    """For the mean of any whole numbers, given how often each came."""
    return Winnings(Counter({RoundTotal(1, 0, value): times for value, times in counts.items()}))


def _is_clear(differences: dict[int, int]) -> bool:
    # The interval is a normal approximation, which a handful of differences would mislead.
    differing = sum(times for difference, times in differences.items() if difference)
    interval = tally_of(differences).interval
    if differing < FEWEST_FOR_AN_INTERVAL or not interval:
        return False
    return not interval[0] <= 0 <= interval[1]


def _identity(file: StrategyFile) -> Json:
    return {"name": file.name, "label": file.label, "file": printable(file.path)}


def _check_pace(file: StrategyFile, trials: Trials, limit: float, spent: float, done: int) -> None:
    """A `sleep(1)` in each answer breaks no limit, but would keep a class waiting for a day."""
    needed = spent * trials.size / done
    if spent > _JUDGED_AFTER_LIMITS * limit and needed > WHOLE_RUN_LIMITS * limit:
        cause = f"it is too slow, and would take about {needed / 60:,.0f} min."
        cure = f"Run it alone, lower {trials.option}, or raise --time-limit."
        raise Mistake(file.path, None, f"{cause} {cure}")
