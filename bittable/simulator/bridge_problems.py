"""What can keep real boards from the laptop's table, and how the bridge's frames show which."""

from bittable.simulator.ether import kind_of
from gateway.advice import Problem
from gateway.bridge import damage
from protocol import frames
from protocol.chaskey import chaskey_tagger
from protocol.lock import is_authentic

HEARD_MS = 4000  # a dealer sends TABLE twice a second
PATIENCE_MS = 15_000  # a player leaves a dealer that has gone only after 12 s


class BridgeProblem(Problem):
    """Worded for the command line."""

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


class RealAir:
    def __init__(self, table: int, key: bytes, laptop_deals: bool) -> None:
        self._table, self._laptop_deals = table, laptop_deals
        self._tagger = chaskey_tagger(key) if key else None
        self._has_heard_player = False
        self._dealer_at = self._misfit_at = -float(HEARD_MS)
        self._misfit: BridgeProblem | None = None

    def receive_frame(self, frame: bytes, now: float) -> None:
        if len(frame) < frames.HEADER_SIZE or frame[0] != frames.MAGIC:
            return
        kind = kind_of(frame)
        self._has_heard_player |= kind >= frames.JOIN
        if kind == frames.TABLE_FRAME:
            if misfit := self._why_key_misfits(frame):
                self._misfit, self._misfit_at = misfit, now
            else:
                self._dealer_at = now

    def warning(self, now: float) -> str:
        problem = self._problem(now)
        return problem.advice(table=self._table) if problem else ""

    def _problem(self, now: float) -> BridgeProblem | None:
        fitting, misfitting = now < self._dealer_at + HEARD_MS, now < self._misfit_at + HEARD_MS
        has_dealer = self._laptop_deals
        if has_dealer and (fitting or misfitting):
            return BridgeProblem.SECOND_DEALER
        if misfitting and not fitting:
            return self._misfit
        if now < PATIENCE_MS or (self._has_heard_player if has_dealer else fitting):
            return None
        if not has_dealer:
            return BridgeProblem.NO_DEALER
        # A player with another key sends nothing, so this is all that can be known.
        return BridgeProblem.NO_LOCKED_PLAYER if self._tagger else BridgeProblem.NO_OPEN_PLAYER

    def _why_key_misfits(self, frame: bytes) -> BridgeProblem | None:
        locked = frame[frames.KIND_AT] & frames.LOCKED
        if not self._tagger:
            return BridgeProblem.DEALER_LOCKED if locked else None
        if not locked:
            return BridgeProblem.DEALER_OPEN
        return None if is_authentic(frame, self._tagger) else BridgeProblem.DEALER_OTHER_KEY
