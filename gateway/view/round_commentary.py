"""Words a round's events for a replay, and marks results that came late or never came."""

from collections.abc import Iterator

from gateway.games import view_of
from gateway.log.record import iso_time
from gateway.view.commentary import commentary, game_title
from gateway.view.people import Naming, name_in
from gateway.view.played_rounds import PlayedRound
from gateway.words import UNKNOWN, Event


def round_title(played: PlayedRound) -> str:
    is_unheard = played.game == UNKNOWN and not played.start_heard
    return "not heard" if is_unheard else game_title(played.game)


def names_in(played: PlayedRound, names: Naming) -> Naming:
    return names.during(played.session, played.number, iso_time(played.ms))


def seat_name(played: PlayedRound, seat: int, names: Naming | None) -> str | None:
    board = played.occupants[seat].board
    return names_in(played, names).of(played.table, seat, board) if names else None


def opening(played: PlayedRound) -> str:
    """In place of the `round_started` event, for a round that has none."""
    if played.start_heard:
        return ""
    title = f"Round {played.in_game()}: {round_title(played)}."
    return f"{title} Its start was not heard." if played.events else title


def sentence(played: PlayedRound, at: int, names: Naming | None) -> str:
    event = played.events[at]
    kind, number = event["type"], event.get("round")
    text = commentary(event, name_in(event, names) if names else None, played.first_round)
    if kind == "round_started":
        return " ".join((text, *played.house_rules))
    if not number or kind in ("gap", "round_ended"):
        return text
    if number != played.number:
        return f"From round {played.in_game(number)}, heard late: {text}"
    is_late = kind == "result" and played.on_time is not None and at >= played.on_time
    return f"{text} (Heard late.)" if is_late else text


def result_in(events: list[Event]) -> Event | None:
    return next((event for event in events if event["type"] == "result"), None)


def moves_text(events: list[Event]) -> str:
    """`events` are one seat's, of one round."""
    result = result_in(events)
    return view_of((result or events[-1])["game"]).recount(events, result) if events else ""


def result_text(played: PlayedRound, events: list[Event], name: str | None) -> str:
    if result := result_in(events):
        return commentary(result, name)
    return "The round was called off." if played.is_void else "The result was not heard."


def closing(played: PlayedRound, names: Naming | None) -> Iterator[tuple[int, str]]:
    """With the seat that each is about."""
    for seat in played.unheard_results():
        who = seat_name(played, seat, names) or f"Seat {seat}"
        yield seat, f"Not heard: the result of round {played.in_game()} for {who}."
