"""Turns a `state` payload into what the page draws, checking every field on the way."""

from collections.abc import Collection
from typing import Any

from bittable.web.names import SeatNames
from games import blackjack
from gateway.view.commentary import commentary, game_title
from gateway.view.seat import BALANCES_SHOWN, GUESSES_SHOWN
from gateway.words import CARDS, GAMES, LOSSES, OUTCOMES, PHASES, STATES, Json
from protocol.decode import is_generic_name
from protocol.frames import MOST_PICKS, MOST_SCORE, SEATS
from protocol.results import WON_BY

MAX_COMMENT = 200
PODIUM_PLACES = 3

_CARD_IDS = {name: card for card, name in enumerate(CARDS)}
_CARD_NAMES = frozenset(CARDS)
_SEAT_STATES = {*STATES.values(), "waiting", "sitting_out"}
_POINTS = 1 << 31
_ROUNDS = 1 << 16


class Junk(ValueError):
    """Not what docs/mqtt.md describes."""


def table_state(payload: Any, table: int, names: SeatNames) -> Json:
    """Words that a later release added become None; anything else out of place is Junk."""
    try:
        game = game_word(payload["game"])
        seats = [_seat(seat, game, table, names) for seat in _list(payload["seats"], SEATS)]
        if len(seats) > 1 and len({seat["seat"] for seat in seats}) < len(seats):
            raise Junk
        lost = _list(payload.get("lost", []), 8)
        rules, private = payload["rules"], payload.get("private") is True
        if private:
            _keep_private(seats, payload["phase"] == "podium")
        return {
            "game": game,
            "game_title": game and game_title(game),
            "lost": [word for word in LOSSES.values() if word in lost] if lost else [],
            "phase": _word(payload["phase"], PHASES.values()),
            "paused": payload["paused"] is True,
            "round": _number(payload["round"], 0, _ROUNDS),
            "seconds_left": _number(payload["seconds_left"], 0, _ROUNDS),
            "stick_total": None if rules is None else _number(rules["stick_total"], 0, 255),
            "dealer": hand_of(payload["dealer"]),
            "private": private,
            "tally": _tally(payload.get("tally")),
            "seats": seats,
        }
    except (LookupError, TypeError):
        raise Junk from None


def _keep_private(seats: list[Json], on_podium: bool) -> None:
    """A score that stands still tells who was wrong, so only the podium's are given."""
    scores = sorted((seat["score"] or 0 for seat in seats), reverse=True)
    lowest = max(1, min(scores[:PODIUM_PLACES], default=0))
    for seat in seats:
        if seat["place"] is None:
            is_honoured = (seat["score"] or 0) >= lowest
        else:
            is_honoured = 0 < seat["place"] <= PODIUM_PLACES
        if not (on_podium and is_honoured):
            seat["score"], seat["place"] = None, seat["place"] and 0


def _tally(tally: Any) -> Json | None:
    if tally is None:
        return None
    options, counts, right = (
        _number(tally["options"], 2, MOST_PICKS),
        tally["counts"],
        tally["right"],
    )
    return {
        "options": options,
        "counts": None
        if counts is None
        else [_number(n, 0, SEATS) for n in _list(counts, options)],
        "right": None if right is None else _number(right, 1, options),
    }


def game_word(value: Any) -> str | None:
    known = type(value) is str and (value in GAMES.values() or is_generic_name(value))
    return value if known else None


def histories(payload: Json) -> dict[int, Any]:
    """Of a payload that `table_state` took. Cheap to compare, so that `chart` is seldom needed."""
    return {seat["seat"]: seat.get("history", []) for seat in payload["seats"]}


def chart(by_seat: dict[int, Any], latest_round: int) -> Json:
    """Of `histories`, which it checks."""
    try:
        known = {
            seat: {
                _number(number, 0, _ROUNDS): _number(balance, -_POINTS, _POINTS)
                for number, balance in _list(history, BALANCES_SHOWN)
            }
            for seat, history in by_seat.items()
        }
    except (TypeError, ValueError):
        raise Junk from None
    return chart_of(known, latest_round)


def chart_of(known: dict[int, dict[int, int]], latest_round: int) -> Json:
    """Each seat's balance after each of the last hands; None before the first that is known."""
    played = {number for balances in known.values() for number in balances}
    oldest_first = sorted(played, key=lambda number: (number - latest_round - 1) % _ROUNDS)
    rounds = oldest_first[-BALANCES_SHOWN:]
    from_the_start = rounds[:1] == [1]
    lines = {}
    for seat, balances in known.items():
        line: list[int | None] = [0 if 1 in balances else None] if from_the_start else []
        for number in rounds:
            line.append(balances.get(number, line[-1] if line else None))
        lines[seat] = line
    return {"rounds": [0, *rounds] if from_the_start else rounds, "balances": lines}


