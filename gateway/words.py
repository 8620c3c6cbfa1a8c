"""The words that JSON uses for the radio protocol's numbers."""

from typing import Any

from protocol import frames

Json = dict[str, Any]
Event = Json

GAMES = {frames.BLACKJACK: "blackjack", frames.BULLS: "bulls"}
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
}
KINDS = {
    frames.TABLE_FRAME: "table",
    frames.RULES_FRAME: "rules",
    frames.SEAT_FRAME: "seat",
    frames.JOIN: "join",
    frames.TWIST: "twist",
    frames.STICK: "stick",
    frames.GUESS: "guess",
    frames.GIVE_UP: "give_up",
}
WON_BY = ("total", "bust", "blackjack")
UNKNOWN = "unknown"  # a number that a later release added

FACES = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
CARDS = tuple(face + suit for suit in "HCDS" for face in FACES)


def card_names(cards: tuple[int, ...]) -> list[str]:
    return [CARDS[card] for card in cards]
