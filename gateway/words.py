"""The words that JSON uses for the radio protocol's numbers."""

from collections.abc import Callable
from typing import Any

from games.cards import FACES as FACE_COUNT
from games.cards import PACK, card_name
from protocol import frames
from protocol.results import BLACKJACK_PAYS, TIES

Json = dict[str, Any]
Event = Json
Report = Callable[[str], None]
"""Passes a message on to the user."""

LOCAL_SITE = "local"

PHASES = {
    frames.PHASE_STARTING: "starting",
    frames.PHASE_LOBBY: "lobby",
    frames.PHASE_WAITING: "waiting",
    frames.PHASE_PLAYING: "playing",
    frames.PHASE_DEALER: "dealer",
    frames.PHASE_RESULTS: "results",
    frames.PHASE_PODIUM: "podium",
}
PHASES_IN_PLAY = ("playing", "dealer")
REASONS = {
    frames.ENDED_FINISHED: "finished",
    frames.ENDED_TIMEOUT: "timeout",
    frames.ENDED_VOID: "void",
}
STATES = {
    frames.STATE_PLAYING: "playing",
    frames.STATE_STUCK: "stuck",
    frames.STATE_BUST: "bust",
    frames.STATE_FIVE_CARDS: "five_cards",
    frames.STATE_TIMED_OUT: "timed_out",
    frames.STATE_SOLVED: "solved",
    frames.STATE_GAVE_UP: "gave_up",
    frames.STATE_ANSWERED: "answered",
}
OUTCOMES = ("none", "won", "lost")
LOSSES = {frames.SCORES_LOST: "scores", frames.SEATS_LOST: "seats"}
KINDS = {
    frames.TABLE_FRAME: "table",
    frames.RULES_FRAME: "rules",
    frames.SEAT_FRAME: "seat",
    frames.JOIN: "join",
    frames.TWIST: "twist",
    frames.STICK: "stick",
    frames.GUESS: "guess",
    frames.GIVE_UP: "give_up",
    frames.PICK: "pick",
    frames.ASK_STANDING: "ask_standing",
    frames.STANDING_FRAME: "standing",
    frames.CAPTION_FRAME: "caption",
    frames.CROWD_FRAME: "crowd",
}
CAPTIONS = {
    frames.CAPTION_PROMPT: "prompt",
    frames.CAPTION_LABELS: "labels",
    frames.CAPTION_REVEAL: "reveal",
}
UNKNOWN = "unknown"  # a number that a later release added

LENGTH_WORDS = {3: "three", 4: "four"}
CARDS = tuple(map(card_name, range(PACK)))
FACES = tuple(name[:-1] for name in CARDS[:FACE_COUNT])


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,d} {one if abs(count) == 1 else many or one + 's'}"


def house_words(house: int) -> dict[str, str]:
    return {"ties": TIES[house & 1], "blackjack_pays": BLACKJACK_PAYS[house >> 1 & 1]}


def house_flags(ties: str, blackjack_pays: str) -> int:
    return TIES.index(ties) | BLACKJACK_PAYS.index(blackjack_pays) << 1


def card_names(cards: tuple[int, ...]) -> list[str]:
    return [CARDS[card] for card in cards] if cards else []


def table_title(site: str, number: int) -> str:
    return f"Table {number}" if site == LOCAL_SITE else f"Table {number} at {site}"
