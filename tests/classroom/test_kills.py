"""A short run of tests/classroom/kills.py, and a kill of the real command."""

import asyncio
import json
import re
import signal
import subprocess
import sys

import aiohttp
import pytest

from bittable.build.hex_files import PROJECT
from bittable.classroom.class_file import ClassFile
from bittable.web.access import HOST_COOKIE
from tests.gateway.brokers import wait_until
from tests.web.servers import Server, run

pytestmark = pytest.mark.slow


def kills(*options):
    command = [sys.executable, "-m", "tests.classroom.kills", "--kills", "10", *options]
    return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, timeout=300)


def test_nothing_is_lost_or_counted_twice():
    done = kills()
    assert re.match(r"10 kills, \d\d+ results: none was lost", done.stdout), done.stderr


def test_the_check_notices_a_result_that_was_told_and_not_stored():
    assert re.search("told, and lost|differs from its dealer", kills("--break", "storing").stderr)


async def stop_as_a_mark_is_shown(server, how):
    key = wait_until(lambda: re.search(r"key=([\w-]+)", server.said()))[1]
    async with (
        asyncio.timeout(60),
        aiohttp.ClientSession(server.url, cookies={HOST_COOKIE: key}) as browser,
        browser.ws_connect("/console/socket") as socket,
    ):
        async for batch in socket:
            for told in map(json.loads, batch.data.splitlines()):
                if told["type"] != "console" or len(told["seats"]) < 32:
                    continue
                if any(seat["score"] for seat in told["seats"]):
                    server.process.send_signal(how)
                    return {seat["board"]: seat["score"] for seat in told["seats"]}
                if told["dealer"]["allowed"]["start"]:
                    await socket.send_json({"do": "start"})
    raise AssertionError("the console was cut off")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "kill -9"])
def test_the_command_keeps_all_of_a_question_that_it_has_shown(tmp_path, how):
    options = "play", "--no-open", "--no-seat", "--bots", 32, "--questions", "sample"
    with Server(tmp_path, *options) as server:
        shown = asyncio.run(stop_as_a_mark_is_shown(server, how))
        server.process.wait(20)
    with Server(tmp_path, *options):
        pass
    _, *rows = run(tmp_path, "replay", "radio-logs", "--csv").stdout.splitlines()
    stored = ClassFile.read(tmp_path / "saved-tables" / "table1.bittable")
    assert dict(stored.rows("SELECT board, points FROM results")) == shown
    assert (len(rows), stored["quiz_progress"]["done"]) == (32, 1)
