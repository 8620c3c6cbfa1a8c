"""Brings a new run's table view and outbox to where the last run left them, from the journal."""

from collections.abc import Callable, Iterator
from itertools import takewhile

from gateway.core import GatewayCore
from gateway.log.journal import Backlog, Journal
from gateway.log.writer import Position
from gateway.mqtt.outbox import Outbox
from gateway.view.table import TableView
from gateway.words import Event

_FRAMES_AT_A_TIME = 200


def recover(
    journal: Journal,
    backlog: Backlog,
    core: GatewayCore,
    outbox: Outbox,
    now: int,
    passed: Callable[[list[Event]], None],
) -> Iterator[None]:
    """It yields often, and reads on through the frames that are logged meanwhile.

    `passed` gets the events that are not due. The core of `play` is left alone.
    """
    is_play, this_run = journal.history.is_play, journal.history.parts[-1].number + 1
    view = TableView(core.table) if is_play else core.view
    # The log says which frames failed the key of their day, which may not be today's.
    key, view.follower.key = view.follower.key, b""
    start, too_old = backlog.start, 0
    earlier = takewhile(lambda each: each[0].file < this_run, journal.records_from(backlog.warm_up))
    for count, (after, record) in enumerate(earlier, 1):
        view = TableView(core.table) if record.rewound else view
        events = view.receive_frame(record.frame, record.ms, record.forged)
        pending = len(events) if after > start.after else start.pending * (after == start.after)
        if record.ms < backlog.oldest_ms:
            too_old, pending = too_old + pending, 0
        done = max(len(events) - pending, 0)
        passed(events[:done])
        outbox.add(view, events[done:], record.ms, after)
        if count % _FRAMES_AT_A_TIME == 0:
            view.follower.counts.clear()  # the status counts only this run's frames
            yield
    view.follower.key, view.follower.other_version = key, None
    view.follower.counts.clear()

    readable = {part.number for part in journal.parts} - journal.damaged
    if start != backlog.acknowledged or not readable.issuperset(range(start.after.file, this_run)):
        outbox.add_gap(view, None, now, backlog.acknowledged)
    elif too_old:
        outbox.add_gap(view, too_old, now, backlog.acknowledged)

    for count, (after, record) in enumerate(journal.records_from(Position(this_run, 0)), 1):
        view = TableView(core.table) if record.rewound else view
        events = view.receive_frame(record.frame, record.ms, record.forged)
        core.counts["events"] += 0 if is_play else len(events)
        outbox.add(view, events, record.ms, after)
        if count % _FRAMES_AT_A_TIME == 0:
            yield
