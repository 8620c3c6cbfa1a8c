"""The settings that `bittable build` and `bittable flash` share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bittable.cli.house_options import (
    BlackjackPays,
    Digits,
    Ties,
    chosen_house,
    refuse_unused_rules,
)
from bittable.cli.options import Games, chosen_games, with_options
from bittable.messages import say
from boardkit import settings as defaults

if TYPE_CHECKING:
    from bittable.build.settings import BuildSettings

KEY_FILE = Path("bittable.key")


def _flag(name: str, text: str) -> Any:
    return typer.Option(name, help=text)


def _text(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text, show_default=False)


def _settings(
    table: Annotated[
        int, typer.Option(min=1, max=16, metavar="N", help="The table that boards start at.")
    ] = defaults.TABLE,
    lock: Annotated[
        bool, _flag("--lock", f"Lock the table with the key in {KEY_FILE}, made if missing.")
    ] = False,
    key: Annotated[
        Path | None,
        _text("FILE", "Lock it with this key file. With --lock, it is made if missing."),
    ] = None,
    games: Games = None,
    turn_seconds: Annotated[
        int, typer.Option(min=5, max=240, metavar="N", help="Time for a hand or an answer.")
    ] = defaults.TURN_SECONDS,
    rounds: Annotated[
        int | None,
        typer.Option(
            min=1, max=999, metavar="N", help="Show the podium after N rounds. Default: no end."
        ),
    ] = None,
    ties: Ties = None,
    blackjack_pays: BlackjackPays = None,
    digits: Digits = None,
    sound: Annotated[bool, _flag("--sound", "V2 players beep for a turn, a win, a loss.")] = False,
    keypad_rows: Annotated[str | None, _text("PINS", "Top to bottom: P0,P1,P2,P8.")] = None,
    keypad_columns: Annotated[str | None, _text("PINS", "Left to right: P13,P14,P15,P16.")] = None,
    keypad_layout: Annotated[
        str | None, _text("KEYS", 'By rows: "123A 456B 789C *0#D", or "123 456 789 *0#".')
    ] = None,
    no_card: Annotated[bool, _flag("--no-card", "Leave out the code for an SD card.")] = False,
    card_select: Annotated[str | None, _text("PIN", "The SD card's select line: P16.")] = None,
    sh1106: Annotated[bool, _flag("--sh1106", "The OLED is an SH1106 (most 1.3 inch).")] = False,
    upside_down: Annotated[bool, _flag("--upside-down", "Turn the OLED's picture over.")] = False,
) -> "BuildSettings":
    from dataclasses import replace

    from bittable.build.key import last_key_file, make_key_file, remember_key_file
    from bittable.build.settings import BuildSettings, parse_keypad, parse_pins
    from bittable.folders import settings_folder
    from bittable.game_choice import offered
    from gateway.keyfile import read_key

    chosen = chosen_games(games)
    refuse_unused_rules(offered(chosen), ties, blackjack_pays, digits)
    if no_card and card_select is not None:
        raise typer.BadParameter("--no-card leaves out the card", param_hint="--card-select")
    try:
        rows, columns, legend = parse_keypad(keypad_rows, keypad_columns, keypad_layout)
        select, *extra = parse_pins(defaults.CARD_SELECT if card_select is None else card_select)
        if extra:
            raise ValueError("--card-select takes one pin")
        settings = BuildSettings(
            table=table,
            games=chosen,
            turn_seconds=turn_seconds,
            rounds=rounds or defaults.ROUNDS,
            house=chosen_house(ties, blackjack_pays),
            digits=digits or defaults.DIGITS,
            sound=sound,
            keypad_rows=rows,
            keypad_columns=columns,
            keypad_legend=legend,
            card=not no_card,
            card_select=select,
            oled_sh1106=sh1106,
            oled_upside_down=upside_down,
        )
    except ValueError as error:
        raise typer.BadParameter(str(error)) from error
    if not (lock or key):
        return settings
    path = key or KEY_FILE
    note = settings_folder() / "last-key.txt"
    if not (key or path.exists()) and (earlier := last_key_file(note)):
        _warn_of_second_key(earlier)
    is_new = lock and make_key_file(path)
    settings = replace(settings, key=read_key(path))
    remember_key_file(path, note)
    if is_new:
        say(f"Made a key in {path}. Keep it for later builds and the gateway.")
    else:
        say(f"Locking with the key in {path}.")
    return settings


def _warn_of_second_key(earlier: Path) -> None:
    """A script goes on, as it always has."""
    say(
        f"This folder has no {KEY_FILE}, and your last build used {earlier}. Boards with a new key "
        f'cannot play with those. To use the same key, write --key "{earlier}" in place of --lock.'
    )
    if sys.stdin and sys.stdin.isatty() and not typer.confirm("Make a new key?", err=True):
        raise typer.Exit(1)


with_settings = with_options("settings", _settings)
