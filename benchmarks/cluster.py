"""Spectating through a cluster of three brokers, of which one is killed and brought back.

The load grows in stages up to the size asked for, and stops at the first that is too slow. At the
largest that was not, the cluster's leader is killed. It has a third of the gateways, and one of
the two `watch` processes.

Each table has the gateway's own publisher and connection, and is fed simulated play at its real
pace. To spare the computer, its `radio` topic has only the frames that changed something. Each
state is numbered in its `seconds_left`, and one that a newer state overtook counts as arriving
with that one.
"""

import argparse
import asyncio
import gc
import json
import math
import re
import sys
import tempfile
import time
from bisect import bisect_right
from collections import deque
from contextlib import ExitStack, suppress
from itertools import chain, islice, zip_longest
from random import Random

import aiohttp
import psutil

from benchmarks.nats import Cluster
from benchmarks.spectators import TABLES_A_SITE, TARGET_MS, TARGET_PERCENT
from benchmarks.targets import Targets
from bittable.pages.watch.registry import MAX_TABLES
from gateway.mqtt.connection import BrokerAway, connect, parse_broker
from gateway.mqtt.publisher import Publisher
from gateway.mqtt.topics import LIVE_PREFIX, STATE_EVERY_S
from gateway.mqtt.transport import Transport
from gateway.view.table import watch
from tests.gateway.brokers import wait_until
from tests.gateway.recordings import Studio
from tests.web.servers import Server

# Game and seats. Each site has one full table; the rest take turns.
FULL = ("blackjack", 32)
SMALL = (("blackjack", 8), ("bulls", 8), ("blackjack", 4))
STAGES = (1 / 25, 1 / 12, 1 / 8, 1 / 6, 1 / 4, 1 / 3, 2 / 3, 1)  # of the size asked for
FEWEST_TABLES = 6
SPREAD_S = 30  # over which the tables' places in their scripts are spread
SCRIPT_S = 270
SET_UP_S = 20
DOWN_S = 15
RECOVERY_S = 30
BEHIND_S = 2  # a page that lags by more has not recovered
_NUMBER = re.compile(r'"seconds_left":(\d+)')
_QUIET = re.compile(r'"quiet":([^,]+)')
_CONNECTED = re.compile(r'"connected":(\w+)')


def record(game, seats):
    """(seconds, frame, events, any new state), from when the states have grown to a usual size."""
    studio = Studio(bots=seats).play(game, 4)
    start, script, sent, sent_ms = studio.log[-1].ms, [], None, 0
    studio.room.run(1000 * SCRIPT_S)
    for frame, view, events in watch(studio.log):
        if (at := (frame.ms - start) / 1000) < 0:
            continue
        state = None
        if frame.ms >= sent_ms + 1000 * STATE_EVERY_S and (latest := view.state(0)) != sent:
            state, sent, sent_ms = latest, latest, frame.ms
        if events or state:
            script.append((at, frame, events, state))
    return script


class Outbox(deque):
    def peek(self, most):
        return list(islice(self, most))

    def remove(self, count):
        for _ in range(count):
            self.popleft()


class Table:
    def __init__(self, site, number, script, offset, node):
        self.id, self.number, root = f"{site}/{number}", number, f"{LIVE_PREFIX}/{site}"
        self.topic, self.node = f"{root}/table/{number}/event", node
        self.viewers = []
        self.is_playing = False
        self.script = [(at - offset, *rest) for at, *rest in script if at >= offset]
        self.due = []  # when each state was made, so our own lateness counts against us
        self.event_ids = set()
        self._own = {"table": number, "gateway": f"g{number}"}
        first = next(state for *_, state in self.script if state)
        self._state = first | self._own | {"seconds_left": 0}
        status = self._own | {"online": True}
        self.publisher = Publisher(root, Outbox(), lambda: [self._state], lambda: status)
        self.transport = Transport(self.publisher, parse_broker(node.url), lambda note: None)

    async def play(self):
        began, self.is_playing = time.monotonic(), True
        for at, frame, events, state in self.script:
            await asyncio.sleep(began + at - time.monotonic())
            if not self.is_playing:
                return
            if state:
                self.due.append(began + at)
                self._state = state | self._own | {"seconds_left": len(self.due)}
            self.event_ids.update(event["id"] for event in events)
            self.publisher.outbox.extend(event | {"table": self.number} for event in events)
            self.publisher.add(frame._replace(table=self.number))
            self.transport.news.set()


