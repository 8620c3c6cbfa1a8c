"""One sentence for each event, for the terminal and the spectator page alike."""

from collections.abc import Mapping
from functools import lru_cache

from gateway.words import CARDS, Event
from protocol.decode import is_generic_name
from protocol.frames import SEATS

GAME_TITLES = {"blackjack": "Blackjack", "bulls": "Bulls and Cows"}
_FACES = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}
_SUITS = {"H": "hearts", "C": "clubs", "D": "diamonds", "S": "spades"}
_MOVES = {"twist": "twists", "stick": "sticks", "pick": "has picked"}
_LOSSES = {
    "scores": "The dealer has restarted, and scores from before are lost.",
    "seats": "Some boards may have changed seats. Check who is who.",
}
_ENDINGS = {
    "finished": "is over",
    "timeout": "is over: time is up",
    "void": "is called off",
}


def game_title(game: str) -> str:
    """A generic game's is its name."""
    return GAME_TITLES.get(game) or (game.capitalize() if is_generic_name(game) else "a new game")


def commentary(event: Event, names: Mapping[int, str] | None = None) -> str:
    """Plain text. Empty for an event that this release does not know, or that is malformed."""
    try:
        seat = event.get("seat")
        who = _seat_in_words(seat) if seat else "The dealer"
        return _sentence(event, names.get(seat, who) if seat and names else who)
    except (AttributeError, LookupError, TypeError, ValueError):
        return ""


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,d} {one if count == 1 else many or one + 's'}"


def _sentence(event: Event, who: str) -> str:
    match event["type"]:
        case "joined":
            return f"{who} joins the table."
        case "left":
            return f"{who} has left."
        case "round_started":
            return f"Round {event['round']:d}: {game_title(event['game'])}."
        case "round_ended":
            return f"Round {event['round']:d} {_ENDINGS.get(event['reason'], 'is over')}."
        case "card":
            verb = "gets" if event["seat"] else "draws"
            return f"{who} {verb} the {_card_in_words(event['card'])}."
        case "move":
            return f"{who} {_MOVES[event['move']]}."
        case "guess":
            answer = f"{counted(event['bulls'], 'bull')}, {counted(event['cows'], 'cow')}"
            return f"{who} guesses {int(event['guess'])}: {answer}."
        case "result" if event["game"] == "blackjack":
            return f"{_hand(event, who)} Balance {event['balance']:d}."
        case "result" if event["game"] == "bulls":
            return _code(event, who)
        case "result":
            return _generic(event, who)
        case "lost":
            return _LOSSES[event["lost"]]
        case "restarted":
            return "The dealer has started again, and counts its rounds from 1."
        case "gap":
            return _gap(event, who)
    return ""


@lru_cache(maxsize=SEATS, typed=True)
def _seat_in_words(seat: int) -> str:
    return f"Seat {seat:d}"


@lru_cache(maxsize=len(CARDS))
def _card_in_words(card: str) -> str:
    face, suit = card[:-1], card[-1]
    return f"{_FACES.get(face) or int(face)} of {_SUITS[suit]}"


def _hand(event: Event, who: str) -> str:
    bet = f"{event['bet']:d}"
    mine, theirs = f"{event['player_total']:d}", f"{event['dealer_total']:d}"
    match event["winner"], event["by"]:
        case "player", "blackjack":
            return f"{who} wins {bet} with blackjack!"
        case "player", "bust":
            return f"{who} wins {bet}: the dealer is bust on {theirs}."
        case "player", "total":
            return f"{who} wins {bet}, {mine} against {theirs}."
        case "dealer", "blackjack":
            return f"{who} loses {bet} to the dealer's blackjack."
        case "dealer", "bust":
            return f"{who} is bust on {mine} and loses {bet}."
        case "dealer", "total" if mine == theirs:
            return f"{who} loses {bet}, tied on {mine}."
        case "dealer", "total":
            return f"{who} loses {bet}, {mine} against {theirs}."
    raise ValueError("an outcome that this release does not know")


def _code(event: Event, who: str) -> str:
    secret, turns = int(event["secret"]), counted(event["turns"], "turn")
    if event["solved"]:
        return f"{who} cracks {secret} in {turns}!"
    ending = "gives up" if event.get("state") == "gave_up" else "runs out of time"
    return f"{who} {ending} after {turns}. The secret was {secret}."


def _generic(event: Event, who: str) -> str:
    did = "made no pick" if event["choice"] is None else f"picked {event['choice']:d}"
    points = event["points"]
    gain = f" and {'gains' if points > 0 else 'loses'} {counted(abs(points), 'point')}"
    return f"{who} {did}{gain if points else ''}. Score {event['score']:d}."


def _gap(event: Event, who: str) -> str:
    count = event["count"]
    match event["missed"]:
        case "results":
            what = counted(count, "result") if count else "one or more results"
            return f"Not heard: {what} for {who}."
        case "guesses":
            return f"Not heard: {counted(count, 'guess', 'guesses')} by {who}."
        case "rounds":
            return f"Not heard: the start of {counted(count, 'round')}."
        case "round_end":
            return f"Not heard: how round {event['round']:d} ended."
        case "dealer":
            return f"The dealer restarted or was replaced during round {event['round']:d}."
    return "Some events were missed."
