"""Audits a radio log, following the same dealer as the gateway did."""

from collections.abc import Iterable
from contextlib import suppress
from itertools import permutations
from pathlib import Path

from bittable.audit.evidence import Evidence
from bittable.games.findings import Findings, Unchecked
from gateway.log.reader import Progress, read_logs
from gateway.log.record import LogRecord
from gateway.log.repeats import RepeatNote
from gateway.view.boards import Joins, is_join
from gateway.view.boot import Boot
from gateway.view.follower import Follower
from gateway.words import Report
from protocol.decode import FrameError, decode
from protocol.frames import HEADER_SIZE, KIND_AT, LOCKED, RULES_FRAME, SESSION_AT
from protocol.messages import RulesMessage


def audit_files(
    paths: Iterable[Path], key: bytes, report: Report, progress: Progress | None = None
) -> Findings:
    damaged = 0

    def count(note: str) -> None:
        nonlocal damaged
        damaged += not isinstance(note, RepeatNote)
        report(note)

    findings = audit_log(read_logs(paths, count, progress), key)
    findings.unchecked[Unchecked.LINE] = damaged
    return findings


def audit_log(log: Iterable[LogRecord], key: bytes = b"") -> Findings:
    findings = Findings()
    listeners: list[_Listener] = []
    by_table: dict[int, _Listener] = {}
    for heard in log:
        if heard.rewound or heard.table not in by_table:
            by_table[heard.table] = _Listener(Follower(heard.table, key), findings)
            listeners.append(by_table[heard.table])
        by_table[heard.table].receive(heard)
    for listener in listeners:
        for evidence in listener.boots.values():
            evidence.check()
        findings.omissions.add(listener.follower, listener.joins)
    return findings


class _Listener:
    """Gathers the evidence of one table."""

    def __init__(self, follower: Follower, findings: Findings) -> None:
        self.follower, self.joins = follower, Joins()
        self.boots: dict[Boot, Evidence] = {}
        self._findings = findings
        self._rules: dict[Boot, RulesMessage] = {}
        self._accepted = b""  # the dealer's latest frame

    def receive(self, heard: LogRecord) -> None:
        follower, frame = self.follower, heard.frame
        if heard.left_out:
            follower.left_out = heard.left_out
        before = follower.boot, follower.boot and follower.boot.serial
        stale = follower.counts["stale"]
        message = follower.receive_frame(frame, heard.ms, heard.forged)
        if is_join(frame) and not heard.forged:
            self.joins.add(frame)
        if not (boot := follower.boot):
            return
        if boot not in self.boots:
            self.boots[boot] = Evidence(heard.table, boot.number, self._findings)
        is_accepted = (boot, boot.serial) != before
        is_repeat = is_accepted and not message and follower.counts["stale"] == stale
        if is_repeat and frame[KIND_AT] & ~LOCKED == RULES_FRAME:
            message = self._rules.get(boot)  # a repeat, which proves that they have not changed
        if isinstance(message, RulesMessage):
            self._rules[boot] = message
        if message:
            self.boots[boot].apply(message, follower.breaks)
        if is_accepted:
            self._accepted = frame
        elif follower.counts["stale"] > stale and self._is_second_version(frame):
            with suppress(FrameError):
                self.boots[boot].add_second_version(decode(frame))

    def _is_second_version(self, frame: bytes) -> bool:
        """A copy that has only been cut short is not."""
        same_serial = frame[SESSION_AT:HEADER_SIZE] == self._accepted[SESSION_AT:HEADER_SIZE]
        return same_serial and not any(
            one.startswith(other) for one, other in permutations((frame, self._accepted))
        )
