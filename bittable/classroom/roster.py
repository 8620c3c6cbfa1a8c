"""What the player in each seat is called, for the pages."""

from bittable.classroom.register import Register


class Roster:
    def __init__(self, register: Register) -> None:
        self.register = register
        self.boards: dict[int, str] = {}
        """By seat: the board's unique id, in hex."""
        self.prefixes: dict[str, str] = {}
        """By board: what goes before a bot's name, such as "(stopped) "."""

    def name_at(self, board: str | None) -> str | None:
        name = self.register.name_at(board)
        return name and self.prefixes.get(board or "", "") + name

    def of(self, table: int, seat: int, board: str | None = None) -> str | None:
        return self.name_at(board or self.boards.get(seat))

    def link_terms(self, name: str, seat: int, board: str | None) -> dict[str, str]:
        """No two of a class have one label, but another table may have it too."""
        return {"of": "class"}
