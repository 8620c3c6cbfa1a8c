"""Runs several strategies on the same trials, and ranks them. Each game defines its trial."""

import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import combinations
from typing import Any, NamedTuple

from bittable.lab.tally import FEWEST_FOR_AN_INTERVAL, RoundTotal, Winnings
from bittable.strategy.files import StrategyFile, printable
from bittable.strategy.process import Conditions, StrategyProcess
from bittable.strategy.program import Mistake
from gateway.errors import UserError

WHOLE_RUN_LIMITS = 120  # a strategy in company has this many time limits for all its trials

_JUDGED_AFTER_LIMITS = 2
_PROGRESS_S = 0.1


class Trials(NamedTuple):
    function: str
    """The one that a file must have."""
    job: Callable[..., Iterable[int]]
    """It is given a `Program` and `arguments`, and yields a score from 0 to 255 for each trial."""
    arguments: tuple[object, ...]
    size: int
    option: str
    """The one that sets the size."""


class TrialScores(NamedTuple):
    scores: dict[StrategyFile, bytes]
    mistakes: dict[StrategyFile, Mistake]

    def failed(self) -> list[dict[str, Any]]:
        return [
            _identity(file) | {"line": mistake.line, "error": str(mistake)}
            for file, mistake in self.mistakes.items()
        ]


def run_trials(
    files: Sequence[StrategyFile],
    trials: Trials,
    conditions: Conditions,
    progress: Callable[[int, int], None],
) -> TrialScores:
    """One strategy runs on each core. It is an error if none of them finishes."""
    scores = {file: bytearray() for file in files}
    pool = ThreadPoolExecutor(os.cpu_count() or 1)
    try:
        runs = {file: pool.submit(_run, file, trials, conditions, scores[file]) for file in files}
        while wait(runs.values(), _PROGRESS_S).not_done:
            done = (trials.size if runs[file].done() else len(scores[file]) for file in files)
            progress(sum(done), trials.size * len(files))
    finally:
        conditions.cancelled.set()
        pool.shutdown(cancel_futures=True)
    mistakes = {file: mistake for file, run in runs.items() if (mistake := run.result())}
    if len(mistakes) == len(files):
        heading = ["no strategy finished."] if len(files) > 1 else []
        raise UserError("\n".join([*heading, *map(str, mistakes.values())]))
    return TrialScores(
        {file: bytes(scores[file]) for file in files if file not in mistakes}, mistakes
    )


def ranking(
    best_first: dict[StrategyFile, dict[str, Any]],
    measure: str,
    differences: Callable[[StrategyFile, StrategyFile], dict[int, int]],
) -> list[dict[str, Any]]:
    """Adds names, places and close rivals to each strategy's figures. Equals share a place.

    `differences` counts the trials by how much better one strategy did than another. Comparing
    them trial by trial cancels the luck that they shared.
    """
    measures = [figures[measure] for figures in best_first.values()]
    entries: dict[StrategyFile, dict[str, Any]] = {
        file: _identity(file)
        | {"place": measures.index(figures[measure]) + 1, **figures, "too_close_to": []}
        for file, figures in best_first.items()
    }
    for one, other in combinations(entries, 2):
        if not _is_clear(differences(one, other)):
            entries[one]["too_close_to"].append(other.label)
            entries[other]["too_close_to"].append(one.label)
    return list(entries.values())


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


def _identity(file: StrategyFile) -> dict[str, Any]:
    return {"name": file.name, "label": file.label, "file": printable(file.path)}


def _run(
    file: StrategyFile, trials: Trials, conditions: Conditions, scores: bytearray
) -> Mistake | None:
    try:
        with StrategyProcess(file, conditions) as process:
            process.require(trials.function)
            spent, last = 0.0, time.monotonic()
            for batch in process.run(trials.job, *trials.arguments):
                scores.extend(batch)
                before, last = last, time.monotonic()
                spent += min(last - before, conditions.seconds)  # any more is a laptop's sleep
                if not conditions.alone:
                    _check_pace(file, trials, conditions.seconds, spent, len(scores))
    except Mistake as mistake:
        return mistake
    return None


def _check_pace(file: StrategyFile, trials: Trials, limit: float, spent: float, done: int) -> None:
    """A `sleep(1)` in each answer breaks no limit, but would keep a class waiting for a day."""
    needed = spent * trials.size / done
    if spent > _JUDGED_AFTER_LIMITS * limit and needed > WHOLE_RUN_LIMITS * limit:
        raise Mistake(
            str(file.path),
            None,
            f"it is too slow, and would take about {needed / 60:,.0f} min. "
            f"Run it alone, lower {trials.option}, or raise --time-limit.",
        )
