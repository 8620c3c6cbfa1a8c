"""The projector in the app, where it is a frame in a window of its own and no code is asked for."""

import pytest
from playwright.sync_api import expect

from tests.app.conftest import stage

NOTE_LOCKS = """if (window.WakeLock) {
    const request = WakeLock.prototype.request;
    WakeLock.prototype.request = async function (type) {
        return (window.lock = await request.call(this, type));
    };
}"""


@pytest.mark.slow
def test_it_shows_names_goes_full_screen_and_keeps_the_laptop_awake(open_app):
    page = open_app(script=NOTE_LOCKS)
    page.context.grant_permissions(["screen-wake-lock"])
    page.get_by_role("link", name="Try it now").first.click()
    stage(page).get_by_role("link", name="Console").click()
    stage(page).locator("#players input").first.fill("Otter")
    page.keyboard.press("Enter")
    with page.expect_popup() as opened:
        stage(page).get_by_role("link", name="Open the projector").click()
    projector = opened.value.frame_locator("iframe")
    expect(projector.locator("#arrivals")).to_contain_text("Otter")
    opened.value.wait_for_function("() => frames[0].lock?.released === false")
    projector.get_by_role("button", name="Full screen").click()
    expect(projector.locator("html:fullscreen")).to_be_attached()
