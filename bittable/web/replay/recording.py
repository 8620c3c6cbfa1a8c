"""Turns a radio log into the steps that the replay page plays. recording.js reads them."""

import gzip
import json
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from bittable.web import page_state
from bittable.web.names import Names
from gateway.errors import UserError
from gateway.pacing import Step
from gateway.view.commentary import game_title
from gateway.view.table import TableView
from gateway.words import Event, Json

SHORTEST_STEP_MS = 100  # frames that come closer together are one step
LOOK_EVERY_MS = 450  # for what changes without an event, such as the timer
LONGEST_PAUSE_MS = 3000
FASTEST = 1000


class _Track:
    """One table's steps. Each holds only what differs from the step before."""

    def __init__(self, view: TableView, names: Names, ms: int) -> None:
        self.steps: list[Json] = []
        self.rounds: list[Json] = []
        self.began = self.heard_ms = self._looked_ms = self._stepped_ms = ms
        self._view, self._names = view, names
        self._events: list[Event] = []
        self._state: Json = {}
        self._seats: dict[int, Json] = {}
        self._histories: dict[int, Any] | None = None

    def apply(self, view: TableView, ms: int, events: list[Event]) -> None:
        if view is not self._view:  # the next of several logs
            self.look()
            self._view = view
        self.heard_ms = ms
        self._events += events
        if abs(ms - self._looked_ms) >= (SHORTEST_STEP_MS if self._events else LOOK_EVERY_MS):
            self.look()

    def look(self) -> None:
        ms = self._looked_ms = self.heard_ms
        events, self._events = self._events, []
        step: Json = {}
        with suppress(page_state.Junk):
            step = self._changes(self._view.state(ms))
        if not self._state:
            return
        for event in events:
            with suppress(page_state.Junk):
                if comment := page_state.comment(event, self._view.table, self._names):
                    step.setdefault("comments", []).append(comment)
        if step:
            pause = min(max(ms - self._stepped_ms, 1), LONGEST_PAUSE_MS)
            at = self.steps[-1]["at"] + pause if self.steps else 0
            self._stepped_ms = ms
            self.steps.append(step | {"at": at})
            self.rounds += [
                {"at": at, "round": event["round"], "game": game_title(event["game"])}
                for event in events
                if event["type"] == "round_started"
            ]

    def _changes(self, payload: Json) -> Json:
        if payload["session"] is None:
            return {}
        state = page_state.table_state(payload, self._view.table, self._names)
        seats = {seat["seat"]: seat for seat in state.pop("seats")}
        histories = page_state.histories(payload)
        step = {
            "state": _differences(self._state, state),
            "seats": _differences(self._seats, seats),
            "history": histories != self._histories and page_state.chart(histories, state["round"]),
        }
        self._state, self._seats, self._histories = state, seats, histories
        return {part: change for part, change in step.items() if change}


def _differences(old: dict[Any, Any], new: dict[Any, Any]) -> dict[Any, Any]:
    """What has gone is None."""
    changed = {key: value for key, value in new.items() if key not in old or old[key] != value}
    return dict.fromkeys(old.keys() - new.keys()) | changed


def make_recording(log: Iterable[Step], names: Names, speed: float = 1) -> bytes:
    """Gzipped JSON: a track for each table."""
    tracks: dict[int, _Track] = {}
    for heard, view, events in log:
        if heard.table not in tracks:
            tracks[heard.table] = _Track(view, names, heard.ms)
        tracks[heard.table].apply(view, heard.ms, events)
    for track in tracks.values():
        track.look()
    recording = [
        {
            "title": f"Table {table}",
            "began": track.began,
            "speed": min(speed, FASTEST) if speed > 0 else 1,
            "opening": track.rounds[0]["at"] if track.rounds else 0,
            "rounds": track.rounds,
            "steps": track.steps,
        }
        for table, track in sorted(tracks.items())
        if track.steps
    ]
    if not recording:
        raise UserError("there is nothing to replay: the log has no frames from a dealer")
    return gzip.compress(json.dumps(recording, separators=(",", ":")).encode(), 6, mtime=0)
