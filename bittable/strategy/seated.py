"""Strategies that sit at a table, which must never have to wait for one of them."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import partial
from operator import methodcaller
from typing import Any

from bittable.strategy.files import StrategyFile, printable
from bittable.strategy.process import Conditions, StrategyProcess
from bittable.strategy.program import FUNCTIONS, Mistake, Program
from bittable.strategy.solver import History


class SeatedStrategy:
    """It answers in the background. From its first mistake on, every answer is None."""

    def __init__(
        self, file: StrategyFile, conditions: Conditions, tell: Callable[[str], None], waits: bool
    ) -> None:
        """With `waits`, an answer is ready when it is returned, so that a seed fixes a game."""
        self.name = file.label
        self.mistake = ""
        self.functions = set(FUNCTIONS)
        self._file, self._conditions, self._tell, self._waits = file, conditions, tell, waits
        self._process: StrategyProcess | None = None
        self._thread = ThreadPoolExecutor(1)

    def load(self) -> None:
        try:
            self._process = StrategyProcess(self._file, self._conditions)
        except Mistake as mistake:
            self._note(mistake)
        else:
            self.functions = self._process.functions
            if not self.functions:
                self._process.close()
                path = printable(self._file.path)
                self._tell(f"{path} gets no seat: it has no function named twist or guess.")

    def close(self) -> None:
        self._conditions.cancelled.set()
        self._thread.shutdown(cancel_futures=True)
        if self._process:
            self._process.close()

    def twists(self, bets: Sequence[int], stick_total: int, hand: bytes) -> Future[bool | None]:
        return self._ask(methodcaller("twists", bets, stick_total, hand))

    def guess(self, history: History) -> Future[bytes | None]:
        return self._ask(methodcaller("guess", history))

    def _ask(self, question: methodcaller) -> Future[Any]:
        future = self._thread.submit(self._answer, question)
        if self._waits:
            future.result()
        return future

    def _answer(self, question: methodcaller) -> object:
        if self._process and not self.mistake:
            try:
                ((answer,),) = self._process.run(partial(_once, question))
            except Mistake as mistake:
                self._note(mistake)
            else:
                return answer
        return None

    def _note(self, mistake: Mistake) -> None:
        self.mistake = str(mistake)
        self._tell(f"{mistake}\n  From now on {self.name} sticks or gives up. The others play on.")


@contextmanager
def seated(
    files: Sequence[StrategyFile], conditions: Conditions, tell: Callable[[str], None], waits: bool
) -> Iterator[list[SeatedStrategy]]:
    """Loads them all, and leaves out any that is no strategy."""
    with ExitStack() as stack:
        strategies = [SeatedStrategy(file, conditions, tell, waits) for file in files]
        for strategy in strategies:
            stack.callback(strategy.close)
        loaders = ThreadPoolExecutor(os.cpu_count() or 1)
        stack.callback(loaders.shutdown, cancel_futures=True)
        stack.callback(conditions.cancelled.set)
        list(loaders.map(SeatedStrategy.load, strategies))
        yield [strategy for strategy in strategies if strategy.functions]


def _once(question: methodcaller, program: Program) -> Iterator[object]:
    yield question(program)
