"""Turns a `state` payload into what the page draws, checking every field on the way."""

from collections.abc import Collection, Mapping
from typing import Any

from bittable.classroom.names import SeatNames
from bittable.games import GAMES
from bittable.games.fields import MOST_16_BIT, Junk, list_of, number_in, optional_number, word_in
from gateway.games import NAMES
from gateway.games.game import HISTORY_SHOWN
from gateway.scores import Standing, places, score_of
from gateway.view.boot import round_in_game
from gateway.view.commentary import commentary, game_title
from gateway.words import LOSSES, PHASES, STATES, Json
from protocol.decode import is_generic_name
from protocol.frames import SEATS

MAX_COMMENT = 200
PODIUM_PLACES = 3

_SEAT_STATES = {*STATES.values(), "waiting", "sitting_out"}
_POINTS = 1 << 31
_TRACES_OF_A_PLAYER = ("board", "balance", "wins", "resumed", "scores", "history", "cards", "turns")


def table_state(
    payload: Any, table: int, names: SeatNames, standings: Mapping[int, Standing] | None = None
) -> Json:
    """A dealer's own `standings` say which seats there are, and overrule what the payload says."""
    state = unplaced_state(payload, table, names)
    shown = shown_standings(state["seats"], state, standings)
    return state | {"seats": [placed(s, shown) for s in state["seats"] if s["seat"] in shown]}


def shown_standings(
    seats: Collection[Json], state: Json, standings: Mapping[int, Standing] | None = None
) -> Mapping[int, Standing]:
    """Of all the seats of an `unplaced_state`. The dealer's places count once all are heard."""
    if standings is None:
        scores = {seat["seat"]: seat["score"] for seat in seats}
        given = {seat["seat"]: seat["place"] for seat in seats}
        found = places(scores) if None in given.values() else given
        standings = {seat: (found[seat], score) for seat, score in scores.items()}
    if not state["private"]:
        return standings
    # A score that stands still tells who was wrong, so only the podium's are given.
    steps = PODIUM_PLACES if state["phase"] == "podium" else 0
    return {
        seat: (place, score) if 0 < place <= steps and (score is None or score > 0) else (0, None)
        for seat, (place, score) in standings.items()
    }


def placed(seat: Json, standings: Mapping[int, Standing]) -> Json:
    place, score = standings[seat["seat"]]
    return seat | {"place": place, "score": score}


def unplaced_state(payload: Any, table: int, names: SeatNames) -> Json:
    """Words that a later release added become None; anything else out of place is Junk."""
    try:
        game = game_word(payload["game"])
        taken = (seat for seat in list_of(payload["seats"], SEATS) if not is_vacant(seat))
        seats = [_seat(seat, game, table, names) for seat in taken]
        if len(seats) > 1 and len({seat["seat"] for seat in seats}) < len(seats):
            raise Junk
        lost = list_of(payload.get("lost", []), 8)
        rules = payload["rules"]
        number = number_in(payload["round"], 0, MOST_16_BIT)
        first_round = number_in(payload.get("first_round", 1), 1, MOST_16_BIT)
        state = {
            "game": game,
            "game_title": game and game_title(game),
            "lost": [word for word in LOSSES.values() if word in lost] if lost else [],
            "phase": word_in(payload["phase"], PHASES.values()),
            "paused": payload["paused"] is True,
            "round": number,
            "game_round": round_in_game(number, first_round),
            "seconds_left": number_in(payload["seconds_left"], 0, MOST_16_BIT),
            "stick_total": None if rules is None else number_in(rules["stick_total"], 0, 255),
            "private": payload.get("private") is True,
            "seats": seats,
        }
        for each in GAMES:
            state |= each.page_table(payload)
        return state
    except (AttributeError, LookupError, TypeError):
        raise Junk from None


def is_vacant(seat: Any) -> bool:
    """A dealer that resumes a table gives out every seat below the last one that was taken."""
    return seat["present"] is False and not any(map(seat.get, _TRACES_OF_A_PLAYER))


def game_word(value: Any) -> str | None:
    known = type(value) is str and (value in NAMES.values() or is_generic_name(value))
    return value if known else None


def histories(payload: Json) -> dict[int, Any]:
    """Of a payload that `table_state` took. Cheap to compare, so that `chart` is seldom needed."""
    return {seat["seat"]: seat.get("history", []) for seat in payload["seats"]}


def boards(payload: Json) -> dict[int, str | None]:
    """By seat, of a payload that `table_state` took."""
    return {seat["seat"]: _board(seat) for seat in payload["seats"]}


def resumed_seats(payload: Json) -> frozenset[int]:
    """Those that began with a standing from before, of a payload that `table_state` took."""
    return frozenset(seat["seat"] for seat in payload["seats"] if seat.get("resumed") is True)


def chart(by_seat: dict[int, Any], latest_round: int, resumed: Collection[int] = ()) -> Json:
    """Of `histories`, which it checks."""
    try:
        known = {
            seat: {
                number_in(number, 0, MOST_16_BIT): number_in(balance, -_POINTS, _POINTS)
                for number, balance in list_of(history, HISTORY_SHOWN)
            }
            for seat, history in by_seat.items()
        }
    except (TypeError, ValueError):
        raise Junk from None
    return chart_of(known, latest_round, resumed)


def chart_of(known: dict[int, dict[int, int]], latest_round: int, resumed: Collection[int]) -> Json:
    """Each seat's balance after each of the last hands; None before the first that is known."""
    played = {number for balances in known.values() for number in balances}
    oldest_first = sorted(played, key=lambda number: (number - latest_round - 1) % MOST_16_BIT)
    rounds = oldest_first[-HISTORY_SHOWN:]
    began_at_0 = {seat for seat, balances in known.items() if 1 in balances} - set(resumed)
    from_the_start = rounds[:1] == [1] and bool(began_at_0)
    lines = {}
    for seat, balances in known.items():
        line: list[int | None] = [0 if seat in began_at_0 else None] if from_the_start else []
        for number in rounds:
            line.append(balances.get(number, line[-1] if line else None))
        lines[seat] = line
    return {"rounds": [0, *rounds] if from_the_start else rounds, "balances": lines}


def comment(event: Any, table: int, names: SeatNames, first_round: int = 1) -> Json | None:
    """None for an event that is not for showing."""
    try:
        seat = number_in(event.get("seat", 0), 0, SEATS)
    except AttributeError:
        raise Junk from None
    if event.get("private"):
        return None
    name = names.of(table, seat, _board(event))
    try:
        text = commentary(event, name, first_round)
    except ArithmeticError:  # JSON has infinities
        raise Junk from None
    if not 0 < len(text) <= MAX_COMMENT:
        raise Junk
    return {"kind": event["type"], "seat": seat, "text": text}


def _seat(seat: Any, game: str | None, table: int, names: SeatNames) -> Json:
    number = number_in(seat["seat"], 1, SEATS)
    fields = {
        "seat": number,
        "name": names.of(table, number, _board(seat)),
        "present": seat["present"] is True,
        "state": word_in(seat["state"], _SEAT_STATES),
        "score": optional_number(score_of(seat, game), -_POINTS, _POINTS),
        "place": optional_number(seat.get("place"), 0, SEATS),
        "result": None,
    }
    for each in GAMES:
        fields |= each.page_seat(seat)
    return fields


def _board(holder: Any) -> str | None:
    board = holder.get("board")
    return board if type(board) is str else None
