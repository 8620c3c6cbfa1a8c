"""Set up my micro:bits: the form's choices, and the hex files, handouts and key made from them."""

import json
import secrets
from pathlib import Path

from bittable.app.hex_lines import unpack
from bittable.build.settings import TELEPHONE_LAYOUT, BuildSettings, parse_keypad
from bittable.kit.handouts.player_card import player_card
from bittable.kit.handouts.wiring import dealer_wiring, player_wiring
from gateway.errors import UserError
from gateway.keyfile import key_line, read_key
from gateway.words import Json, house_flags, house_words
from protocol.chaskey_mode import KEY_SIZE
from protocol.frames import TABLES

_RANGES = {"table": (1, TABLES), "turn_seconds": (5, 240), "rounds": (0, 999), "digits": (3, 4)}
_SWITCHES = ("sound", "oled_sh1106", "oled_upside_down")
_PACKAGES = Path(__file__).parents[3]
_HEX_FILES = _PACKAGES / "hex-files.json"  # where worker.js puts it


def describe_choices() -> Json:
    """The defaults, for which the hex files are ready made, and the range of each number."""
    usual = BuildSettings()
    defaults = {name: getattr(usual, name) for name in (*_RANGES, *_SWITCHES)}
    defaults |= {"telephone_keypad": False, "key": "", "games": usual.games}
    return {"defaults": defaults | house_words(usual.house), "ranges": _RANGES}


def _settings(choices: Json) -> BuildSettings:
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


def hex_file(role: str, choices: Json) -> str:
    from bittable.build.hex_files import build_universal  # slow to import

    if _HEX_FILES.exists():
        _unpack_stock_firmware()
    return build_universal(role, _settings(choices)).hex_text


def _unpack_stock_firmware() -> None:
    """To where its library looks for it. Until now it was only among the default hex files."""
    packed = json.loads(_HEX_FILES.read_bytes())
    for name, runs in packed["stock"].items():
        path = _PACKAGES / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(unpack(packed["records"], runs).encode())
    _HEX_FILES.unlink()


def card(choices: Json) -> str:
    return player_card(_settings(choices))


def wiring(choices: Json) -> list[str]:
    return [draw(_settings(choices)) for draw in (player_wiring, dealer_wiring)]


def key_file(path: str = "") -> Json:
    """With no `path`, the key is a new one."""
    key = read_key(Path(path)) if path else secrets.token_bytes(KEY_SIZE)
    return {"digits": key.hex(), "file": key_line(key)}
