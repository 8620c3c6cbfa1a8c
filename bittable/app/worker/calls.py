"""Receives every call from the app's page. `static/app/worker.js` also ticks it.

Everything crosses as JSON. A call is `{id, name, args}`, and is answered if it has an id. The
answer, like any news, is posted as `[kind, data]`. Bytes go beside it, and `{"attached": true}`
marks their place. A file that the user chose is named by its path in the Worker's own file system.

A name such as "setup.hex_file" is a function of a module beside this one, which is imported only
then, so that a table does not wait for the linker to load. Any other name is one of the `calls` of
the activity that is running, or "start" or "stop".
"""

import json
from collections.abc import Callable
from functools import partial
from pkgutil import resolve_name
from typing import Any

from bittable.app.worker.activity import Activity
from bittable.app.worker.wording import for_the_app
from gateway.errors import UserError
from gateway.log.record import Clock
from gateway.words import Json


def _named(name: str) -> Any:
    return resolve_name(f"{__package__}.{name.replace('.', ':')}")


class Calls:
    def __init__(self, send: Callable[..., None], clock: Callable[[], int] | None = None) -> None:
        self._send, self._clock = send, clock or Clock()
        self._activity: Activity | None = None
        self._percent = 0

    def receive(self, text: str) -> None:
        """A call for an activity that has stopped does nothing."""
        call = json.loads(text)
        function = self._function(call["name"])
        answer: Json
        try:
            answer = {"value": function(*call["args"]) if function else None}
        except UserError as error:
            answer = {"refusal": for_the_app(error.message)}
        if "id" in call:
            self._post("answer", answer | {"id": call["id"]})

    def tick(self) -> int:
        """Returns the ms until the next one, or 0 if nothing is running."""
        if not self._activity:
            return 0
        self._activity.tick()
        return self._activity.tick_ms

    def _function(self, name: str) -> Any:
        module, _, job = name.rpartition(".")
        if module == "logs":
            return partial(_named(name), partial(self._tell_progress, job))
        if module:
            return _named(name)
        calls = self._activity.calls if self._activity else {}
        return (calls | {"start": self._start, "stop": self._stop}).get(name)

    def _post(self, kind: str, data: Any) -> None:
        attached: list[bytes] = []

        def attach(value: bytes) -> Json:
            attached.append(value)
            return {"attached": True}

        self._send(json.dumps([kind, data], default=attach), *attached)

    def _tell_progress(self, job: str, done: int, total: int) -> None:
        if total and self._percent != (percent := 100 * done // total):
            self._percent = percent
            self._post("progress", {"job": job, "percent": percent})

    def _start(self, activity: str, *args: object) -> None:
        """`activity` names a class, such as "table.PracticeTable"."""
        self._stop()
        self._activity = _named(activity)(self._post, self._clock, *args)

    def _stop(self) -> None:
        if self._activity:
            self._activity.close()
        self._activity = None
