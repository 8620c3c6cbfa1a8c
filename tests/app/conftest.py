import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from tests import needs
from tests.gateway.brokers import LOOPBACK, Mosquitto, free_port
from tests.web.conftest import PATIENCE_MS
from tests.web.conftest import browser as browser
from tests.web.conftest import evening as evening
from tests.web.conftest import watched_context as watched_context
from tests.web.servers import BITTABLE

START = "Connect the bridge and start"
CHROMEBOOK = {"width": 1366, "height": 768}
SMALL_PHONE = {"width": 360, "height": 640}
SLOW_MS = 6 * PATIENCE_MS  # for starting Python, or building a hex file, on a busy machine


def make_app(folder):
    command = [*BITTABLE, "app", "--out", "bittable.html"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=600)
    return Path(folder) / "bittable.html"


def websocket_broker(folder, login=None):
    port = free_port()
    settings = [f"listener {port} {LOOPBACK}", "protocol websockets", "socket_domain ipv4"]
    mosquitto = Mosquitto(folder, login, settings=settings)
    mosquitto.websocket = f"ws://{LOOPBACK}:{port}"
    return mosquitto


@pytest.fixture(scope="session")
def app_file(tmp_path_factory):
    needs.program("npm")
    return make_app(tmp_path_factory.mktemp("app"))


@pytest.fixture
def hosted(app_file):
    """From a folder of a static host."""
    handler = partial(SimpleHTTPRequestHandler, directory=app_file.parents[1])
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/{app_file.parent.name}/{app_file.name}"
        server.shutdown()


@pytest.fixture
def open_app(watched_context, app_file):
    """Fails the test if a page logs an error, or asks for anything but the app and `brokers`."""

    def open_page(place="", url=None, script="", prepare=None, brokers=(), tolerate=None):
        url = url or app_file.as_uri()
        context, note = watched_context(tolerate, viewport=CHROMEBOOK)
        context.set_default_timeout(SLOW_MS)
        context.add_init_script(script)
        context.on("console", lambda line: line.type == "error" and note(line.text))
        context.on("weberror", lambda error: note(str(error.error)))
        own = ("data:", "blob:", url)
        context.on("request", lambda request: request.url.startswith(own) or note(request.url))
        page = context.new_page()
        page.on("websocket", lambda socket: socket.url.startswith(brokers) or note(socket.url))
        if prepare:
            prepare(page)
        page.goto(url + place)
        return page

    return open_page


def stage(page):
    """The installed command's page that the app is showing."""
    page.locator("#stage-screen iframe").wait_for()
    return page.frame_locator("#stage-screen iframe")


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def start_new_class(page):
    press(page, START)
    press(page, "Keep it in this browser")


def stop(page):
    press(page, "Stop")
    press(page, "Stop it")


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return Path(download.value.path()).read_bytes()


def scrolls_sideways(page):
    page.set_viewport_size(SMALL_PHONE)
    spills = page.evaluate("document.documentElement.scrollWidth > innerWidth")
    page.set_viewport_size(CHROMEBOOK)
    return spills
