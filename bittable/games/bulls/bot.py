"""Guesses, and remembers the answers, of which a frame has only the latest few."""

from bittable.games.bot import GameBot, Reply
from bittable.strategy.skills import GIVE_UP_AFTER, Strategy, next_guess, next_short_guess
from bittable.strategy.solver import History
from protocol.frames import WANT_GUESS
from protocol.messages import GuessesInPlay, RulesMessage, SeatMessage


class BullsBot(GameBot):
    think_ms = (2000, 6000)
    _race: tuple[int, int] | None = None  # the boot id and round that `_answers` belong to
    _answers: dict[int, tuple[bytes, int, int]]

    def keys(self, prompt: SeatMessage, rules: RulesMessage | None) -> str:
        choose = next_guess if prompt.want == WANT_GUESS else next_short_guess
        return self.keys_for(choose(self.skill, self._history(prompt), self.random)) or ""

    def suits_strategies(self, prompt: SeatMessage) -> bool:
        """They are written for four digits."""
        return prompt.want == WANT_GUESS

    def ask(self, strategy: Strategy, prompt: SeatMessage, rules: RulesMessage | None) -> Reply:
        may_go_on = isinstance(prompt.play, GuessesInPlay) and prompt.play.turns < GIVE_UP_AFTER
        return strategy.guess(self._history(prompt)) if may_go_on else None

    def keys_for(self, answer: bytes | None) -> str | None:
        return f"{answer.decode()}D" if answer else None

    def _history(self, prompt: SeatMessage) -> History:
        if not isinstance(play := prompt.play, GuessesInPlay):
            return []
        if self._race != (prompt.header.boot, play.round):
            self._race, self._answers = (prompt.header.boot, play.round), {}
        for guess in play.guesses:
            self._answers[guess.turn] = (guess.guess.encode(), guess.bulls, guess.cows)
        return list(self._answers.values())
