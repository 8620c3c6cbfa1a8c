"""Files that are small on the disk, and would be costly to read."""

import io
import zipfile

import pytest
from openpyxl import Workbook
from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS

from gateway.errors import UserError
from tests.sheets.test_questions import HEAD, read, spelt


def row(number, *texts):
    cells = "".join(f'<c t="inlineStr"><is><t>{text}</t></is></c>' for text in texts)
    return f'<row r="{number}">{cells}</row>'


def packed(rows="", shared=""):
    """A quiz of one question, and then this XML."""
    Workbook().save(empty := io.BytesIO())
    with zipfile.ZipFile(empty) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    top = row(1, "Question", "A", "B", "Right") + row(2, "So?", "x", "y", "B")
    listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{SHARED_STRINGS}"/></Types>'
    parts |= {
        "[Content_Types].xml": parts["[Content_Types].xml"].replace("</Types>", listed),
        "xl/sharedStrings.xml": f'<sst xmlns="{SHEET_MAIN_NS}">{shared}</sst>',
        "xl/worksheets/sheet1.xml": (
            f'<worksheet xmlns="{SHEET_MAIN_NS}"><sheetData>{top}{rows}</sheetData></worksheet>'
        ),
    }
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return data.getvalue()


@pytest.mark.parametrize(
    ("rows", "shared", "fault"),
    [
        ("<row/>" * 1_000_000, "", "too many cells or styles"),
        (f"<row>{'<c/>' * 1_000_000}</row>", "", "too many cells or styles"),
        ("", "<si><t>a</t></si>" * 100_000, "too many cells or styles"),
        ('<row><c t="s"><v>0</v></c></row>' * 2000, f"<si><t>{'a' * 30_000}</t></si>", "32 MB of"),
        (row(999_999_999, "x"), "", "over 10,000 rows"),
    ],
    ids=["empty rows", "a wide row", "shared texts", "one text in every cell", "no such row"],
)
def test_a_workbook_past_a_limit_is_refused(rows, shared, fault):
    with pytest.raises(UserError, match=fault):
        read(packed(rows, shared))


def test_a_question_in_a_workbooks_last_row_is_read():
    far_right = '<row r="3"><c r="XFD3"><v>1</v></c></row>'
    questions = read(packed(far_right + row(1 << 20, "Last?", "p", "q", "A")))
    assert [*map(spelt, questions)] == ["x|y*", "p*|q"]


@pytest.mark.parametrize(
    "text",
    [
        f"{HEAD}So?,x,y,,,B\nAnd?,x,y,,,a{' ' * 900_000}z",
        f"So? {{~x =y}}\n\n{'::' * 400_000}{{=",
        f"So? {{~x =y}}\n\n{' ' * 900_000}z {{=",
        f"So? {{~x =y}}\n\n[html]{'<sup>z' * 150_000}{{=a ~b}}",
    ],
    ids=["spaces in a mark", "colons", "spaces in GIFT", "open tags"],
)
def test_a_huge_cell_costs_only_its_own_question(text):
    """A pattern that backtracks would take hours over each of these."""
    assert [*map(spelt, read(text, notes := []))] == ["x|y*"]
    assert "is left out" in notes[0]
