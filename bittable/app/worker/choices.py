"""The build's settings, as the app's form has them."""

from collections.abc import Mapping
from typing import Any

from bittable.build.settings import TELEPHONE_LAYOUT, BuildSettings, parse_keypad
from gateway.errors import UserError
from gateway.words import house_flags, house_words
from protocol.frames import TABLES

_RANGES = {"table": (1, TABLES), "turn_seconds": (5, 240), "rounds": (0, 999), "digits": (3, 4)}
_SWITCHES = ("sound", "oled_sh1106", "oled_upside_down")


def describe_choices() -> dict[str, Any]:
    """The defaults, for which the hex files are ready made, and the range of each number."""
    usual = BuildSettings()
    defaults = {name: getattr(usual, name) for name in (*_RANGES, *_SWITCHES)}
    defaults |= {"telephone_keypad": False, "key": "", "games": usual.games}
    return {"defaults": defaults | house_words(usual.house), "ranges": _RANGES}


def settings_from(choices: Mapping[str, Any]) -> BuildSettings:
    for name, (low, high) in _RANGES.items():
        if type(choices[name]) is not int or not low <= choices[name] <= high:
            raise UserError(f"{name.replace('_', ' ')} is a whole number from {low} to {high}")
    layout = TELEPHONE_LAYOUT if choices["telephone_keypad"] else None
    rows, columns, legend = parse_keypad(None, None, layout)
    try:
        return BuildSettings(
            key=bytes.fromhex(choices["key"]),
            games=tuple(choices["games"]),
            house=house_flags(choices["ties"], choices["blackjack_pays"]),
            keypad_rows=rows,
            keypad_columns=columns,
            keypad_legend=legend,
            **{name: choices[name] for name in (*_RANGES, *_SWITCHES)},
        )
    except ValueError as error:
        raise UserError(str(error)) from None
