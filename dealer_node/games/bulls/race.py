"""How far each player has got in one round of Bulls and Cows."""

from collections.abc import Callable

from games.bulls import new_secret
from protocol.frames import STATE_SOLVED

MOST_TURNS = 255


class Race:
    def __init__(self, players: list[int], digits: int, randrange: Callable[[int], int]) -> None:
        size = max(players) + 1 if players else 1
        self._digits = digits
        self.players = players  # their seats; ranked, at the end
        # By seat. The secrets lie end to end, which saves a board a kilobyte at a full table.
        self._secrets = b"".join(
            [
                new_secret(randrange, digits) if seat in players else bytes(digits)
                for seat in range(size)
            ]
        )
        self.guesses = [b""] * size
        self.turns = bytearray(size)
        self.endings = bytearray(size)  # a state, once the seat has finished
        self.racing = len(players)

    def secret(self, number: int) -> bytes:
        return self._secrets[self._digits * number : self._digits * (number + 1)]

    def rank(self, number: int) -> int:
        """Lower is better, and equal ranks share a place."""
        return self.turns[number] if self.endings[number] == STATE_SOLVED else MOST_TURNS + 1

    def put_in_order(self) -> None:
        self.players.sort(key=lambda number: self.rank(number) * 64 + number)

    def winners(self) -> list[int]:
        """Of a race that has been put in order."""
        best = min(self.rank(self.players[0]), MOST_TURNS)
        return [number for number in self.players if self.rank(number) == best]
