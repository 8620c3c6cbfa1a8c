"""Twists or sticks."""

from bittable.games.bot import GameBot, Reply
from bittable.strategy.skills import Strategy, should_twist
from games.house import DEFAULT_BETS, DEFAULT_STICK_TOTAL
from protocol.frames import STATE_PLAYING
from protocol.messages import HandInPlay, RulesMessage, SeatMessage


class BlackjackBot(GameBot):
    def keys(self, prompt: SeatMessage, rules: RulesMessage | None) -> str:
        play = prompt.play
        hand = bytes(play.cards) if isinstance(play, HandInPlay) else None
        house = (rules.stick_total, rules.house) if rules else (DEFAULT_STICK_TOTAL, 0)
        return self.keys_for(hand and should_twist(self.skill, hand, *house))

    def ask(self, strategy: Strategy, prompt: SeatMessage, rules: RulesMessage | None) -> Reply:
        if not isinstance(prompt.play, HandInPlay) or prompt.play.state != STATE_PLAYING:
            return None
        house = (rules.bets, rules.stick_total) if rules else (DEFAULT_BETS, DEFAULT_STICK_TOTAL)
        return strategy.twists(*house, bytes(prompt.play.cards))

    def keys_for(self, answer: object) -> str:
        """B also comes back from sitting out."""
        return "A" if answer else "B"
