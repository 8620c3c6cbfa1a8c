"""Tries the app's parts that need no serial port in Debian's Firefox.

python -m tests.app.firefox [FILE]
"""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from bittable.build.hex_files import build_universal
from bittable.build.settings import BuildSettings
from tests.app.conftest import make_app, websocket_broker
from tests.app.plain_browsers import PATIENCE_S, STAGE, firefox
from tests.gateway.brokers import wait_until
from tests.web.servers import run, simulate, write_log


def download(browser, button, path):
    browser.press(button)
    folder = path.parent
    wait_until(
        lambda: path.exists() and path.stat().st_size and not [*folder.glob("*.part")], PATIENCE_S
    )
    return path.read_bytes()


def try_everything(browser, app, folder):
    """Yields the name of each part that works."""
    browser.open(app.as_uri())
    browser.press("Try it now")
    browser.see("to start Blackjack", STAGE)
    browser.press("Console", STAGE)
    browser.see("In the lobby, with 3 players", STAGE)
    browser.press("Start", STAGE)
    browser.see("Round 1", STAGE)
    browser.press("Home")
    browser.see("Stop this table?")
    browser.press("Stop it")
    browser.see("Set up my micro:bits")
    yield "Try it now"

    browser.press("Set up my micro:bits")
    browser.see("Download dealer.hex")
    expected = build_universal("dealer", BuildSettings()).hex_text.encode()
    assert download(browser, "Download dealer.hex", folder / "dealer.hex") == expected
    browser.run("document.querySelector('#setup-form select').value = 3")
    expected = build_universal("player", BuildSettings(table=3)).hex_text.encode()
    assert download(browser, "Download player.hex", folder / "player.hex") == expected
    yield "Set up my micro:bits"

    browser.run("location.hash = '#class'")
    browser.see("Nothing yet")
    if not browser.run("'serial' in navigator"):
        browser.see("This browser has no Web Serial")
        yield "Run a class says that there is no Web Serial"

    log = write_log(folder / "evening.jsonl", simulate("blackjack", 3, 4))
    browser.run(f"""{{
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([{json.dumps(log.read_text())}], "evening.jsonl"));
        dispatchEvent(Object.assign(new Event("drop"), {{ dataTransfer }}));
    }}""")
    browser.see("Seat 3", STAGE)
    csv = download(browser, "Download results", folder / "evening-results.csv").decode()
    assert csv == run(folder, "replay", log, "--csv").stdout
    browser.press("Audit")
    browser.see("No mismatch")
    browser.press("Report")
    browser.see("evening.jsonl", STAGE)
    yield "Open a log"

    with websocket_broker(folder) as broker:
        browser.run(f"location.hash = '#watch?broker={broker.websocket}&table=replay/local/1'")
        browser.see("Link or broker")
        browser.press("Watch")
        browser.see("No table heard yet", STAGE)
        run(folder, "replay", log, "--mqtt", broker.url, "--speed", "20")
        browser.see("Seat 3", STAGE)
    yield "Watch a table"


def main():
    with TemporaryDirectory() as name, firefox(Path(name), Path(name)) as browser:
        app = Path(sys.argv[1]).resolve() if sys.argv[1:] else make_app(name)
        for part in try_everything(browser, app, Path(name)):
            print(f"Firefox {browser.version}: {part}: ok", flush=True)


if __name__ == "__main__":
    main()
