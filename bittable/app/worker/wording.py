"""The app's own cures, since it has no command line."""

from bittable.simulator.bridge_problems import BridgeProblem
from gateway.advice import Advice, FileProblem, Problem

_NO_PLAYER = (
    "No board has joined yet. Check the table number, the lock and the key. "
    "Boards must be on table {table}, and set up with "
)
_IN_THE_APP: dict[Problem, str] = {
    BridgeProblem.SILENT: (
        "The micro:bit does not answer. Copy bridge.hex onto it, from Set up. "
        "If it has that already, unplug it and plug it in again, "
        "and close any MakeCode or Python editor tab that is connected to it."
    ),
    BridgeProblem.DAMAGED: BridgeProblem.DAMAGED.value,
    BridgeProblem.OTHER_VERSION: (
        "The bridge has another version's program. Copy bridge.hex to it again, from Set up."
    ),
    BridgeProblem.OLD_BRIDGE: (
        "The bridge has an older program, which is slow with a class. "
        "Copy bridge.hex to it again, from Set up."
    ),
    BridgeProblem.SECOND_DEALER: (
        "A dealer board is already on table {table}. Switch it off, or stop this class and "
        "choose another table, or let the board deal."
    ),
    BridgeProblem.NO_DEALER: (
        "No dealer board is heard on table {table}. Switch it on, or check the table's number."
    ),
    BridgeProblem.DEALER_LOCKED: (
        "The dealer board on table {table} is locked. Stop this class, and load its key."
    ),
    BridgeProblem.DEALER_OPEN: (
        "The dealer board on table {table} is not locked. Stop this class, and untick the lock."
    ),
    BridgeProblem.DEALER_OTHER_KEY: (
        "The dealer board on table {table} has another key than the one loaded here."
    ),
    BridgeProblem.NO_LOCKED_PLAYER: _NO_PLAYER + "this key.",
    BridgeProblem.NO_OPEN_PLAYER: _NO_PLAYER + "no key (or stop this class and load their key).",
    FileProblem.NOT_A_KEY: (
        "{path} is not a key file: choose the bittable.key that you saved in Set up"
    ),
    FileProblem.NEWER_KEY: (
        "{path} is a version {version} key file: get a newer bittable.html to read it"
    ),
    FileProblem.NEWER_LOG: (
        "{name} is a version {version} radio log, and this bittable reads version {known}: "
        "get a newer bittable.html"
    ),
    FileProblem.UNVERIFIED: (
        "Table {table} is locked, and without its key its frames cannot be verified."
    ),
    FileProblem.LOGGED_WITH_WRONG_KEY: (
        "no frame of table {table} fits the key that its gateway had: load the right key. "
        'If that table was open, delete every ,"forged":true from a copy of the log.'
    ),
}


def for_the_app(message: str) -> str:
    if isinstance(message, Advice):
        return _IN_THE_APP[message.kind].format_map(message.facts)
    return message
