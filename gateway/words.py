"""The words that JSON uses for the radio protocol's numbers."""

from typing import Any

from games.cards import FACES as FACE_COUNT
from games.cards import PACK, card_name
from protocol import frames
from protocol.results import BLACKJACK_NAME, BULLS_NAME

Json = dict[str, Any]
Event = Json

GAMES = {frames.BLACKJACK: BLACKJACK_NAME, frames.BULLS: BULLS_NAME}
"""The games with blocks of their own. Any other gives its name on the air."""
PHASES = {
    frames.PHASE_STARTING: "starting",
    frames.PHASE_LOBBY: "lobby",
    frames.PHASE_WAITING: "waiting",
    frames.PHASE_PLAYING: "playing",
    frames.PHASE_DEALER: "dealer",
    frames.PHASE_RESULTS: "results",
    frames.PHASE_PODIUM: "podium",
}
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
}
UNKNOWN = "unknown"  # a number that a later release added

CARDS = tuple(map(card_name, range(PACK)))
FACES = tuple(name[:-1] for name in CARDS[:FACE_COUNT])


def card_names(cards: tuple[int, ...]) -> list[str]:
    return [CARDS[card] for card in cards] if cards else []
