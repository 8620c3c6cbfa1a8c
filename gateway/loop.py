"""Runs a command's coroutine the same way on every system."""

import asyncio
import signal
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any


def _report_unless_cancelled(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    # Stopped while connecting, aiomqtt raises the cancellation again when its socket closes.
    if not isinstance(context.get("exception"), asyncio.CancelledError):
        loop.default_exception_handler(context)


def run(main: Coroutine[Any, Any, None]) -> None:
    """Until it ends. Ctrl-C or a request to terminate cancels it, and is not an error."""

    async def until_stopped() -> None:
        asyncio.get_running_loop().set_exception_handler(_report_unless_cancelled)
        task = asyncio.ensure_future(main)
        with suppress(NotImplementedError, RuntimeError):  # on Windows, or off the main thread
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
        await task

    # aiomqtt needs add_reader, which the default loop on Windows lacks.
    runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
    with suppress(KeyboardInterrupt, asyncio.CancelledError), runner:
        runner.run(until_stopped())


async def first_to_end(*jobs: Coroutine[Any, Any, object]) -> None:
    """Run them together. When one ends, stop the rest, and raise its error if it had one."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        # Python 3.11's wait_for, which aiomqtt uses, can swallow one cancellation.
        while running := [task for task in tasks if task.cancel()]:
            await asyncio.wait(running, timeout=1)
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()
