"""hands.csv: written as the dealer writes it, and read as a spreadsheet may have saved it."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from io import BufferedReader
from pathlib import Path
from typing import TextIO

from bittable.lab.blackjack.hands import Played, settle
from bittable.lab.blackjack.house import House
from bittable.lab.results import (
    BlackjackRow,
    BullsRow,
    OtherGames,
    ResultRow,
    parse_hand,
    payout_of,
)
from bittable.sheets.cells import Row
from bittable.sheets.grid import read_grids
from bittable.sheets.reading import naming_the_file
from games.cards import FACES
from games.config import LEAST_STICK_TOTAL, MOST_BET, MOST_STICK_TOTAL
from gateway.errors import UserError
from gateway.view.people import Stretch
from gateway.words import CARDS
from protocol.decode import is_generic_name
from protocol.results import HANDS_COLUMNS

COLUMNS = ",".join(HANDS_COLUMNS)
MOST_ROWS = 100_000_000

_KEY_COLUMNS = {"round", "game", "seat"}  # which make a line the header
_SOLVED = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}
# Only whole numbers are stored, so three digits after a mark are thousands and zeros are decimals.
_FORMATTED_NUMBER = re.compile(r"([+-]?(?:\d+|[1-9]\d{0,2}(?:[,.' ’]\d{3})+))(?:[.,]00?)?")


def recorded(hands: Iterable[Played], house: House, session: int, file: TextIO) -> Iterator[Played]:
    """Pass `hands` on, writing a row for each."""
    file.write(COLUMNS + "\r\n")
    balance = 0
    for number, (player, dealer, paid) in enumerate(hands, 1):
        result = settle(player, dealer, house)
        balance += result["winnings"]
        file.write(
            f"{session},{number},blackjack,1,{house.bets[player[0] % FACES]},"
            f"{_names(player)},{_names(dealer)},{result['player_total']},"
            f"{result['dealer_total'] or ''},{house.stick_total},{result['winner']},"
            f"{result['by']},{result['winnings']},{balance},,,\r\n"
        )
        yield player, dealer, paid


def _names(hand: bytes) -> str:
    return " ".join([CARDS[card] for card in hand])


def read_sheet(
    path: Path, file: BufferedReader, warn: Callable[[str], None]
) -> Iterator[ResultRow]:
    with naming_the_file(str(path)):
        yield from _results(path, *_find_header(path, file), warn)


def _results(
    path: Path, columns: list[str], rows: Iterator[Row], warn: Callable[[str], None]
) -> Iterator[ResultRow]:
    stretches: dict[tuple[int, int, int, str | None], Stretch] = {}
    seen: set[str] = set()
    others = OtherGames()
    repeats = first_repeat = 0
    for number, cells, doubt, _ in rows:
        try:
            if doubt:
                raise ValueError(doubt)
            row = _Row(zip(columns, cells + [""] * len(columns), strict=False))
            if row["game"].lower() == "game":
                continue  # the header of a second file pasted below the first
            if row.is_of_another_game():
                others[row["game"].lower()] += 1
                continue
            if row.is_remark():
                warn(f"Line {number} was skipped, because it is not a round.")
                continue
            result = row.result()
            if (identity := row.identity(result)) in seen:
                repeats, first_repeat = repeats + 1, first_repeat or number
                continue
            seen.add(identity)
            if "board" in row:
                table, board = result.table, row.board()
                new = Stretch(table, result.seat, "", board)
                stretch = stretches.setdefault((table, result.session, result.seat, board), new)
                result = result._replace(stretch=stretch)
            yield result
        except ValueError as error:
            raise UserError(f"{path}, line {number}: {error}") from None
    if repeats:
        warn(
            f"Rows that repeat an earlier row were counted once: {repeats:,}, "
            f"the first on line {first_repeat}."
        )
    for note in others.notes():
        warn(note)


def _find_header(path: Path, file: BufferedReader) -> tuple[list[str], Iterator[Row]]:
    """The columns' names, below any titles, and the rows that follow."""
    for grid in read_grids(file, MOST_ROWS):
        for row in grid.rows:
            names = [re.sub(r"[\s-]+", "_", cell.lower()) for cell in row.cells]
            if _KEY_COLUMNS.issubset(names):
                for name in HANDS_COLUMNS:
                    if names.count(name) > 1:
                        raise UserError(f"{path}, line {row.number}: two columns are named {name}")
                return names, grid.rows
    raise UserError(
        f"{path} is neither a radio log nor a hands.csv: no line names the columns "
        "round, game and seat"
    )


