"""How soon a table's state reaches its viewers, through Mosquitto and one `bittable watch`.

The tables publish what a gateway would for simulated play, at that pace. Each state is numbered
in its `seconds_left`. One that a newer state overtook counts as arriving with that one.
"""

import asyncio
import json
import re
import statistics
import sys
import tempfile
import time
from contextlib import AsyncExitStack
from random import Random

import aiohttp
import psutil

from benchmarks.targets import Targets
from gateway.mqtt.connection import connect, parse_broker
from gateway.mqtt.topics import STATE_EVERY_S
from gateway.view.table import watch
from tests.gateway.brokers import Mosquitto
from tests.web.servers import Server, simulate

SITES, TABLES_A_SITE = 10, 10
VIEWERS = 500
CROWD = 100  # of the viewers, at one full table; the rest are spread evenly
SECONDS = 30
TARGET_MS, TARGET_PERCENT = 250, 99
# Game, seats, rounds to simulate. Each site has one full table; the rest take turns.
FULL = ("blackjack", 32, 16)
SMALL = (("blackjack", 8, 16), ("bulls", 8, 6), ("blackjack", 4, 20))
_NUMBER = re.compile(r'"seconds_left":(\d+)')


def record(game, seats, rounds):
    """(seconds, topic's end, payload) for the last 2 * SECONDS, when the history is longest."""
    heard = simulate(game, seats, rounds)
    start, script, sent, sent_ms = heard[-1].ms - 2000 * SECONDS, [], None, 0
    for frame, view, events in watch(heard):
        if (at := (frame.ms - start) / 1000) < 0:
            continue
        script += [(at, "event", json.dumps(event)) for event in events]
        if frame.ms >= sent_ms + 1000 * STATE_EVERY_S and (state := view.state(0)) != sent:
            sent, sent_ms = state, frame.ms
            script.append((at, "state", json.dumps(state | {"seconds_left": "NUMBER"})))
    return script


class Table:
    def __init__(self, site, number, script, offset):
        self.id, self.topic = f"{site}/{number}", f"bittable/v1/{site}/table/{number}"
        self.script = [(at - offset, *rest) for at, *rest in script if 0 <= at - offset < SECONDS]
        self.due = []  # when each state should have gone, so our own lateness counts against us

    async def publish(self, client, began):
        async with asyncio.TaskGroup() as sending:
            for at, leaf, payload in self.script:
                await asyncio.sleep(began + at - time.monotonic())
                if leaf == "state":
                    self.due.append(began + at)
                    payload = payload.replace('"NUMBER"', str(len(self.due)))
                topic = f"{self.topic}/{leaf}"
                sending.create_task(client.send(topic, payload, 1, retain=leaf == "state"))


async def view(socket, table, delays):
    seen = 0
    async for message in socket:
        if found := _NUMBER.search(message.data):
            now, number = time.monotonic(), int(found[1])
            delays += [1000 * (now - due) for due in table.due[seen:number]]
            seen = max(seen, number)


async def measure(broker_url, page_url, sites):
    tables = [table for site in sites for table in site]
    watched = [tables[0]] * CROWD + [tables[n % len(tables)] for n in range(VIEWERS - CROWD)]
    delays = []
    async with AsyncExitStack() as stack:
        enter = stack.enter_async_context
        session = await enter(aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)))
        viewing = []
        for table in watched:
            socket = await session.ws_connect(f"{page_url}/live", params={"table": table.id})
            viewing.append(asyncio.create_task(view(socket, table, delays)))
        clients = [await enter(connect(parse_broker(broker_url))) for _ in sites]
        began = time.monotonic() + 1
        await asyncio.gather(
            *(t.publish(c, began) for c, site in zip(clients, sites, strict=True) for t in site)
        )
        await asyncio.sleep(2)
        for task in viewing:
            task.cancel()
    return delays, sum(len(table.due) for table in watched)


def main():
    full, small, random = record(*FULL), [record(*play) for play in SMALL], Random(1)
    sites = [
        [
            Table(f"site{site}", n + 1, small[n % 3] if n else full, random.uniform(0, SECONDS))
            for n in range(TABLES_A_SITE)
        ]
        for site in range(SITES)
    ]
    with (
        tempfile.TemporaryDirectory() as folder,
        Mosquitto(folder) as broker,
        Server(folder, "watch", "--mqtt", broker.url) as server,
    ):
        process, own = psutil.Process(server.process.pid), psutil.Process()
        process.cpu_percent(), own.cpu_percent()
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            delays, expected = runner.run(measure(broker.url, server.url, sites))
        cpu, memory = process.cpu_percent(), process.memory_info().rss / 1e6
    in_time = 100 * sum(delay <= TARGET_MS for delay in delays) / expected
    messages = sum(len(table.script) for site in sites for table in site) / SECONDS
    centiles = statistics.quantiles(delays, n=100)
    print(f"{SITES * TABLES_A_SITE} tables at {SITES} sites, {messages:.0f} messages a second")
    print(f"{VIEWERS} viewers were due {expected} updates, and {len(delays)} came")
    print(f"median {centiles[49]:.0f} ms, 99th centile {centiles[98]:.0f}, worst {max(delays):.0f}")
    print(f"watch used {cpu:.0f}% of a core and {memory:.0f} MB")
    print(f"the tables and viewers, on the same computer, used {own.cpu_percent():.0f}%")
    targets = Targets()
    targets.at_least(f"Updates that came within {TARGET_MS} ms", in_time, "%", TARGET_PERCENT)
    return int(targets.missed)


if __name__ == "__main__":
    sys.exit(main())
