"""Players who press a virtual board's keys, at a human pace."""

from functools import partial

from bittable.simulator.room import PlayerBoard, Room
from bittable.strategy.skills import Skill, next_guess, should_twist
from games.house import DEFAULT_STICK_TOTAL
from protocol.decode import decode
from protocol.frames import WANT_AT, WANT_GUESS, WANT_PICK
from protocol.messages import GuessesInPlay, HandInPlay, SeatMessage

_GLANCE_MS = 400
_KEY_MS = 140
CHOICE_THINK_MS = (700, 2500)
GUESS_THINK_MS = (2000, 6000)


class Bot:
    """It knows only what its own board has heard. `pace` scales the time that it thinks."""

    def __init__(
        self,
        room: Room,
        board: PlayerBoard,
        skill: Skill = Skill.average,
        pace: float = 1.0,
        stick_total: int = DEFAULT_STICK_TOTAL,
    ) -> None:
        self.board, self.skill = board, skill
        self._room, self._pace, self._stick_total = room, pace, stick_total
        self._random = room.random(f"bot/{board.name}")
        self._race = (0, 0)  # the boot id and round that `_answers` belong to
        self._answers: dict[int, tuple[bytes, int, int]] = {}
        self._playing = True
        self._room.after(self._random.uniform(0, _GLANCE_MS), self._glance)

    def stop(self) -> None:
        self._playing = False

    def _prompt(self) -> SeatMessage | None:
        node = self.board.node
        if not node or not node.link.state or not node.link.state[WANT_AT] or node.link.move:
            return None
        message = decode(node.link.state)
        assert isinstance(message, SeatMessage)
        return message

    def _glance(self) -> None:
        if not self._playing:
            return
        if prompt := self._prompt():
            think = GUESS_THINK_MS if prompt.want == WANT_GUESS else CHOICE_THINK_MS
            self._room.after(self._random.uniform(*think) * self._pace, self._act)
        else:
            self._room.after(_GLANCE_MS, self._glance)

    def _act(self) -> None:
        prompt = self._prompt()
        keys = self._keys(prompt) if prompt and self._playing else ""
        for index, key in enumerate(keys):
            self._room.after(index * _KEY_MS, partial(self.board.tap, key))
        self._room.after(len(keys) * _KEY_MS + _GLANCE_MS, self._glance)

    def _keys(self, prompt: SeatMessage) -> str:
        play = prompt.play
        if prompt.want == WANT_PICK:
            return str(self._random.randint(1, prompt.value))
        if isinstance(play, HandInPlay):
            return "A" if should_twist(self.skill, bytes(play.cards), self._stick_total) else "B"
        if not isinstance(play, GuessesInPlay):
            return "B"  # come back from sitting out
        if self._race != (prompt.header.boot, play.round):
            self._race, self._answers = (prompt.header.boot, play.round), {}
        for guess in play.guesses:
            self._answers[guess.turn] = (guess.guess.encode(), guess.bulls, guess.cows)
        return next_guess(self.skill, list(self._answers.values()), self._random).decode() + "D"
