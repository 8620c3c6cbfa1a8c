"""Notices that a table has started again, and what that cost.

A gateway knows only if it ran on meanwhile. Its states, one after the other, always show it.
"""

from gateway.view.losses import SAME_LESSON_MS
from gateway.words import PHASES_IN_PLAY, Json

_ROUND_IS_OVER = ("results", "podium")


class Restarts:
    def __init__(self) -> None:
        self._session: object = None
        self._heard_at = 0.0
        self._round_in_play: int | None = None
        self._scorers: set[tuple[object, object]] = set()  # games, each with a board or a seat
        self._before: tuple[int | None, set[tuple[object, object]]] | None = None

    def news(
        self, payload: Json, state: Json, boards: dict[int, str | None], now: float
    ) -> Json | None:
        """Give it each state that is shown. The news lasts until a round has ended."""
        session = payload.get("session")
        if session is None:
            return None
        if session != self._session:
            is_soon = self._session is not None and now - self._heard_at < SAME_LESSON_MS / 1000
            unfinished, scorers = self._before or (None, set())
            before = self._round_in_play or unfinished, self._scorers | scorers
            self._session, self._before = session, before if is_soon else None
        if state["phase"] in _ROUND_IS_OVER:
            self._before = None
        if payload.get("heard") is True:
            self._heard_at = now
        self._round_in_play = state["game_round"] if state["phase"] in PHASES_IN_PLAY else None
        scores = {
            (state["game"], boards.get(seat["seat"]) or seat["seat"]): seat["score"]
            for seat in state["seats"]
        }
        self._scorers = {who for who, score in scores.items() if score}
        if not self._before:
            return None
        unfinished, scorers = self._before
        is_lost = not state["private"] and any(scores.get(who, 0) is None for who in scorers)
        return {"round": unfinished, "lost": state["lost"] or ["scores"] * is_lost}
