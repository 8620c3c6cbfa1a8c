"""The choices that a build bakes in, and the reasons to refuse them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field

from bittable.game_choice import check_games
from boardkit import settings as defaults

TELEPHONE_LAYOUT = "123 456 789 *0#"

# What the keys do on a keypad with no C and D: * deletes, # enters, and 0 does what * did.
_TELEPHONE_KEYS = str.maketrans("*#0", "CD*")
_NEEDED_KEYS = "123456789CD"

# The edge pins that a keypad or a card's select line may not use, and why.
_ALWAYS_BUSY = {
    **dict.fromkeys((3, 4, 6, 7, 10), "drives the LED display"),
    5: "is button A",
    11: "is button B",
    12: "is reserved for accessibility",
    **dict.fromkeys((17, 18), "is a 3 V supply"),
    **dict.fromkeys((19, 20), "is the I2C bus"),
}
_BUSY_ON_PLAYER = _ALWAYS_BUSY | {9: "drives the LED display on a micro:bit V1"}
_BUSY_ON_DEALER = _ALWAYS_BUSY | dict.fromkeys((13, 14, 15), "is the card's SPI bus")
_PINS = range(21)


@dataclass(frozen=True)
class BuildSettings:
    """Each field replaces the constant of that name in `boardkit/settings.py`.

    Settings that cannot work raise ValueError.
    """

    table: int = defaults.TABLE
    key: bytes = field(default=defaults.KEY, repr=False)
    turn_seconds: int = defaults.TURN_SECONDS
    rounds: int = defaults.ROUNDS
    sound: bool = defaults.SOUND
    house: int = defaults.HOUSE
    digits: int = defaults.DIGITS
    keypad_rows: tuple[str, ...] = defaults.KEYPAD_ROWS
    keypad_columns: tuple[str, ...] = defaults.KEYPAD_COLUMNS
    keypad_legend: str = defaults.KEYPAD_LEGEND  # as printed on the keys
    card: bool = defaults.CARD
    card_select: str = defaults.CARD_SELECT
    oled_sh1106: bool = defaults.OLED_SH1106
    oled_upside_down: bool = defaults.OLED_UPSIDE_DOWN
    games: tuple[str, ...] = defaults.GAME_NAMES  # by name; none for all

    def __post_init__(self) -> None:
        check_games(self.games)
        _check_pins("the keypad", self.keypad_rows + self.keypad_columns, _BUSY_ON_PLAYER)
        _check_pins("the card's select line", [self.card_select], _BUSY_ON_DEALER)
        rows, columns, legend = len(self.keypad_rows), len(self.keypad_columns), self.keypad_legend
        if len(legend) != rows * columns:
            raise ValueError(
                f"the layout has {len(legend)} keys, but the pins make {rows} x {columns}"
            )
        if not (legend.isascii() and legend.isprintable()):
            raise ValueError("the layout may hold only ASCII letters, digits and signs")
        if repeated := [key for key in legend if legend.count(key) > 1]:
            raise ValueError(f"the layout has {repeated[0]} twice")
        if missing := [key for key in _NEEDED_KEYS if key not in self._actions]:
            raise ValueError(
                f"the layout lacks {', '.join(missing)}: it needs 1 to 9, and C and D or * and #"
            )

    @property
    def _actions(self) -> str:
        legend = self.keypad_legend
        return legend if {"C", "D"} & set(legend) else legend.translate(_TELEPHONE_KEYS)

    def key_for(self, action: str) -> str | None:
        """The key that does what `action` does on the usual keypad."""
        return dict(zip(self._actions, self.keypad_legend, strict=True)).get(action)

    def constants(self) -> dict[str, object]:
        constants = {name.upper(): value for name, value in asdict(self).items()}
        constants["GAME_NAMES"] = check_games(constants.pop("GAMES"))
        return constants | {"KEYPAD_LEGEND": self._actions}


def parse_keypad(
    rows: str | None, columns: str | None, layout: str | None
) -> tuple[tuple[str, ...], tuple[str, ...], str]:
    """Row pins, column pins and legend. What is not given follows from what is."""
    row_pins = defaults.KEYPAD_ROWS if rows is None else parse_pins(rows)
    column_pins = defaults.KEYPAD_COLUMNS if columns is None else parse_pins(columns)
    if layout is None and len(column_pins) != 3:
        return row_pins, column_pins, defaults.KEYPAD_LEGEND
    lines = (TELEPHONE_LAYOUT if layout is None else layout).upper().replace(",", " ").split()
    if len({len(line) for line in lines}) != 1:
        raise ValueError('the layout needs rows of one length, as in "123A 456B 789C *0#D"')
    if len(lines) > 1:
        if columns is None:
            column_pins = column_pins[: len(lines[0])]
        if (len(lines), len(lines[0])) != (len(row_pins), len(column_pins)):
            raise ValueError(
                f"the layout has {len(lines)} rows of {len(lines[0])}, but there are "
                f"{len(row_pins)} row pins and {len(column_pins)} column pins"
            )
    return row_pins, column_pins, "".join(lines)


def parse_pins(text: str) -> tuple[str, ...]:
    """From "0,1,2", "P0 P1 P2" or the like to the firmware's names."""
    words = text.replace(",", " ").split()
    found = [re.fullmatch(r"(?:p|pin)?([0-9]{1,2})", word, re.IGNORECASE) for word in words]
    if not words or not all(found):
        raise ValueError(f"{text!r} is not a list of pins such as P0,P1,P2")
    return tuple(f"pin{int(pin[1])}" for pin in found if pin)


def pin_label(pin: str) -> str:
    """As printed on a breakout board."""
    return pin.replace("pin", "P")


def _check_pins(use: str, pins: Sequence[str], busy: Mapping[int, str]) -> None:
    free = ", ".join(f"P{number}" for number in _PINS if number not in busy)
    for pin in pins:
        number = int(pin.removeprefix("pin"))
        if number in busy or number not in _PINS:
            why = busy.get(number, "does not exist")
            raise ValueError(f"{use} cannot use {pin_label(pin)}, which {why}; choose from {free}")
        if pins.count(pin) > 1:
            raise ValueError(f"{use} uses {pin_label(pin)} twice")
