"""A teacher's slips: the wrong board, a reload, a second tab, the Back button."""

import pytest
from playwright.sync_api import expect

from gateway.keyfile import key_line
from tests.app.conftest import downloaded, press, stage, start_new_class, websocket_broker
from tests.app.storage import open_with_storage
from tests.app.test_class import KEY, soon, wait
from tests.app.usb import SCRIPT, Usb

NOTE_CHANGES = """(element) => {
    const seen = (element.seen = new Set([element.textContent]));
    new MutationObserver(() => seen.add(element.textContent)).observe(
        element, { childList: true, characterData: true, subtree: true });
}"""


def test_a_board_that_is_no_bridge_and_then_a_table_that_nobody_joins(open_app):
    usb = Usb()
    usb.is_silent = True
    page = open_app("#class", script=SCRIPT, prepare=usb.attach)
    start_new_class(page)
    trouble, lamp = stage(page).locator("#trouble"), page.locator("#tools .badge")
    soon(trouble.get_by_text("Copy bridge.hex onto it"))
    soon(lamp.get_by_text("No bridge"))
    for element in (trouble, lamp):
        element.evaluate(NOTE_CHANGES)
    opened = page.evaluate("timesOpened")
    wait(page, lambda: page.evaluate("timesOpened") >= opened + 2)
    assert [each.evaluate("(element) => element.seen.size") for each in (trouble, lamp)] == [1, 1]

    usb.is_silent = False
    soon(page.locator("#tools .live").get_by_text("Bridge"))
    soon(trouble.get_by_text("Check the table number, the lock and the key"))
    assert "--" not in trouble.inner_text()


def test_of_two_boards_the_one_chosen_last_is_the_bridge(open_app):
    page = open_app("#class", script=SCRIPT, prepare=Usb().attach)
    page.evaluate("plugInWrongBoard()")
    start_new_class(page)
    soon(stage(page).locator("#trouble").get_by_text("Copy bridge.hex onto it"))
    press(page, "Choose the bridge again")
    soon(page.locator("#tools .live").get_by_text("Bridge"))


def test_the_bridge_comes_back_by_itself_after_a_failed_write_and_past_a_silent_board(open_app):
    page = open_app("#class", script=SCRIPT, prepare=Usb().attach)
    start_new_class(page)
    lamp = page.locator("#tools .badge")
    soon(page.locator("#tools .live").get_by_text("Bridge"))
    lamp.evaluate(NOTE_CHANGES)
    opened = page.evaluate("timesOpened")
    page.evaluate("failOneWrite()")
    wait(page, lambda: page.evaluate("timesOpened") > opened)
    soon(page.locator("#tools .live").get_by_text("Bridge"))
    assert not lamp.evaluate("(element) => element.seen.has('No bridge')")

    page.evaluate("plugInWrongBoard(false), unplug()")
    soon(lamp.get_by_text("No bridge"))
    soon(stage(page).locator("#trouble").get_by_text("does not answer"))
    page.evaluate("plugIn()")
    soon(page.locator("#tools .live").get_by_text("Bridge"))


@pytest.mark.parametrize("is_hosted", [False, True])
def test_a_reloaded_window_comes_back_and_back_asks_each_time(open_app, hosted, is_hosted):
    page = open_app(url=hosted if is_hosted else None)
    page.get_by_role("link", name="Try it now").click()
    stage(page).get_by_role("link", name="Console").click()
    with page.expect_popup() as popup:
        stage(page).get_by_role("link", name="Open the projector").click()
    window = popup.value
    soon(window.frame_locator("iframe").locator("#arrivals > *"))
    window.reload()
    if not is_hosted:
        soon(window.get_by_text("This window was reloaded"))
        with page.expect_popup() as popup:
            stage(page).get_by_role("link", name="Open the projector").click()
        wait(page, window.is_closed)
    soon(popup.value.frame_locator("iframe").locator("#arrivals > *"))

    for _ in range(2):
        page.evaluate("history.back()")
        press(page, "Cancel")
        page.wait_for_url("**/*#try")


def test_a_key_leaves_the_storage_that_files_share_and_its_file_is_known_again(open_app, tmp_path):
    page = open_app("#setup")
    left_by_1_1 = {"digits": KEY.hex(), "file": key_line(KEY), "isKept": True}
    page.evaluate("(key) => (localStorage['bittable.app.key'] = JSON.stringify(key))", left_by_1_1)
    page.reload()
    page.get_by_label("Lock the table").check()
    (tmp_path / "bittable.key").write_bytes(downloaded(page, "Save the key"))
    wait(page, lambda: KEY.hex() not in page.evaluate("JSON.stringify(localStorage)"))

    other = page.context.new_page()
    other.goto(page.url)
    form = other.locator("#setup-form")
    soon(form.get_by_text("Load bittable.key again"))
    form.get_by_label("Key file").set_input_files(tmp_path / "bittable.key")
    assert downloaded(other, "Save the key").decode() == key_line(KEY)
    other.reload()
    (tmp_path / "other.key").write_text(key_line(bytes(16)))
    form.get_by_label("Key file").set_input_files(tmp_path / "other.key")
    press(other, "Replace it")
    soon(page.locator("#setup-form").get_by_text("Load bittable.key again"))


def test_hosted_tabs_share_one_key_and_loading_another_asks(open_app, hosted, tmp_path):
    page = open_app("#setup", hosted)
    other = page.context.new_page()
    other.goto(page.url)
    keys = []
    for tab in (page, other):
        tab.get_by_label("Lock the table").check()
        keys.append(downloaded(tab, "Save the key"))
    assert keys[0] == keys[1]

    (tmp_path / "other.key").write_text(key_line(KEY))
    chooser = other.locator("#setup-form").get_by_label("Key file")
    chooser.set_input_files(tmp_path / "other.key")
    press(other, "Cancel")
    assert downloaded(other, "Save the key") == keys[0]
    chooser.set_input_files(tmp_path / "other.key")
    press(other, "Replace it")
    soon(page.locator("#setup-form").get_by_text("Using the key from other.key"))
    assert downloaded(page, "Save the key").decode() == key_line(KEY)

    chooser.set_input_files(__file__)
    soon(other.get_by_text("is not a key file: choose the bittable.key"))


def test_a_saved_class_says_when_set_up_differs(open_app):
    page = open_with_storage(open_app, 1)
    page.evaluate("location.hash = '#setup'")
    page.locator("#setup-form").get_by_label("Table number").select_option("5")
    page.get_by_label("Lock the table").check()
    page.evaluate("location.hash = '#class'")
    form = page.locator("#class-form")
    form.get_by_label("Class", exact=True).fill("Year 7")
    soon(form.get_by_text("table 3 without the lock, but Set up has table 5 with the lock"))
    press(page, "Use Set up's choices")
    expect(form.get_by_label("Table number")).to_have_value("5")
    expect(form.get_by_label("The boards are locked")).to_be_checked()
    expect(page.locator("#class-differs")).to_be_hidden()


def test_a_table_to_watch_can_be_given_by_its_number(open_app, tmp_path):
    with websocket_broker(tmp_path) as broker:
        page = open_app("#watch", brokers=broker.websocket)
        for typed, meant in (("1", "local/1"), ("Table 2", "local/2"), ("school/1", "school/1")):
            page.get_by_label("Link or broker").fill(broker.websocket)
            page.locator("#watch-form").get_by_label("Table").fill(typed)
            press(page, "Watch")
            frame = page.locator("#stage-screen iframe").element_handle().content_frame()
            frame.wait_for_url(f"about:srcdoc#/{meant}")
            press(page, "Stop")
