"""How one bot chooses its keys in one game."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from random import Random
from typing import TYPE_CHECKING, Any, TypeAlias

from bittable.strategy.skills import Skill, Strategy
from protocol.messages import RulesMessage, SeatMessage

if TYPE_CHECKING:
    from concurrent.futures import Future

Reply: TypeAlias = "Future[Any] | None"


@dataclass
class GameBot(ABC):
    skill: Skill
    random: Random
    think_ms = (700, 2500)

    @abstractmethod
    def keys(self, prompt: SeatMessage, rules: RulesMessage | None) -> str:
        """By its own skill."""

    def suits_strategies(self, prompt: SeatMessage) -> bool:
        return True

    def ask(self, strategy: Strategy, prompt: SeatMessage, rules: RulesMessage | None) -> Reply:
        """None if this is not a move for the strategy, which then counts as having no answer."""
        return None

    def keys_for(self, answer: Any) -> str | None:
        """For a strategy's answer. None gives up the round."""
        return None
