"""However config.txt or a picture is saved, it is read rightly or refused with the reason."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bittable.kit.card.files import built_in_digits, config_file
from dealer_node.display.card_art import BUILT_IN_PICTURES
from dealer_node.storage.pictures import picture_digits, picture_pages
from games.config import parse_config
from tests.card.samples import BETS, CONFIG, STICK_TOTAL, pages, pixels

DIGITS = CONFIG.decode()
NUMBERS = [str(number) for number in (*BETS, STICK_TOTAL)]
PIXELS = pixels(0).decode()
ROWS = [PIXELS[at : at + 22] for at in range(0, 484, 22)]


def in_every_encoding(text):
    plain = [text.encode(name) for name in ("utf-8", "cp1252", "utf-16-le", "utf-16-be")]
    names = ("utf-8", "utf-16-le", "utf-16-be", "utf-32-le")
    return plain + [("\ufeff" + text).encode(name) for name in names]


@pytest.mark.parametrize(
    "text",
    [
        DIGITS,
        DIGITS + "\r\n\r\n",
        f"  {DIGITS}\t\n\x1a",
        f'"{DIGITS}"',
        f"\u201c{DIGITS}\u201d",
        f"'{DIGITS}",
        f'="{DIGITS}"',
        f"{DIGITS[:39]}\u00a0{DIGITS[39:]}",
        f"{DIGITS[:40]}\n{DIGITS[40:]}",
        " ".join(DIGITS),
        " ".join(DIGITS[at : at + 3] for at in range(0, 42, 3)),
        *(separator.join(NUMBERS) for separator in (",", ";", "\t", "\r\n", "\r", ", ")),
    ],
)
def test_config_is_the_same_however_it_was_saved(text):
    for data in in_every_encoding(text):
        assert parse_config(data) == (BETS, STICK_TOTAL)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "0 digits, not 42"),
        (DIGITS[1:], "41 digits, not 42"),
        (DIGITS * 2, "84 digits, not 42"),
        ("1E+41", "rounded, as in 1E+41"),
        ("1.0001e+41", "rounded, as in 1E+41"),
        (DIGITS[:15] + "0" * 27, "stick total not 2-21"),
        (DIGITS[:-2] + "22", "stick total not 2-21"),
        (",".join(NUMBERS[1:]), "13 numbers, not 14"),
        ("100 " * 12 + "10 10 17", "15 numbers, not 14"),  # 42 digits, by chance
        ("1000 10 " + "100 " * 11 + "017", "number over 3 digits"),  # so are these
        ("-" + ",".join(NUMBERS), "unexpected '-'"),
        ("2.5," + ",".join(NUMBERS[2:]), "unexpected '.'"),
        (DIGITS.replace("0", "O", 1), "unexpected 'O'"),
        ("{\\rtf1\\ansi " + DIGITS + "}", "not plain text"),
    ],
)
def test_a_doubtful_config_is_refused_with_its_reason(text, reason):
    for data in in_every_encoding(text):
        with pytest.raises(ValueError, match=f"^{re.escape(reason)}$"):
            parse_config(data)


@settings(derandomize=True, max_examples=50, database=None)
@given(st.tuples(*[st.integers(0, 999)] * 13), st.integers(2, 21))
def test_any_settings_come_back_from_their_file(bets, stick_total):
    assert parse_config(config_file(bets, stick_total)) == (bets, stick_total)


@pytest.mark.parametrize(
    "text",
    [
        PIXELS,
        "0" + PIXELS,
        "x" + PIXELS + "\r\n",
        "1\n" + "\n".join(ROWS),
        "1" + "\n".join(ROWS),
        *(end.join(ROWS) + end for end in ("\n", "\r\n", "\r", "\r\n\r\n", " \n")),
        *("\r\n".join(map(separator.join, ROWS)) for separator in ",;\t "),
        "\n".join(f'"{row}"' for row in ROWS),
        "\r\n".join(PIXELS),
        "\n".join(PIXELS[at : at + 80] for at in range(0, 484, 80)),
    ],
    ids=lambda text: repr(text[:26]),
)
def test_a_picture_is_the_same_however_it_was_saved(text):
    for data in in_every_encoding(text):
        assert picture_digits(data) == pixels(0)


@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([], "0 pixels, not 484"),
        (ROWS[1:], "462 pixels, not 484"),
        ([*ROWS[:9], ROWS[9] + "1", *ROWS[10:]], "a row of 23, not 22"),
        ([ROWS[0], ROWS[1][1:], ROWS[2] + "0", *ROWS[3:]], "a row of 21, not 22"),
        ([*ROWS, "0"], "a row of 1, not 22"),
        ([row.lstrip("0") for row in ROWS], r"4\d\d pixels, not 484"),
        (["1.01E+21"] * 22, "unexpected '.'"),
        (["P1", "22 22", *ROWS], "unexpected '2'"),
        (["x" + PIXELS[1:]], "483 pixels, not 484"),
    ],
)
def test_a_doubtful_picture_is_refused_with_its_reason(rows, reason):
    with pytest.raises(ValueError, match=f"^{reason}$"):
        picture_digits("\n".join(rows).encode())


@pytest.mark.parametrize("number", range(17))
def test_pictures_are_laid_out_as_the_built_in_ones_are(number):
    assert picture_pages(pixels(number), number) == pages(number)
    assert pages(number, built_in_digits(number)) == BUILT_IN_PICTURES[66 * number :][:66]
