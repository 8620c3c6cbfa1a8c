"""Browsers as a teacher has them, worked over their own remote protocols.

Playwright cannot work Debian's Firefox, and in Chromium it keeps every page visible, so that its
timers never slow.
"""

import json
import re
import subprocess
import time
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests import needs
from tests.gateway.brokers import wait_until

PATIENCE_S = 180
STAGE = "document.querySelector('#stage-screen iframe')?.contentDocument"

_LISTEN_WHILE_HIDDEN = """
window.heard = [];
void document.querySelector("#stage-screen iframe").openConnection("/boards", (batch) => {
    for (const { frames } of batch.split("\\n").map((line) => JSON.parse(line))) {
        if (frames && document.hidden) heard.push([performance.now(), frames.at(-1).ms]);
    }
})"""


class Browser:
    """One tab. A subclass has `run(script)`, which gives the script's value."""

    def __init__(self, socket):
        self._socket, self._ids = socket, count(1)

    def send(self, method, envelope=None, **params):
        number = next(self._ids)
        message = {"id": number, "method": method, "params": params, **(envelope or {})}
        self._socket.send(json.dumps(message))
        while (answer := json.loads(self._socket.recv(PATIENCE_S))).get("id") != number:
            pass
        assert "error" not in answer, answer
        return answer["result"]

    def wait_for(self, script):
        def outcome():
            time.sleep(0.2)
            assert not (
                fault := self.run("document.getElementById('problem-text')?.textContent")
            ), fault
            return self.run(script)

        return wait_until(outcome, PATIENCE_S)

    def see(self, words, place="document"):
        self.wait_for(f"{place}?.body?.innerText.includes({words!r})")

    def press(self, words, place="document"):
        self.run(
            f"[...{place}.querySelectorAll('a, button')].find((each) => each.checkVisibility()"
            f" && each.textContent.includes({words!r})).click()"
        )


class Chromium(Browser):
    def open(self, url, script=""):
        tab = self.send("Target.createTarget", url="about:blank")["targetId"]
        self._tab = self.send("Target.attachToTarget", targetId=tab, flatten=True)
        self.send("Page.enable", self._tab)
        self.send("Page.addScriptToEvaluateOnNewDocument", self._tab, source=script)
        self.send("Page.navigate", self._tab, url=url)

    def run(self, script):
        outcome = self.send(
            "Runtime.evaluate", self._tab, expression=script, returnByValue=True, userGesture=True
        )
        assert "exceptionDetails" not in outcome, outcome
        return outcome["result"].get("value")

    def pace_while_hidden(self, seconds):
        """Puts a tab in front of a virtual table. Gives the table's seconds for each real one."""
        self.run(_LISTEN_WHILE_HIDDEN)
        self.send("Target.activateTarget", **self.send("Target.createTarget", url="about:blank"))
        self.wait_for(f"heard.length > 1 && heard.at(-1)[1] - heard[0][1] >= {1000 * seconds}")
        (began, first), *_, (ended, last) = self.run("heard")
        return (last - first) / (ended - began)


class Firefox(Browser):
    def open(self, url):
        self.version = self.send("session.new", capabilities={})["capabilities"]["browserVersion"]
        self._tab = self.send("browsingContext.create", type="tab")
        self.send("browsingContext.navigate", **self._tab, url=url, wait="complete")

    def run(self, script):
        options = {"target": self._tab, "awaitPromise": False, "userActivation": True}
        outcome = self.send("script.evaluate", expression=script, **options)
        assert outcome["type"] == "success", outcome
        return outcome["result"].get("value")


@contextmanager
def _started(command, profile, path=""):
    said = profile / "said.txt"
    command = [*command, "--headless", "--remote-debugging-port=0", "about:blank"]
    with (
        said.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output) as process,
    ):
        try:
            address = wait_until(lambda: re.search(r"(ws://\S+)\n", said.read_text()), PATIENCE_S)
            with connect(address[1] + path, proxy=None, max_size=None) as socket:
                yield socket
        finally:
            process.terminate()


@contextmanager
def chromium(profile):
    profile.mkdir(exist_ok=True)
    command = [needs.program("chromium"), f"--user-data-dir={profile}", "--window-size=1366,768"]
    command += ["--no-sandbox", "--no-first-run", "--disable-background-networking"]
    command += ["--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"]
    with _started(command, profile) as socket:
        yield Chromium(socket)


@contextmanager
def firefox(profile, downloads):
    settings = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "network.dns.disabled": True,  # so that Firefox itself calls nobody
    }
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in settings.items())
    )
    command = [needs.program("firefox-esr"), "--no-remote", "--profile", profile]
    with _started(command, profile, "/session") as socket:
        yield Firefox(socket)
