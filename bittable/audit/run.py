"""Audits a radio log, following the same dealer as the gateway did."""

from collections.abc import Iterable

from bittable.audit.checks import check
from bittable.audit.evidence import Evidence
from bittable.audit.findings import Findings, Unchecked
from gateway.log.record import LogRecord
from gateway.view.follower import Boot, Follower, trust_notes


def audit_log(log: Iterable[LogRecord], key: bytes = b"") -> Findings:
    findings = Findings()
    followers: list[Follower] = []
    by_table: dict[int, Follower] = {}
    boots: dict[Boot, Evidence] = {}
    for heard in log:
        if heard.rewound or heard.table not in by_table:
            by_table[heard.table] = Follower(heard.table, key)
            followers.append(by_table[heard.table])
        follower = by_table[heard.table]
        message = follower.receive_frame(heard.frame, heard.ms, heard.forged)
        if message and (boot := follower.boot):
            if boot not in boots:
                boots[boot] = Evidence(heard.table, boot.number, findings)
            boots[boot].apply(message, follower.counts["missed"])
    for evidence in boots.values():
        check(evidence, findings)
    for follower in followers:
        findings.unchecked[Unchecked.MALFORMED] += follower.counts["malformed"]
        findings.unchecked[Unchecked.OTHER_DEALER] += follower.counts["other_dealer"]
        findings.notes += trust_notes(follower)
    return findings
