"""Receives every call from the app's page. `static/app/worker.js` also ticks it.

Everything crosses as JSON. A call is `{id, name, args}`, and is answered if it has an id. The
answer, like any news, is posted as `[kind, data]`. Bytes go beside it, and `{"attached": true}`
marks their place.
"""

import json
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from bittable.app.worker.jobs import JOBS, LOG_JOBS
from bittable.app.worker.wording import for_the_app
from gateway.errors import UserError
from gateway.log.record import Clock
from gateway.words import Json

if TYPE_CHECKING:
    from bittable.app.worker.activity import Activity


class Calls:
    def __init__(self, send: Callable[..., None], clock: Callable[[], int] | None = None) -> None:
        self._send, self._clock = send, clock or Clock()
        self._activity: Activity | None = None
        self._percent = 0
        self._calls: dict[str, Callable[..., Any]] = JOBS | {
            "start_table": self._start_table,
            "start_class": self._start_class,
            "start_markbook": self._start_markbook,
            "start_watching": self._start_watching,
            "stop": self._stop,
        }
        for job in LOG_JOBS:
            progress = partial(self._tell_progress, job.__name__)
            self._calls[job.__name__] = partial(job, progress=progress)

    def receive(self, text: str) -> None:
        """A call for an activity that has stopped does nothing."""
        call = json.loads(text)
        known = self._calls | (self._activity.calls if self._activity else {})
        function = known.get(call["name"])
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

    def _start_table(self, options: Json) -> None:
        from bittable.app.worker.table import PracticeTable

        self._stop()
        self._activity = PracticeTable(self._post, self._clock, options)

    def _start_class(self, path: str, name: str, options: Json, gateway: str | None) -> None:
        from bittable.app.worker.class_files import open_class
        from bittable.app.worker.classroom import Classroom

        self._stop()
        self._activity = Classroom(
            self._post, self._clock, options, open_class(path, name), gateway
        )

    def _start_markbook(self, path: str, name: str) -> None:
        from bittable.app.worker.class_files import open_class
        from bittable.app.worker.markbook import Markbook

        self._stop()
        self._activity = Markbook(self._post, self._clock, open_class(path, name))

    def _start_watching(self) -> None:
        from bittable.app.worker.spectator import Spectator

        self._stop()
        self._activity = Spectator(self._post, self._clock)

    def _stop(self) -> None:
        if self._activity:
            self._activity.close()
        self._activity = None
