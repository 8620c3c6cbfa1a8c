"""Players who press a virtual board's keys, at a human pace."""

from collections.abc import Callable
from functools import partial

from bittable.games import GAME_OF_WANT
from bittable.games.bot import Reply
from bittable.simulator.room import PlayerBoard, Room
from bittable.strategy.skills import Skill, Strategy
from player_node.node import GIVE_UP_MS
from protocol.decode import decode
from protocol.frames import WANT_AT
from protocol.messages import RulesMessage, SeatMessage

_GLANCE_MS = 400
_ANSWER_GLANCE_MS = 50
_KEY_MS = 140
_GIVE_UP_HOLD_MS = GIVE_UP_MS + 200


class Bot:
    """It knows what its own board has heard, and the dealer's `rules` if it is given them.

    `pace` scales the time that it thinks. A `strategy` takes the place of its skill in each game
    that it has a function for, and the room runs on while that thinks.
    """

    def __init__(
        self,
        room: Room,
        board: PlayerBoard,
        skill: Skill = Skill.average,
        strategy: Strategy | None = None,
        rules: Callable[[], RulesMessage | None] = lambda: None,
        pace: float = 1.0,
    ) -> None:
        self.board, self.skill, self.strategy = board, skill, strategy
        self._room, self._pace, self._rules = room, pace, rules
        self._random = room.random(f"bot/{board.name}")
        self._games = {want: game.bot(skill, self._random) for want, game in GAME_OF_WANT.items()}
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
        return message if message.want in self._games else None

    def _glance(self) -> None:
        if not self._playing:
            return
        if prompt := self._prompt():
            think = self._games[prompt.want].think_ms
            self._room.after(self._random.uniform(*think) * self._pace, self._act)
        else:
            self._room.after(_GLANCE_MS, self._glance)

    def _act(self) -> None:
        if not (self._playing and (prompt := self._prompt())):
            self._press("")
            return
        game, strategy = self._games[prompt.want], self.strategy
        has_function = strategy and GAME_OF_WANT[prompt.want].function in strategy.functions
        if strategy and has_function and game.suits_strategies(prompt):
            self._await(prompt, game.ask(strategy, prompt, self._rules()))
        else:
            self._press(game.keys(prompt, self._rules()))

    def _press(self, keys: str | None) -> None:
        """None gives up the round."""
        if keys is None:
            for button in ("button_a", "button_b"):
                self.board.tap(button, _GIVE_UP_HOLD_MS)
            self._room.after(_GIVE_UP_HOLD_MS + _GLANCE_MS, self._glance)
            return
        for index, key in enumerate(keys):
            self._room.after(index * _KEY_MS, partial(self.board.tap, key))
        self._room.after(len(keys) * _KEY_MS + _GLANCE_MS, self._glance)

    def _await(self, asked: SeatMessage, answer: Reply) -> None:
        if answer and not answer.done():
            self._room.after(_ANSWER_GLANCE_MS, partial(self._await, asked, answer))
            return
        now = self._prompt()
        if now and (now.header.boot, now.prompt) == (asked.header.boot, asked.prompt):
            self._press(self._games[asked.want].keys_for(answer.result() if answer else None))
        else:
            self._press("")
