"""`bittable audit`."""

from bittable.cli.options import Key, Logs, chosen_key
from bittable.messages import say
from gateway.errors import UserError


def audit(files: Logs, key: Key = None) -> None:
    """Check a radio log against the rules.

    It works out again every total, draw, winner, payment and answer.

    Example: bittable audit examples/club-night.jsonl
    """
    from bittable.audit.findings import Unchecked
    from bittable.audit.run import audit_log
    from gateway.log.reader import read_logs

    damaged = 0

    def skipped(message: str) -> None:
        nonlocal damaged
        damaged += 1
        say(message)

    findings = audit_log(read_logs(files, skipped), chosen_key(key))
    findings.unchecked[Unchecked.LINE] = damaged
    print("\n".join(findings.lines()), flush=True)
    if findings.mismatches:
        raise UserError(findings.verdict())