class _Row(dict[str, str]):
    def __missing__(self, column: str) -> str:
        raise ValueError(f"this row needs the column {column}, which the header lacks")

    def is_of_another_game(self) -> bool:
        """The lab studies only Blackjack and Bulls and Cows. A generic row has a score, no bet."""
        scored = self.get("balance") and self.get("round") and not self.get("bet")
        return bool(scored) and is_generic_name(self["game"].lower())

    def is_remark(self) -> bool:
        """Whether this is a note or a sum that someone has added."""
        return (
            self["game"].lower() not in ("blackjack", "bulls")
            and not self.get("player")
            and not (self.get("solved") and self.get("secret"))
        )

    def board(self) -> str | None:
        """A board that a spreadsheet has rounded is no longer known."""
        board = self["board"].lower()
        return board if re.fullmatch("[0-9a-f]{16}", board) else None

    def identity(self, result: ResultRow) -> str:
        """Equal for two copies of a row, even if a spreadsheet has saved one of them again.

        Its place is not enough, since a spreadsheet can round two sessions to one number.
        """
        dealer = self.get("dealer", "").upper().split()
        balance, secret = (_whole_number(self.get(name, "")) for name in ("balance", "secret"))
        return repr((*result, *dealer, balance, secret))

    def result(self) -> ResultRow:
        session = self._number("session") if "session" in self else 0
        place = session, self._number("round"), self._number("seat", 1)
        table = self._number("table", 1) if self.get("table") else 1
        game = self["game"].lower()
        if game == "bulls":
            solved = _SOLVED.get(self["solved"].lower())
            if solved is None:
                solved = bool(self._number("solved", 0, 1))
            turns = self._number("turns", int(solved), 999)
            secret = _whole_number(self.get("secret", "")) or 0
            return BullsRow(*place, solved, turns, table=table, is_short=100 <= secret <= 999)
        if game != "blackjack":
            raise ValueError(f"game is {self['game']!r}, not blackjack or bulls")
        bet = self._number("bet", 0, MOST_BET)
        points = self._number("winnings", -MOST_BET) if "winnings" in self else None
        paid = payout_of(self["winner"].lower(), bet, points)
        stick_total = self._number("stick_total", LEAST_STICK_TOTAL, MOST_STICK_TOTAL)
        cards = parse_hand(self["player"].upper().split())
        return BlackjackRow(*place, bet, cards, paid, stick_total, table=table)

    def _number(self, column: str, lowest: int = 0, highest: int = 2**63) -> int:
        text = self[column]
        number = _whole_number(text)
        if number is None:
            raise ValueError(f"{column} is {repr(text) if text else 'empty'}, not a whole number")
        if not lowest <= number <= highest:
            limit = f"at least {lowest}" if number < lowest else f"at most {highest}"
            raise ValueError(f"{column} is {text}, but must be {limit}")
        return number


def _whole_number(text: str) -> int | None:
    if text.removeprefix("-").isdecimal():
        return int(text)
    return _formatted_number(text) if text else None


def _formatted_number(text: str) -> int | None:
    """A whole number with thousands marked, zero decimals, an exponent or brackets for minus."""
    text = unicodedata.normalize("NFKC", text).replace("\u2212", "-").removeprefix("'")
    text = re.sub(r"^\((.*)\)$", r"-\1", text)
    if re.fullmatch(r"\d([.,]\d+)?E\+\d\d?", text):  # as a narrow column shows a session
        number = float(text.replace(",", "."))
        return int(number) if number.is_integer() else None
    match = _FORMATTED_NUMBER.fullmatch(text)
    return int(re.sub(r"[^\d-]", "", match[1])) if match else None
