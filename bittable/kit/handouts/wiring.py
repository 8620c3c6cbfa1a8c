"""Wiring diagrams: parts above, and a lead from each of their pins down to the micro:bit's."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from bittable.build.settings import BuildSettings, pin_label

_PITCH = 44  # between leads
_MARGIN = 14
_PART_TOP, _PART_BOTTOM, _BOARD_TOP, _HEIGHT = 28, 176, 218, 284
_SUPPLY_COLOURS = {"GND": "#222", "3V": "#c1121f"}
_LEAD_COLOURS = ("#e07b00", "#2a7f3b", "#1565c0", "#7b3fa0")


class _Part(NamedTuple):
    title: str
    leads: Sequence[tuple[str, str]]  # its own name for each, and the micro:bit's
    face: str  # drawn with the origin at the middle of its top edge


def player_wiring(settings: BuildSettings) -> str:
    rows, columns = settings.keypad_rows, settings.keypad_columns
    leads = [(f"row {n}", pin_label(pin)) for n, pin in enumerate(rows, 1)]
    leads += [(f"col {n}", pin_label(pin)) for n, pin in enumerate(columns, 1)]
    face, pitch = "", 116 // max(len(rows), 4)
    for index, key in enumerate(settings.keypad_legend):
        row, column = divmod(index, len(columns))
        x, y = 40 * column - 20 * len(columns) + 3, 8 + pitch * row
        face += _box(x, y, 34, pitch - 4, "#1565c0" if key.isdigit() else "#c1121f")
        face += _text(x + 17, y + pitch // 2 + 3, key, 15, "#fff")
    keypad = _Part("Keypad, seen from the front", leads, face)
    return _diagram("Player: micro:bit V1 or V2", [keypad])


def dealer_wiring(settings: BuildSettings) -> str:
    supply = [("GND", "GND"), ("VCC", "3V")]
    screen = _box(-76, 16, 152, 90, "#111") + _text(0, 68, "128 x 64", 20, "#9fe3ff")
    bus = [
        ("SCK", "P13"),
        ("MISO", "P14"),
        ("MOSI", "P15"),
        ("CS", pin_label(settings.card_select)),
    ]
    card = '<path d="M-32 16h50l14 14v76h-64z" fill="#333"/>' + _text(0, 70, "SD", 20, "#fff")
    parts = [
        _Part("OLED (I2C)", [*supply, ("SCL", "P19"), ("SDA", "P20")], screen),
        _Part("SD card (3.3 V, SPI)", supply + bus, card),
    ]
    return _diagram("Dealer: micro:bit V2", parts)


def _diagram(board: str, parts: Sequence[_Part]) -> str:
    width = _MARGIN + sum(_PITCH * len(part.leads) + _MARGIN for part in parts)
    shapes = [
        _box(0, 0, width, _HEIGHT, "#fff"),
        _box(_MARGIN // 2, _BOARD_TOP, width - _MARGIN, _HEIGHT - _BOARD_TOP - 6, "#dfe5ea"),
        _text(width // 2, _HEIGHT - 17, f"{board}, on a breakout board", 14),
    ]
    left = _MARGIN
    for part in parts:
        span = _PITCH * len(part.leads)
        shapes += [
            _text(left + span // 2, _PART_TOP - 8, part.title, 15),
            _box(left, _PART_TOP, span, _PART_BOTTOM - _PART_TOP, "#dfe5ea"),
            f'<g transform="translate({left + span // 2} {_PART_TOP})">{part.face}</g>',
        ]
        for n, (name, pin) in enumerate(part.leads):
            x = left + _PITCH * n + _PITCH // 2
            colour = _SUPPLY_COLOURS.get(pin, _LEAD_COLOURS[n % len(_LEAD_COLOURS)])
            shapes += [
                _text(x, _PART_BOTTOM - 8, name, 13),
                _box(x - 2, _PART_BOTTOM - 3, 4, _BOARD_TOP - _PART_BOTTOM + 10, colour),
                _box(x - 19, _BOARD_TOP + 4, 38, 24, "#f2c94c"),
                _text(x, _BOARD_TOP + 21, pin, 14),
            ]
        left += span + _MARGIN
    spoken = "; ".join(f"{name} to {pin}" for part in parts for name, pin in part.leads)
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{_HEIGHT}" '
        f'viewBox="0 0 {width} {_HEIGHT}" role="img" text-anchor="middle" '
        f'font-family="Arial, Helvetica, sans-serif"><title>{board}. {spoken}</title>'
    )
    return "\n".join([head, *shapes, "</svg>\n"])


def _box(x: int, y: int, width: int, height: int, fill: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="4" fill="{fill}"/>'


def _text(x: int, y: int, words: str, size: int, fill: str = "#111") -> str:
    return f'<text x="{x}" y="{y}" font-size="{size}" fill="{fill}">{escape(words)}</text>'
