"""A full disk under the class file or the radio log does not stop `play`, or lose in silence."""

import asyncio
import io
import json
import re
import signal
from pathlib import Path
from zipfile import ZipFile

import aiohttp
import pytest

from bittable.classroom.class_file import ClassFile
from bittable.web.access import HOST_COOKIE
from tests.gateway.brokers import wait_until
from tests.web.servers import Server


async def console_until(server, done, *commands):
    key = wait_until(lambda: re.search(r"key=([\w-]+)", server.said()))[1]
    async with (
        asyncio.timeout(30),
        aiohttp.ClientSession(server.url, cookies={HOST_COOKIE: key}) as browser,
        browser.ws_connect("/console/socket") as socket,
    ):
        for command in commands:
            await socket.send_json(command)
        async for batch in socket:
            for message in map(json.loads, batch.data.splitlines()):
                if message["type"] == "console" and done(message):
                    unsaved = await (await browser.get("/console/unsaved.zip")).read()
                    return message, ZipFile(io.BytesIO(unsaved))
    raise AssertionError("the console was cut off")


@pytest.mark.slow
def test_the_console_says_so_and_offers_both_files_and_the_exit_says_where_they_are(tmp_path):
    state = tmp_path / "year7.bittable"
    with Server(tmp_path, "play", "--no-open", "--state", state, "--log", "/dev/full") as server:
        asyncio.run(
            console_until(
                server, lambda told: state.exists() and told["heard"] and told["saving_trouble"]
            )
        )
        state.unlink()
        state.mkdir()  # which no file can replace
        told, files = asyncio.run(
            console_until(
                server,
                lambda told: "class is not" in told["saving_trouble"],
                {"do": "sample_questions"},
            )
        )
        assert "radio log is not being saved" in told["saving_trouble"]
        assert ClassFile.from_bytes(files.read(state.name))["quiz"]["questions"]
        assert b'"frame"' in files.read("full-unsaved.jsonl")
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait(20) == 1
        said = server.said()
    copy = Path(re.search(r"They are in (\S+):", said)[1])
    assert ClassFile.read(copy)["quiz"]["questions"] and "missing from the radio log" in said
    copy.unlink()
