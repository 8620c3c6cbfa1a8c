"""Classes, one of them too big to compile at once."""

from typing import Protocol

step = 2
calls = 0


def bump() -> int:
    global calls
    calls += step
    return calls


class Measured(Protocol):
    def area(self) -> int: ...


class Shape:
    sides = step - 2

    def __init__(self, size: int, /) -> None:
        assert size > 0, size
        self.size: int = size

    def area(self, scale: int = step) -> int:
        return self._corner() * scale

    def _corner(self) -> int:
        return self.size

    def never_called(self) -> str:
        return b"".hex()


class Square(Shape):
    sides = 4

    def __init__(self, size: int) -> None:
        super().__init__(size)
        self.extra = 1

    def _corner(self) -> int:
        return super()._corner() * self.size + self.extra

    @staticmethod
    def unit() -> "Square":
        return Square(1)


class Ledger:
    note: str

    def __init__(self) -> None:
        self.entries = [self._opening(), self._middle(), self._closing()]

    def __len__(self) -> int:
        return len(self.entries)

    def _opening(self) -> str:
        return (
            "A class is cut between its methods when it is longer than a chunk, and these strings "
            "are here to make it so. They say nothing else, though they do say it at some length, "
            "since a chunk holds several hundred bytes and a short sentence would never fill one."
        )

    def _middle(self) -> str:
        return (
            "The second of them is compiled apart from the class, inside another that is thrown "
            "away as soon as its methods have been copied across to the one that they belong to, "
            "so that each has its name when it turns up in a traceback on the serial port."
        )

    def _closing(self) -> str:
        return (
            "The third does not fit beside the others, and so it begins a chunk of its own, which "
            "it shares with the method that reports on all three and with what follows the class "
            "in the namespace that it is compiled into, until that chunk in turn has been filled."
        )

    def report(self) -> list[int]:
        return [len(entry) for entry in self.entries]
