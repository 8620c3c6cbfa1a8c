"""A quiz on the console, the projector and a phone, in Chromium."""

import io

from openpyxl import Workbook
from playwright.sync_api import expect

from tests.gateway.brokers import wait_until
from tests.web.test_console_page import PROJECTOR, assert_all_in_view, button, join, play

QUESTION = "Which <b>tag</b> is bold?"
DROP = """([name, bytes]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def xlsx():
    book = Workbook()
    book.active.append([QUESTION, "<i>", "<b>", "<u>", "B"])
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def test_a_dropped_workbook_is_asked_and_marked(tmp_path, visit):
    with play(tmp_path, "--bots", 0, "--no-seat", "--games", "bulls,quiz") as server:
        console = visit(f"{server.url}/console")
        projector = visit(f"{server.url}/projector", PROJECTOR)
        phone, _ = join(visit, server, "Otter"), join(visit, server, "Heron")
        expect(console.locator(".doing")).to_have_text(["phone", "phone"])
        button(console, "House rules").click()
        expect(console.get_by_role("dialog")).to_contain_text("digits", ignore_case=True)
        expect(console.get_by_label("Same bet for every card")).to_be_hidden()
        console.keyboard.press("Escape")
        console.evaluate(DROP, ["bad.csv", list(b"So?,Yes,No,Perhaps")])
        expect(console.locator("#preview-row-1")).to_contain_text('"Perhaps" is not one answer')
        button(console, "Cancel").click()
        console.evaluate(DROP, ["tags.xlsx", list(xlsx())])
        button(console, "Use this quiz").click()
        expect(console.locator("#questions")).to_contain_text("1 question, of which none is a vote")
        console.get_by_label("Wait for me").check()
        button(console, "Start").click()
        expect(projector.locator(".question")).to_have_text(QUESTION)
        expect(phone.locator("#moves small")).to_have_text(["<i>", "<b>", "<u>"])
        assert_all_in_view(phone, "#question", "#moves button")
        button(phone, "<u>").click()
        expect(projector.locator('.place[data-mood="done"]')).to_have_count(1)
        expect(projector.locator(".count")).to_have_count(0)
        button(console, "End the round").click()
        expect(projector.locator(".count")).to_have_text(["0", "0", "1"])
        expect(projector.locator('[data-mark="right"] .words')).to_have_text("<b>")
        assert "Otter" not in projector.locator("body").inner_text()
        expect(phone.locator("#hint")).to_contain_text("The answer was 2. You picked 3")
        with console.expect_download() as download:
            button(console, "Download answers").click()
        assert ",Otter,0,3" in download.value.path().read_text("utf-8-sig")


def test_a_mark_by_hand_can_be_changed_until_it_is_confirmed(tmp_path, visit):
    with play(tmp_path, "--bots", 0, "--no-seat", "--games", "quiz") as server:
        console, phone = visit(f"{server.url}/console"), join(visit, server, "Otter")
        expect(console.locator(".doing")).to_have_text(["phone"])
        expect(console.locator("nav .main").first).to_have_text("Download answers")
        button(console, "Start").click()
        button(console, "Ask with 2 answers").click()
        phone.locator("#moves button").nth(1).click()
        expect(button(console, "Confirm the mark")).to_be_disabled()
        button(console, "1 is right").click()
        button(console, "2 is right").click()
        expect(console.locator('#steps [aria-pressed="true"]')).to_have_text("2 is right")
        button(console, "Confirm the mark").click()
        expect(phone.locator("#hint")).to_contain_text("Right! You picked 2, and have 1 point")


def test_the_command_names_a_bad_row_before_it_starts(tmp_path):
    (tmp_path / "q.csv").write_text("So?,Yes,No,1\nAnd?,Yes,No,3\n")
    with play(tmp_path, "--questions", "q.csv") as server:
        wait_until(lambda: "q.csv, row 2 is left out: " in server.said(), 60)


def test_the_command_counts_the_votes(tmp_path):
    (tmp_path / "q.csv").write_text("So?,Yes,No,1\nAnd?,Yes,No,vote\nOr?,Yes,No,vote\n")
    with play(tmp_path, "--questions", "q.csv") as server:
        wait_until(lambda: "q.csv: 3 questions, of which 2 are votes" in server.said(), 60)
