"""The house's settings, as the lab's commands are given them."""

import re
from pathlib import Path
from typing import NamedTuple

from games.config import parse_config
from games.house import DEFAULT_BETS, DEFAULT_STICK_TOTAL
from gateway.errors import UserError
from gateway.words import house_words

_MOST_CONFIG_BYTES = 65_536


class House(NamedTuple):
    bets: tuple[int, ...] = DEFAULT_BETS
    stick_total: int = DEFAULT_STICK_TOTAL
    rules: int = 0
    """The flags of games/house.py."""

    @property
    def words(self) -> dict[str, str]:
        """The fields of a result that give its house rules, unless they are the usual ones."""
        return house_words(self.rules) if self.rules else {}

    @property
    def digits(self) -> str:
        """As in config.txt."""
        return "".join(f"{number:03}" for number in (*self.bets, self.stick_total))


def parse_house(data: bytes) -> House:
    """Raises ValueError, naming the fault."""
    if len(data) > _MOST_CONFIG_BYTES:
        raise ValueError(f"over {_MOST_CONFIG_BYTES:,} bytes")
    bets, stick_total = parse_config(data)
    return House(tuple(bets), stick_total)


def load_house(config: str | None, stick_total: int | None = None, rules: int = 0) -> House:
    """The house of `config`, which is digits or a file's name, perhaps with another stick total."""
    house = House()
    if config is not None:
        is_digits = re.fullmatch(r"[0-9\s]*", config)
        source = "--config" if is_digits else config
        try:
            house = parse_house(config.encode() if is_digits else _read(Path(config)))
        except FileNotFoundError:
            raise UserError(f"--config {config} is neither 42 digits nor a file") from None
        except ValueError as error:
            raise UserError(
                f"{source}: {error}. A config is 42 digits: thirteen 3-digit bets, then the "
                f"dealer's stick total (002 to 021), as in {House().digits}"
            ) from None
    return House(house.bets, stick_total or house.stick_total, rules)


def _read(path: Path) -> bytes:
    with path.open("rb") as file:
        return file.read(_MOST_CONFIG_BYTES + 1)