def comment(event: Any, table: int, names: SeatNames) -> Json | None:
    """None for an event that is not for showing."""
    try:
        seat = _number(event.get("seat", 0), 0, SEATS)
    except AttributeError:
        raise Junk from None
    if event.get("private"):
        return None
    name = names.of(table, seat, _board(event))
    try:
        text = commentary(event, {seat: name} if name else None)
    except ArithmeticError:  # JSON has infinities
        raise Junk from None
    if not 0 < len(text) <= MAX_COMMENT:
        raise Junk
    return {"kind": event["type"], "seat": seat, "text": text}


def _seat(seat: Any, game: str | None, table: int, names: SeatNames) -> Json:
    number, hand = _number(seat["seat"], 1, SEATS), hand_of(seat)
    guesses = _list(seat["guesses"], GUESSES_SHOWN)
    return {
        "seat": number,
        "name": names.of(table, number, _board(seat)),
        "present": seat["present"] is True,
        "state": _word(seat["state"], _SEAT_STATES),
        "cards": hand["cards"],
        "total": hand["total"],
        "bet": None if seat["bet"] is None else _number(seat["bet"], 0, _ROUNDS),
        "turns": _number(seat["turns"], 0, 255),
        "guesses": list(map(guess_of, guesses)) if guesses else [],
        "result": _result(seat["result"])
        if seat["result"] is not None
        else _generic_result(seat.get("generic_result")),
        "score": score_of(seat, game),
        "place": None if seat.get("place") is None else _number(seat["place"], 0, SEATS),
        "balance": _number(seat["balance"], -_POINTS, _POINTS),
        "wins": _number(seat["wins"], 0, 255),
    }


def _board(holder: Any) -> str | None:
    board = holder.get("board")
    return board if type(board) is str else None


def hand_of(holder: Any) -> Json:
    """The dealer's word on the total comes first. It does not give every one, so we count those."""
    cards, total = _list(holder["cards"], blackjack.MOST_CARDS), holder["total"]
    if not _CARD_NAMES.issuperset(cards):
        raise Junk
    if total is None and cards:
        total = blackjack.total(bytes(map(_CARD_IDS.__getitem__, cards)))
    return {"cards": cards, "total": _number(total, 0, 255) if cards else None}


def guess_of(guess: Any) -> Json:
    return {
        "turn": _number(guess["turn"], 1, 255),
        "guess": _code(guess["guess"]),
        "bulls": _number(guess["bulls"], 0, 4),
        "cows": _number(guess["cows"], 0, 4),
    }


def _result(result: Any) -> Json:
    if "secret" in result:
        return {"secret": _code(result["secret"]), "solved": result["solved"] is True}
    return {
        "won": result["winner"] == "player",
        "by": _word(result["by"], WON_BY),
        "winnings": _number(result["winnings"], -_ROUNDS, _ROUNDS),
    }


def result_of(event: Json) -> Json | None:
    """A `result` event, as a seat's result is drawn."""
    return _generic_result(event) if "outcome" in event else _result(event)


def _generic_result(result: Any) -> Json | None:
    if result is None or "private" in result:
        return None
    return {
        "choice": None if result["choice"] is None else _number(result["choice"], 1, 255),
        "outcome": _word(result["outcome"], OUTCOMES),
        "points": _number(result["points"], -MOST_SCORE - 1, MOST_SCORE),
    }


def score_of(seat: Any, game: str | None) -> int | None:
    """What the game ranks by, or None for a seat that has nothing to be ranked by yet."""
    if game == "blackjack":
        # Frames do not say which game a resumed seat has played, but the dealer's place does.
        resumed = seat.get("resumed") if seat.get("place") is None else seat["place"]
        has_played = seat.get("history") or seat["balance"] or resumed
        return _number(seat["balance"], -_POINTS, _POINTS) if has_played else None
    if game == "bulls":
        return _number(seat["wins"], 0, 255) or None
    scores = seat.get("scores", {})
    if type(scores) is not dict:
        raise Junk
    return _number(scores[game], -MOST_SCORE - 1, MOST_SCORE) if game in scores else None


def _number(value: Any, low: int, high: int) -> int:
    if type(value) is not int or not low <= value <= high:
        raise Junk
    return value


def _list(value: Any, longest: int) -> list[Any]:
    if type(value) is not list or len(value) > longest:
        raise Junk
    return value


def _word(value: Any, known: Collection[str]) -> str | None:
    return value if type(value) is str and value in known else None


def _code(value: Any) -> str:
    if type(value) is not str or len(value) != 4 or not (value.isascii() and value.isdecimal()):
        raise Junk
    return value
