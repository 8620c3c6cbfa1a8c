"""Describes in words what one seat did in one round."""

from gateway.view.commentary import commentary, counted
from gateway.view.played_rounds import PlayedRound
from gateway.words import Event

_ENDINGS = {
    "stuck": "stuck",
    "five_cards": "held five cards",
    "timed_out": "ran out of time",
    "gave_up": "gave up",
}


def result_in(events: list[Event]) -> Event | None:
    for event in events:
        if event["type"] == "result":
            return event
    return None


def cards_in(events: list[Event]) -> list[str]:
    return [event["card"] for event in events if event["type"] == "card"]


def moves_text(events: list[Event]) -> str:
    """`events` are one seat's, of one round."""
    cards, result = cards_in(events), result_in(events)
    moves = [f"dealt {' '.join(cards[:2])}"] if cards else []
    moves += [f"twisted {card}" for card in cards[2:]]
    stuck = False
    for event in events:
        if (kind := event["type"]) == "guess":
            answer = f"{counted(event['bulls'], 'bull')}, {counted(event['cows'], 'cow')}"
            moves.append(f"{event['guess']} ({answer})")
        elif kind == "gap":
            moves.append(f"{counted(event['count'], 'guess', 'guesses')} not heard")
        elif kind == "move":
            stuck |= event["move"] == "stick"
            if event["move"] == "pick":
                moves.append("picked in time")
    if ending := _ENDINGS.get(result["state"] if result else "stuck" * stuck):
        moves.append(ending)
    text = ", ".join(moves)
    dealer = (
        f" The dealer had {' '.join(result['dealer'])}." if result and result.get("dealer") else ""
    )
    return f"{text[0].upper()}{text[1:]}.{dealer}" if text else ""


def result_text(played: PlayedRound, events: list[Event], name: str | None) -> str:
    if result := result_in(events):
        return commentary(result, {result["seat"]: name} if name else None)
    return "The round was called off." if played.is_void else "The result was not heard."