class Viewer:
    def __init__(self, table, node, url):
        self.table, self.node, self.url = table, node, url
        self.delays = []  # of each state in turn, in ms
        self.is_live = self.has_broker = self.was_told = False

    async def read(self, session):
        socket = await session.ws_connect(f"{self.url}/live", params={"table": self.table.id})
        async for message in socket:
            if found := _CONNECTED.search(message.data):
                self.has_broker = found[1] == "true"
                self.was_told |= not self.has_broker
            if found := _NUMBER.search(message.data):
                now, new = time.monotonic(), self.table.due[len(self.delays) : int(found[1])]
                self.delays += [1000 * (now - due) for due in new]
                self.is_live = _QUIET.search(message.data)[1] == "null"

    def is_current(self, by):
        """Whether it is shown as live, with every state that was made until then."""
        owed = self.table.due[len(self.delays) :]
        return self.has_broker and self.is_live and not (owed and owed[0] <= by)


async def collect(node, received, subscribed):
    """As a program that wants every event does, on a node that stays up."""
    async with connect(parse_broker(node.url)) as client:
        await client.subscribe(f"{LIVE_PREFIX}/+/table/+/event", qos=1)
        subscribed.set()
        while True:
            topic, payload = await client.receive()
            received.add((topic, json.loads(payload)["id"]))


async def until(done, seconds):
    """How long that took, or `seconds`."""
    began = time.monotonic()
    while not done() and time.monotonic() < began + seconds:
        await asyncio.sleep(0.25)
    return time.monotonic() - began


async def first_connection(cluster):
    """It has the cluster set up its storage, which many clients at once would race to do."""
    async with asyncio.timeout(SET_UP_S):
        for node in cluster.nodes:
            while True:
                with suppress(BrokerAway):
                    async with connect(parse_broker(node.url)):
                        break
                await asyncio.sleep(0.5)


def viewers_of(tables):
    return [viewer for table in tables for viewer in table.viewers]


def behind(viewers, lag_s=BEHIND_S):
    by = time.monotonic() - lag_s
    return sum(not viewer.is_current(by) for viewer in viewers)


