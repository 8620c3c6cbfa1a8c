"""`bittable audit`."""

from bittable.cli.replay import Key, Logs, warn
from bittable.errors import UserError


def audit(files: Logs, key: Key = None) -> None:
    """Check every total, draw, winner, payment and answer in a radio log against the rules.

    Example: bittable audit examples/club-night.jsonl
    """
    from bittable.audit.findings import Unchecked
    from bittable.audit.run import audit_log
    from gateway.keyfile import read_key
    from gateway.log_reader import read_logs

    damaged = 0

    def skipped(message: str) -> None:
        nonlocal damaged
        damaged += 1
        warn(message)

    findings = audit_log(read_logs(files, skipped), read_key(key) if key else b"")
    findings.unchecked[Unchecked.LINE] = damaged
    print("\n".join(findings.lines()), flush=True)
    if findings.mismatches:
        raise UserError(findings.verdict())
