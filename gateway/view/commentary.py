"""One sentence for each event, for the terminal and the spectator page alike."""

from gateway.games import GAMES, GENERIC, view_of
from gateway.view.boot import round_in_game
from gateway.words import Event, counted
from protocol.decode import is_generic_name

GAME_TITLES = {game.name: game.title for game in GAMES}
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


def commentary(event: Event, name: str | None = None, first_round: int = 1) -> str:
    """Plain text. Empty for an event that this release does not know, or that is malformed."""
    try:
        seat = event.get("seat")
        who = name or f"Seat {seat:d}" if seat else "The dealer"
        if first_round != 1 and (number := event.get("round")):
            event = event | {"round": round_in_game(number, first_round) or number}
        return _sentence(event, who)
    except (AttributeError, LookupError, TypeError, ValueError):
        return ""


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
        case "result":
            return view_of(event["game"]).result_sentence(event, who)
        case "lost":
            return _LOSSES[event["lost"]]
        case "corrected":
            return "The host has corrected a mark or handed a board over, so scores may change."
        case "restarted":
            return "The dealer has started again, and counts its rounds from 1."
        case "gap":
            return _gap(event, who)
    return _in_a_games_words(event, who)


def _in_a_games_words(event: Event, who: str) -> str:
    """Any game's, since one that a later release adds may deal cards or take guesses too."""
    for game in (*GAMES, GENERIC):
        if text := game.sentence(event, who):
            return text
    return ""


def _gap(event: Event, who: str) -> str:
    count = event["count"]
    match event["missed"]:
        case "results":
            what = counted(count, "result") if count else "one or more results"
            return f"Not heard: {what} for {who}."
        case "rounds":
            return f"Not heard: the start of {counted(count, 'round')}."
        case "round_end":
            return f"Not heard: how round {event['round']:d} ended."
        case "dealer":
            return f"The dealer restarted or was replaced during round {event['round']:d}."
    return _in_a_games_words(event, who) or "Some events were missed."
