"""The preview, and the questions that a computing teacher asks, in Chromium."""

import base64
import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from bittable.sheets.quiz.files import read_questions
from tests.sheets.test_questions import FILES, spelt
from tests.web.accessibility import faults
from tests.web.conftest import spills
from tests.web.test_console_page import PROJECTOR, button, join, play

pytestmark = pytest.mark.slow

PROGRAM = "How often is Vole printed?\nfor i in range(3):\n    print('Otter')\nprint('Vole')"
LONG = "This animal lives beside slow rivers, and slides down muddy banks for fun. " * 7
PASTE = """async (box, png) => {
    const clipboardData = new DataTransfer();
    const bytes = Uint8Array.from(atob(png), (letter) => letter.charCodeAt(0));
    clipboardData.items.add(new File([bytes], "a.png"));
    box.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
}"""


def photograph():
    Image.effect_mandelbrot((2400, 1600), (-2, -1, 1, 1), 60).save(data := io.BytesIO(), "PNG")
    return base64.b64encode(data.getvalue()).decode()


def saved(console):
    with console.expect_download() as download:
        button(console, "Save as CSV").click()
    return read_questions("", download.value.path().read_bytes(), print)


def test_the_teacher_settles_columns_rows_and_marks(tmp_path, visit):
    (tmp_path / "7B.csv").write_text("Alder,Otter,asthma\nBirch,<b>Heron,\nCliff,Wren,")
    with play(tmp_path, "--bots", 0, "--no-seat") as server:
        console = visit(f"{server.url}/console")
        console.locator("#questions-file").set_input_files(FILES / "q-index-from-0.csv")
        expect(console.locator("#preview-notes")).to_contain_text("count from 0 or from 1")
        expect(button(console, "Use this quiz")).to_be_disabled()
        console.get_by_label("correct_index").select_option("from_0")
        expect(console.get_by_label("Answer 2 in row 2 is right")).to_be_checked()
        assert not faults(console)
        console.get_by_label("Answer 1 in row 3 is right").check()
        console.get_by_label("Answer 4 in row 3", exact=True).fill("Wren")
        button(console, "Use this quiz").click()
        expect(console.locator("#preview-row-3")).to_contain_text('Two answers are "Wren"')
        console.get_by_label("Answer 2 in row 3", exact=True).fill("")
        assert [*map(spelt, saved(console))] == ["Otter|Heron*|Vole|Newt", "Stoat*|Snail*|Wren"]
        console.get_by_label("Use row 2").uncheck()
        button(console, "Use this quiz").click()
        expect(console.locator("#questions")).to_contain_text("q-index-from-0.csv: 1 question")

        button(console, "Name the class").click()
        console.locator("#roll-file").set_input_files(tmp_path / "7B.csv")
        meanings = console.locator("#preview-meanings select")
        expect(meanings).to_have_count(3)
        meanings.nth(1).select_option("name")
        meanings.nth(0).select_option("surname")
        expect(console.get_by_label("Surname in row 3")).to_have_value("Cliff")
        console.get_by_label("Name in row 3", exact=True).fill("Wrenna")
        console.get_by_label("Use row 1").uncheck()
        button(console, "Use this list").click()
        expect(console.locator("#roll-pupils .name")).to_have_text(["<b>Heron", "Wrenna"])
    assert b"asthma" not in (tmp_path / "saved-tables" / "table1.bittable").read_bytes()


def test_the_longest_question_and_answers_can_all_be_read(tmp_path, visit):
    answers = ",".join(f"{word} " * 50 for word in ("otter", "heron", "stoat", "snail"))
    (tmp_path / "q.csv").write_text(f"Question,A,B,C,D,Right\n{'meanders ' * 111},{answers},A")
    with play(tmp_path, "--bots", 0, "--no-seat", "--questions", tmp_path / "q.csv") as server:
        console = visit(f"{server.url}/console")
        projector = visit(f"{server.url}/projector", PROJECTOR)
        phone = join(visit, server, "Otter")
        phone.set_viewport_size({"width": 320, "height": 568})
        button(console, "Start").click()
        expect(projector.locator(".answers li")).to_have_count(4)
        assert projector.locator(".tally").evaluate("it => it.scrollHeight - it.clientHeight") < 2
        expect(phone.locator("#moves button").last).to_be_enabled()
        assert phone.locator("#question").bounding_box()["height"] > 80
        phone.locator("#moves button").last.click()
        expect(phone.locator("#hint")).to_contain_text("The answer was 1")


def test_a_typed_quiz_with_a_program_a_long_question_and_a_picture(tmp_path, visit):
    with play(tmp_path, "--bots", 0, "--no-seat") as server:
        console = visit(f"{server.url}/console")
        projector = visit(f"{server.url}/projector", PROJECTOR)
        phone = join(visit, server, "Otter")
        phone.set_viewport_size({"width": 320, "height": 568})
        button(console, "Type a quiz").click()
        for row, text in enumerate((PROGRAM, LONG, "What is this called?"), 1):
            console.get_by_label(f"Question in row {row}").fill(text)
            for at, answer in enumerate(("Once", "Three times", "if x:\n    y()", "Never"), 1):
                console.get_by_label(f"Answer {at} in row {row}", exact=True).fill(answer)
            console.get_by_label(f"Answer 2 in row {row} is right").check()
            button(console, "Add a question").click()  # the last is left empty
        console.get_by_label("Question in row 3").evaluate(PASTE, photograph())
        expect(console.locator("#preview-row-3 img")).to_be_visible()
        assert [bool(each.picture) for each in saved(console)] == [False, False, True]
        button(console, "Use this quiz").click()
        console.get_by_label("Wait for me").check()
        for step, awaited in (("Start", ".program"), ("Next", ".plain"), ("Next", ".picture")):
            button(console, step).click()
            expect(phone.locator("#moves button").last).to_be_enabled()
            for page, question in ((projector, ".tally"), (phone, "#question")):
                expect(page.locator(f"{question} {awaited}").first).to_be_in_viewport()
            assert not spills(phone)
            for part in (
                projector.locator(".answers li").last,
                phone.locator("#moves button").last,
            ):
                expect(part).to_be_in_viewport(ratio=0.99)
            if step == "Start":
                assert "\n    print" in projector.locator(".question .program").inner_text()
            phone.locator("#moves button").nth(1).click()
        expect(phone.locator("#points")).to_have_text("3")
