"""Messages that each front end treats in its own way. They are worded here for the command line."""

from collections.abc import Mapping
from enum import Enum


class Advice(str):
    """It reads as the command says it. Another front end words it from its kind and facts."""

    kind: "Problem"
    facts: Mapping[str, object]


class Remark(str):
    """A note on a log that tells of no lost result, so it is shown only on request."""


class Problem(Enum):
    """A member's value is its wording, with a field for each fact."""

    def advice(self, **facts: object) -> Advice:
        advice = Advice(self.value.format_map(facts))
        advice.kind, advice.facts = self, facts
        return advice


class FileProblem(Problem):
    NOT_A_KEY = "{path} is not a key file: `bittable build --lock` makes one"
    NEWER_KEY = "{path} is a version {version} key file: upgrade bittable to read it"
    NEWER_LOG = (
        "{name} is a version {version} radio log, and this bittable reads version {known}: "
        "upgrade bittable"
    )
    UNVERIFIED = "Table {table} is locked, and without --key its frames cannot be verified."
    LOGGED_WITH_WRONG_KEY = (
        "no frame of table {table} fits the key that its gateway had: give the right --key. "
        'If that table was open, delete every ,"forged":true from a copy of the log.'
    )
