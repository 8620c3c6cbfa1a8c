import pytest
from playwright.sync_api import expect, sync_playwright

from tests import needs
from tests.web.servers import simulate

PATIENCE_MS = 30_000
LAPTOP = {"width": 1280, "height": 760}
PHONE = {"width": 360, "height": 740}
# Chromium warns of this whenever a click leaves a page that has only just opened.
LEFT_WHILE_CONNECTING = "WebSocket is closed before the connection is established"

expect.set_options(timeout=PATIENCE_MS)


# Not for the session: while Playwright is open, no other test can run an event loop.
@pytest.fixture(scope="module")
def browser():
    # The whole browser draws its own toolbar for each context, at over a second of CPU each.
    program = needs.program("chromium-headless-shell")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def watched_context(browser):
    """Makes browser contexts, and fails the test if any fault is noted in one of them."""
    contexts, faults = [], []

    def make(tolerate, **options):
        def note(text):
            if LEFT_WHILE_CONNECTING not in text and not (tolerate and tolerate in text):
                faults.append(text)

        # Painting is most of what these tests cost.
        contexts.append(
            browser.new_context(reduced_motion="reduce", device_scale_factor=0.5, **options)
        )
        return contexts[-1], note

    yield make
    seen = faults[:]
    for context in contexts:
        context.close()
    assert seen == []


@pytest.fixture
def visit(watched_context):
    """Opens pages, and fails the test if one logs an error or asks another server for anything."""

    def open_page(url, viewport=LAPTOP, tolerate=None, **options):
        own = ("data:", "blob:", "/".join(url.split("/")[:3]) + "/")

        def is_ours(request):
            """The server may send this computer's browser to its local port and back."""
            is_sent_on = request.redirected_from and request.url.startswith("http://127.0.0.1:")
            return request.url.startswith(own) or is_sent_on

        context, note = watched_context(tolerate, viewport=viewport, **options)
        page = context.new_page()
        page.on("console", lambda line: line.type in ("error", "warning") and note(line.text))
        page.on("pageerror", lambda error: note(str(error)))
        page.on("request", lambda request: is_ours(request) or note(request.url))
        page.goto(url)
        return page

    return open_page


@pytest.fixture(scope="session")
def evening():
    """Four hands of Blackjack among three."""
    return simulate("blackjack", 3, 4)


def cards(page, seat):
    found = page.locator(f'.place[data-seat="{seat}"] .card')
    return found.evaluate_all("cards => cards.map(card => card.dataset.card)")


def spills(page):
    """Whether the page scrolls sideways, or any seat's contents poke out of its place."""
    return page.evaluate("""() => {
        const pokesOut = (parts, holder) => [...document.querySelectorAll(parts)].some((part) => {
            const inner = part.getBoundingClientRect();
            const outer = part.closest(holder).getBoundingClientRect();
            return inner.width && (inner.left < outer.left - 1 || inner.right > outer.right + 1
                || inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1);
        });
        return document.documentElement.scrollWidth > innerWidth
            || pokesOut(".place :is(.card, .status, .total, .standing):not(.private *)", ".place")
            || pokesOut(".pegs", "ol");
    }""")
