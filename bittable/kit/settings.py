"""The choices that a build bakes in, and the reasons to refuse them."""

from dataclasses import asdict, dataclass

from boardkit import settings as defaults


@dataclass(frozen=True)
class Settings:
    """Each field replaces the constant of that name in `boardkit/settings.py`."""

    table: int = defaults.TABLE
    key: bytes = defaults.KEY
    turn_seconds: int = defaults.TURN_SECONDS
    sound: bool = defaults.SOUND
    keypad_rows: tuple[str, ...] = defaults.KEYPAD_ROWS
    keypad_columns: tuple[str, ...] = defaults.KEYPAD_COLUMNS
    keypad_legend: str = defaults.KEYPAD_LEGEND
    card_select: str = defaults.CARD_SELECT
    oled_sh1106: bool = defaults.OLED_SH1106
    oled_upside_down: bool = defaults.OLED_UPSIDE_DOWN

    def constants(self) -> dict[str, object]:
        return {name.upper(): value for name, value in asdict(self).items()}
