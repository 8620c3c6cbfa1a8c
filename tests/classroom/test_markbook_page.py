"""The markbook, the choice of class and the choice of a name, in Chromium."""

import openpyxl
import pytest
from playwright.sync_api import expect

from tests.classroom.school import first_week
from tests.web.conftest import spills
from tests.web.test_console_page import ELSEWHERE, SMALL_PHONE, button, play

pytestmark = pytest.mark.slow


@pytest.fixture
def server(tmp_path):
    (tmp_path / "saved-tables").mkdir()
    (tmp_path / "saved-tables" / "Year 7.bittable").write_bytes(first_week().stored())
    with play(tmp_path, "--bots", 0, "--no-seat", "--state", "saved-tables/Year 7.bittable") as one:
        yield one


def test_a_teacher_corrects_marks_and_downloads_them(server, visit):
    book = visit(f"{server.url}/markbook")
    totals = book.locator("#marks tbody td")
    expect(totals).to_have_text(["3", "2", "1", "0"])
    expect(book.locator("#term svg")).to_be_visible()
    third = book.locator("#rounds li").nth(2)
    third.get_by_label("Green").check()
    expect(totals).to_have_text(["3", "3", "2", "1"])
    third.get_by_label("Void").check()
    expect(book.locator("#marks thead")).to_contain_text("out of 2")
    button(book, "Vole Dale").click()
    book.locator("#move-to").select_option(label="Otter Avon")
    button(book, "Move them").click()
    expect(totals).to_have_text(["0", "2", "1", "2"])
    button(book, "Wren Cliff").click()
    book.get_by_label("Name", exact=True).fill("<i>Wren")
    button(book, "Rename").click()
    button(book, "Heron Brook").click()
    button(book, "Delete their data").click()
    book.get_by_role("button", name="Delete", exact=True).click()
    expect(book.locator("#marks tbody th")).to_have_text(
        ["Otter Avon", "<i>Wren Cliff", "Vole Dale"]
    )
    with book.expect_download() as download:
        button(book, "Download as .xlsx").click()
    assert download.value.suggested_filename == "Year 7-marks.xlsx"
    with download.value.path().open("rb") as file:
        assert [*openpyxl.load_workbook(file).active.values][-1] == ("Vole", "Dale", "A4", 2)
    with book.expect_download() as download:
        button(book, "Download answers").click()
    assert download.value.suggested_filename == "Year 7 2026-03-04 Colours-answers.csv"
    assert not spills(visit(f"{server.url}/markbook", SMALL_PHONE))


def test_children_choose_their_names_on_one_tablet_and_the_class_is_changed(server, visit):
    console = visit(f"{server.url}/console")
    expect(console.locator("#doubt")).to_contain_text("whoever had each board last time")
    for typed in ("/Join", "/join/", ""):
        tablet = visit(f"http://{ELSEWHERE}:{server.port}{typed}", SMALL_PHONE)
        expect(tablet.get_by_label("The code")).to_be_visible()
    assert "Otter" not in tablet.content()
    tablet.get_by_label("The code").fill(console.locator(".join-code").inner_text())
    for name, points in (("Heron", "2"), ("Otter", "3")):
        button(tablet, name).click()
        expect(tablet.locator("#who")).to_contain_text(name)
        expect(tablet.locator("#points")).to_have_text(points)
        if name == "Heron":
            tablet.get_by_role("link", name="I am someone else").click()
    other = visit(f"http://{ELSEWHERE}:{server.port}/join", SMALL_PHONE)
    other.get_by_label("The code").fill(console.locator(".join-code").inner_text())
    expect(button(other, "Otter")).to_be_disabled()
    tablet.get_by_role("link", name="I am someone else").click()
    button(other, "Otter").click()  # it comes free with no reload
    expect(button(tablet, "Otter")).to_be_disabled()
    button(tablet, "Wren").click()
    expect(tablet.locator("#who")).to_contain_text("Wren")
    expect(console.locator("#players-title")).to_have_text("2 players, 1 away")
    button(console, "Class: Year 7").click()
    console.get_by_label("A new class's name").fill("Year 8")
    button(console, "New class").click()
    expect(tablet.get_by_role("link", name="Join again")).to_be_visible()
    button(console, "Class: Year 8").click()
    expect(console.locator("#classes button")).to_have_text(["Year 7"])
