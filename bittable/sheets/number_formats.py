"""A workbook's values, as their number formats show them."""

import datetime
import re
from fractions import Fraction

from bittable.sheets.cells import Date, Number, tidy

# In a number format: quoted or escaped text, a currency, padding or a colour, or one character.
_FORMAT_PART = re.compile(r'"([^"]*)"|\\(.)|\[\$([^]-]*)[^]]*]|\[[^]]*]|[_*].|(General|E[+-]|.)')
_FRACTION = re.compile(r"([#0]+ +)?[?#0]+/(?:([1-9]\d*)|([?#0]+))")


def shown(value: object, form: str) -> str:
    """A date is spelt out, since the order of its numbers depends on the computer."""
    match value:
        case bool():
            return str(value)
        case int() | float():
            return Number(tidy(_with_units(value, form.split(";")[0])), value)
        case datetime.date():
            parts = {"d": str(value.day), "m": f"{value:%B}", "y": str(value.year)}
            return Date(" ".join(text for code, text in parts.items() if code in form.lower()))
        case datetime.time():
            return Date(value.isoformat("seconds" if value.second else "minutes").removeprefix("0"))
        case datetime.timedelta():
            minutes, seconds = divmod(round(value.total_seconds()), 60)
            return Date(f"{minutes // 60}:{minutes % 60:02}" + f":{seconds:02}" * bool(seconds))
    return tidy(str(value))


def _with_units(value: float, form: str) -> str:
    """The format's own text, such as £ or cm, stays on its side of the digits."""
    before = digits = after = ""
    for quoted, escaped, currency, code in _FORMAT_PART.findall(form):
        if code in ("General", "E+", "E-", *"0123456789#?.,/%@"):
            digits += code
        elif digits:
            after += quoted + escaped + currency + code
        else:
            before += quoted + escaped + currency + code
    if fraction := _FRACTION.search(form.replace("\\", "")):
        return before + _fraction(value, *fraction.groups("")) + after
    return before + _number(value, digits) + after


def _fraction(value: float, has_wholes: str, denominator: str, places: str) -> str:
    size = Fraction(abs(value))
    below = int(denominator or size.limit_denominator(10 ** len(places) - 1).denominator)
    above = round(size * below)
    whole, above = divmod(above, below) if has_wholes else (0, above)
    parts = [str(whole)] * bool(whole) + [f"{above}/{below}"] * bool(above)
    return "-" * (value < 0) + (" ".join(parts) or "0")


def _number(value: float, form: str) -> str:
    percent = "%" * ("%" in form)
    value = value * 100 if percent else value
    if not (places := re.search(r"(0+)(?:\.(0+))?", form)):
        return f"{value:.12g}{percent}"
    decimals = len(places[2] or "")
    if "E" in form:
        return f"{value:.{decimals}E}"
    width = len(places[1]) + decimals + bool(decimals)  # 0000 keeps a binary number's zeros
    return f"{value:0{width}{',' * ('#,#' in form)}.{decimals}f}{percent}"
