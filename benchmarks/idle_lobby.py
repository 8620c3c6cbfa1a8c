"""What a full lobby of idle phones costs `bittable play`: python -m benchmarks.idle_lobby

Each phone joins, holds its seat and follows the table, on the sockets that its pages would open.
A console is open too.
"""

import asyncio
import json
import re
import sys
import tempfile
import time

import aiohttp
import psutil

from benchmarks.targets import Targets
from protocol.frames import SEATS
from tests.web.servers import Server

SECONDS = 20
SETTLE_SECONDS = 8  # each board spells out its table and seat first
JOIN_SECONDS = 60
TARGET_PERCENT = 5
OPTIONS = "--no-open", "--no-seat", "--bots", 0, "--state", "class.bittable"


class Browser:
    """Reads every socket that it has opened. `latest` has the last message of each type."""

    def __init__(self, session):
        self.latest, self._session, self._reading = {}, session, []

    async def open(self, path, **command):
        socket = await self._session.ws_connect(path)
        self._reading.append(asyncio.create_task(self._read(socket)))
        if command:
            await socket.send_json(command)
        return socket

    async def _read(self, socket):
        async for batch in socket:
            for message in map(json.loads, batch.data.splitlines()):
                self.latest[message["type"]] = message

    async def wait_for(self, kind, is_right=bool):
        while not (kind in self.latest and is_right(self.latest[kind])):
            await asyncio.sleep(0.05)
        return self.latest[kind]

    async def follow_table(self, path):
        await self.open(f"{path}?table={(await self.wait_for('welcome'))['table']}")
        await self.wait_for("state")


async def join(phone, name):
    joining = await phone.open("/join/socket", do="join", token="", name=name, code="")
    seat = f"/seat/{(await phone.wait_for('seated'))['token']}"
    await joining.close()
    await phone.open(f"{seat}/boards", do="hold", page=name, insist=True)
    await phone.follow_table(f"{seat}/live")


def is_full(console):
    return [seat["signal"] for seat in console["seats"]] == ["good"] * SEATS


async def measure(server):
    process = psutil.Process(server.process.pid)
    connector, cookies = aiohttp.TCPConnector(limit=0), aiohttp.CookieJar(unsafe=True)
    async with aiohttp.ClientSession(server.url, connector=connector, cookie_jar=cookies) as web:
        console, phones = Browser(web), [Browser(web) for _ in range(SEATS)]
        async with asyncio.timeout(JOIN_SECONDS):
            while not (link := re.search(r"/console\?key=\S+", server.said())):
                await asyncio.sleep(0.05)
            (await web.get(link[0])).raise_for_status()  # the host's link, which leaves a cookie
            await console.open("/console/socket")
            await console.follow_table("/live")
            await asyncio.gather(*(join(phone, f"Child {n}") for n, phone in enumerate(phones)))
            await console.wait_for("console", is_full)
        await asyncio.sleep(SETTLE_SECONDS)
        began, used = time.monotonic(), sum(process.cpu_times()[:2])
        await asyncio.sleep(SECONDS)
        share = (sum(process.cpu_times()[:2]) - used) / (time.monotonic() - began)
        assert is_full(console.latest["console"])
        assert all(phone.latest["seat"]["status"] == "held" for phone in phones)
    return 100 * share


def main():
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, "play", *OPTIONS) as server,
    ):
        percent = asyncio.run(measure(server))
    targets = Targets()
    name = f"A lobby of {SEATS} idle phones and a console, of a core"
    targets.at_most(name, percent, "%", TARGET_PERCENT)
    return int(targets.missed)


if __name__ == "__main__":
    sys.exit(main())