class Run:
    def __init__(self, session, processes):
        self.targets = Targets()
        self.tasks = []
        self._session, self._processes = session, processes

    def start(self, job):
        self.tasks.append(asyncio.create_task(job))

    async def add(self, tables):
        for table in tables:
            self.start(table.transport.run())
            for viewer in table.viewers:
                self.start(viewer.read(self._session))
            await asyncio.sleep(0.02)
        await until(lambda: not behind(viewers_of(tables)), SET_UP_S)
        for table in tables:
            self.start(table.play())

    async def timed(self, tables, seconds):
        """The share of updates that came in time."""
        viewers, began = viewers_of(tables), time.monotonic()
        for process in chain(*self._processes.values()):
            process.cpu_percent()
        await asyncio.sleep(seconds + 1)  # the last second lets the timed states arrive
        cpu = (
            f"{name} {sum(each.cpu_percent() for each in group):.0f}%"
            for name, group in self._processes.items()
        )
        delays = []
        for viewer in viewers:
            timed = zip_longest(viewer.table.due, viewer.delays, fillvalue=math.inf)
            delays += [delay for due, delay in timed if began <= due < began + seconds]
        delays.sort()
        in_time = 100 * bisect_right(delays, TARGET_MS) / len(delays)
        median, worst = delays[len(delays) // 2], delays[len(delays) * 99 // 100]
        print(
            f"{len(tables)} tables, {len(viewers):,} viewers: {in_time:.1f}% of {len(delays):,} "
            f"updates in time; median {median:.0f} ms, 99th percentile {worst:.0f} ms\n"
            f"  of a core: {', '.join(cpu)}",
            flush=True,
        )
        return in_time

    async def grow(self, tables, seconds):
        """The tables of the largest stage that was quick enough, or failing that of the first."""
        sizes = {min(len(tables), max(FEWEST_TABLES, round(len(tables) * s))) for s in STAGES}
        good = started = 0
        for size in sorted(sizes):
            await self.add(tables[started:size])
            started = size
            if await self.timed(tables[:size], seconds) < TARGET_PERCENT:
                break
            good = size
        name = f"with {TARGET_PERCENT}% of updates within {TARGET_MS} ms"
        self.targets.at_least(f"Tables {name}", good, "", len(tables))
        self.targets.at_least(
            f"Viewers {name}", len(viewers_of(tables[:good])), "", len(viewers_of(tables))
        )
        for table in tables[good or started : started]:
            table.is_playing = False
        await until(lambda: not behind(viewers_of(tables[:started])), SET_UP_S)
        return tables[:started]

    async def kill(self, victim, tables):
        viewers, at_most = viewers_of(tables), self.targets.at_most
        playing = sum(table.is_playing for table in tables)
        print(f"The leader is killed, with {len(tables)} tables connected and {playing} in play")
        for viewer in viewers:
            viewer.was_told = False
        victim.kill()
        await asyncio.sleep(DOWN_S)
        spared = [viewer for viewer in viewers if victim not in (viewer.node, viewer.table.node)]
        self.targets.note(
            f"Pages of the other nodes still behind after {DOWN_S} s",
            behind(spared),
            "",
            f"of {len(spared):,}",
        )
        untold = sum(not viewer.was_told for viewer in viewers if viewer.node is victim)
        at_most("Pages of its `watch` that were not told", untold, "", 0)
        victim.start()
        took = await until(lambda: not behind(viewers), RECOVERY_S)
        at_most("From its restart until every page is live", took, "s", RECOVERY_S)


async def measure(tables, victim, survivor, seconds, processes):
    received, subscribed = set(), asyncio.Event()
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0)) as session:
        run = Run(session, processes)
        try:
            run.start(collect(survivor, received, subscribed))
            await asyncio.wait_for(subscribed.wait(), SET_UP_S)
            tables = await run.grow(tables, seconds)
            await run.kill(victim, tables)
            for table in tables:
                table.is_playing = False
            viewers = viewers_of(tables)
            sent = {(table.topic, identity) for table in tables for identity in table.event_ids}
            await until(lambda: sent <= received and not behind(viewers, 0), SET_UP_S)
            run.targets.at_most("Pages that never showed the last state", behind(viewers, 0), "", 0)
            run.targets.at_most(
                f"Events that never arrived, of {len(sent):,}", len(sent - received), "", 0
            )
        finally:
            for task in run.tasks:
                task.cancel()
            for outcome in await asyncio.gather(*run.tasks, return_exceptions=True):
                if isinstance(outcome, Exception):
                    print(f"A task failed: {outcome!r}")
    return run.targets.missed


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=300)
    parser.add_argument("--viewers", type=int, default=1000)
    parser.add_argument(
        "--seconds",
        type=int,
        choices=range(1, 16),
        default=10,
        metavar="1..15",
        help="of each stage",
    )
    size, random = parser.parse_args(), Random(1)
    if not 0 < size.tables <= min(size.viewers, MAX_TABLES):
        parser.error(f"give 1 to {MAX_TABLES} tables, and at least as many viewers")
    full, small = record(*FULL), [record(*play) for play in SMALL]
    with ExitStack() as stack:
        cluster = stack.enter_context(Cluster(stack.enter_context(tempfile.TemporaryDirectory())))
        runner = stack.enter_context(asyncio.Runner(loop_factory=asyncio.SelectorEventLoop))
        runner.run(first_connection(cluster))
        victim = wait_until(cluster.leader)
        survivor, third = (node for node in cluster.nodes if node is not victim)
        servers = [
            (node, stack.enter_context(Server(node.folder, "watch", "--mqtt", node.url)))
            for node in (victim, survivor)
        ]
        tables = []
        for at in range(size.tables):
            (site, n), node = divmod(at, TABLES_A_SITE), cluster.nodes[at % 3]
            script = small[(site + n) % 3] if n else full
            tables.append(Table(f"site{site}", n + 1, script, random.uniform(0, SPREAD_S), node))
        for at in range(size.viewers):
            table, (node, server) = tables[at * size.tables // size.viewers], servers[at % 2]
            table.viewers.append(Viewer(table, node, server.url))
        processes = {
            "the three nodes": [psutil.Process(node.process.pid) for node in cluster.nodes],
            "both `watch`": [psutil.Process(server.process.pid) for _, server in servers],
            "gateways and viewers": [psutil.Process()],
        }
        gc.freeze()  # or going through the scripts would count as delay
        return runner.run(measure(tables, victim, third, size.seconds, processes))


if __name__ == "__main__":
    sys.exit(main())
