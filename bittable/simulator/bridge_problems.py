"""What can keep real boards from the laptop's table, worded for the command line."""

from gateway.advice import Problem
from gateway.bridge import damage


class BridgeProblem(Problem):
    DAMAGED = damage.WARNING
    SILENT = (
        "The bridge does not answer. Unplug it and plug it in again, and close any MakeCode or "
        "Python editor tab that is connected to it."
    )
    OTHER_VERSION = (
        "The bridge has another version's program. Flash it again: bittable flash bridge"
    )
    OLD_BRIDGE = (
        "The bridge has an older program, which is slow with a class. "
        "Flash it again: bittable flash bridge"
    )
    SECOND_DEALER = (
        "A dealer board is already on table {table}. Switch it off, choose another --table, "
        "or let it deal with --no-dealer."
    )
    NO_DEALER = "No dealer board is heard on table {table}. Switch it on, or check --table."
    DEALER_LOCKED = "The dealer board on table {table} is locked. Give its key with --key."
    DEALER_OPEN = "The dealer board on table {table} is not locked. Leave out --key."
    DEALER_OTHER_KEY = "The dealer board on table {table} has another key than the one in --key."
    NO_LOCKED_PLAYER = (
        "No board has joined yet. Boards must be on table {table}, and built with this --key."
    )
    NO_OPEN_PLAYER = (
        "No board has joined yet. Boards must be on table {table}, and built with no key "
        "(or give theirs with --key)."
    )
