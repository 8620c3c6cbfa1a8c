"""Runs a command's coroutine the same way on every system."""

import asyncio
import signal
import sys
import threading
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

TIDYING_SECONDS = 3
WAKE_SECONDS = 0.25


class _CtrlC:
    """The first stops the command. More would break into its tidying up, so they must wait."""

    def __init__(self, stop: Callable[[], object]) -> None:
        self.pressed_at: float | None = None
        self._stop = stop

    def __call__(self, *_: object) -> None:
        if self.pressed_at is None:
            self.pressed_at = time.monotonic()
            self._stop()
        elif time.monotonic() > self.pressed_at + TIDYING_SECONDS:
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            signal.raise_signal(signal.SIGINT)


def _keep_waking(loop: asyncio.AbstractEventLoop) -> None:
    """On Windows a signal does not end the loop's wait, and its handler cannot run until then."""
    loop.call_later(WAKE_SECONDS, _keep_waking, loop)


def run(main: Coroutine[Any, Any, None]) -> None:
    """Until it ends. Ctrl-C, SIGTERM or a closed terminal cancels it, and is not an error."""

    takes_ctrl_c = (
        threading.current_thread() is threading.main_thread()
        and signal.getsignal(signal.SIGINT) is signal.default_int_handler
    )

    async def until_stopped() -> None:
        loop = asyncio.get_running_loop()
        task = asyncio.ensure_future(main)
        try:
            loop.add_signal_handler(signal.SIGTERM, task.cancel)
            if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
                loop.add_signal_handler(signal.SIGHUP, task.cancel)  # but nohup's choice stands
        except (NotImplementedError, RuntimeError):  # on Windows, or off the main thread
            _keep_waking(loop)
        ctrl_c = _CtrlC(lambda: loop.call_soon_threadsafe(task.cancel))
        if takes_ctrl_c:
            signal.signal(signal.SIGINT, ctrl_c)
        try:
            await task
        finally:
            if takes_ctrl_c and ctrl_c.pressed_at is None:
                signal.signal(signal.SIGINT, signal.default_int_handler)

    # The MQTT client needs add_reader, which the default loop on Windows lacks.
    runner = asyncio.Runner(loop_factory=asyncio.SelectorEventLoop)
    with suppress(KeyboardInterrupt, asyncio.CancelledError), runner:
        runner.run(until_stopped())


async def first_to_end(*jobs: Coroutine[Any, Any, object]) -> None:
    """Run them together. When one ends, stop the rest, and raise its error if it had one."""
    tasks = [asyncio.ensure_future(job) for job in jobs]
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        # Python 3.11's wait_for can swallow one cancellation.
        while running := [task for task in tasks if task.cancel()]:
            await asyncio.wait(running, timeout=1)
        await asyncio.gather(*tasks, return_exceptions=True)
    for task in done:
        task.result()
