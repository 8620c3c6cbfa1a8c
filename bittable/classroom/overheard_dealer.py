"""A dealer board, of which the laptop knows only what it hears."""

from dealer_node.reports import SeatReport
from gateway.words import Json


def overheard_seats(state: Json) -> list[SeatReport]:
    """`state` is the payload of that topic."""
    return [
        SeatReport(
            seat["seat"],
            seat["board"],
            seat["present"],
            seat["present"] and seat["state"] == "playing",
            seat["state"] == "sitting_out",
        )
        for seat in state["seats"]
    ]


def has_cleared_scores(before: Json, now: Json) -> bool:
    """Whether the teacher has done so on its buttons, between two `state` payloads."""

    def has_scores(state: Json) -> bool:
        return any(s["balance"] or s["wins"] or s["scores"] or s["history"] for s in state["seats"])

    is_in_lobby = all(state["phase"] == "lobby" and not state["solo"] for state in (before, now))
    is_same = before["session"] == now["session"]
    return is_in_lobby and is_same and has_scores(before) and not has_scores(now)
