"""Reads config.txt: thirteen bets by first card, ace first, and then the dealer's stick total.

The original form is 42 digits, three for each number. Fourteen numbers set apart, as a
spreadsheet saves a row or a column, are read too.
"""

from games.cards import FACES

MOST_BET = 999
LEAST_STICK_TOTAL = 2
MOST_STICK_TOTAL = 21

# What editors and spreadsheets put around numbers. Zero bytes are dropped beforehand, which
# turns UTF-16 into ASCII; of its curly quotes that leaves 0x18 to 0x1D and a space.
FILLER = (
    b" \t\r\n,;\"'=\x1a"
    b"\xef\xbb\xbf\xff\xfe"  # byte-order marks
    b"\xc2\xa0\xe2\x80\x98\x99\x9c\x9d"  # no-break space and curly quotes, in UTF-8
    b"\x91\x92\x93\x94\x18\x19\x1c\x1d"  # curly quotes, in Windows-1252 and UTF-16
)

_NUMBERS = FACES + 1
_WIDTH = 3
_ZERO, _NINE = b"09"


def unexpected(byte: int) -> ValueError:
    printable = 32 < byte < 127 and byte not in b"{<"  # those two open RTF and HTML
    return ValueError("unexpected '%c'" % byte if printable else "not plain text")


def parse_config(data: bytes) -> tuple[tuple[int, ...], int]:
    """Return the bets and the stick total, or raise a ValueError that fits a screen row."""
    data = data.replace(b"\0", b"")
    text = ""
    for byte in data:
        if _ZERO <= byte <= _NINE:
            text += chr(byte)
        elif byte in FILLER:
            text += " "
        elif b"E+" in data.upper():
            raise ValueError("rounded, as in 1E+41")
        else:
            raise unexpected(byte)
    words = text.split()
    if len(words) != _NUMBERS:
        if words and 1 < max(map(len, words)) <= _WIDTH:
            raise ValueError("%d numbers, not 14" % len(words))
        text = "".join(words)
        if len(text) != _NUMBERS * _WIDTH:
            raise ValueError("%d digits, not 42" % len(text))
        words = [text[at : at + _WIDTH] for at in range(0, len(text), _WIDTH)]
    if max(map(len, words)) > _WIDTH:
        raise ValueError("number over 3 digits")
    numbers = tuple(int(word, 10) for word in words)
    if not LEAST_STICK_TOTAL <= numbers[FACES] <= MOST_STICK_TOTAL:
        raise ValueError("stick total not 2-21")
    return numbers[:FACES], numbers[FACES]
