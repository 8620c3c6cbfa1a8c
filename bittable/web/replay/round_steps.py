"""One round of a recording: its steps, its commentary and each seat's hand."""

from bisect import bisect_right
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from bittable.web import page_state
from bittable.web.names import Names
from gateway.view.commentary import game_title
from gateway.view.hands import moves_text, result_in, result_text
from gateway.view.played_rounds import PlayedRound
from gateway.view.round_commentary import closing, opening, round_title, seat_name, sentence
from gateway.view.seat import GUESSES_SHOWN
from gateway.words import UNKNOWN, Event, Json

LAST_STEP_MS = 1500  # how long the step stands that shows what came late or never

_SHOWS_HANDS = ("playing", "dealer", "results")
_PRIVATE = "The result is private."
_OUT_OF_THE_ROUND: Json = {
    "state": "waiting", "cards": [], "total": None, "bet": None, "turns": 0, "guesses": [],
    "result": None,
}  # fmt: skip


class PageState(NamedTuple):
    """Its parts are replaced and never changed, so one that is the same object is the same."""

    state: Json
    seats: dict[int, Json]
    chart: Json | None
    changed: Iterable[int] = ()
    """The seats that may differ from those of the page state before it."""


class RoundSteps:
    """Each step holds only what differs from the one before. The first holds everything."""

    def __init__(self, played: PlayedRound, due: int) -> None:
        self.page = PageState({}, {}, None)
        self._played, self._began = played, due
        self._steps: list[Json] = []
        self._length = 0
        self._shown = 0  # how many of its events the felt has shown the outcome of

    def add(self, page: PageState, due: int, ms: int) -> None:
        """`due` is its time in the replay, and `ms` its time in the log."""
        played = self._played
        if page.state["round"] == played.number and page.state["phase"] in _SHOWS_HANDS:
            self._shown = len(played.events)
        self._add_step(page, due - self._began, ms - played.ms, len(played.events))

    def end_at(self, due: int) -> None:
        self._length = due - self._began

    def is_wanted(self) -> bool:
        return bool(self._steps or self._played.events or self._played.number)

    def finish(self, before: PageState, names: Names, players: dict[int, int]) -> tuple[Json, Json]:
        """Its summary and its steps. `before` stands in if it was never on the felt."""
        played, steps = self._played, self._steps
        comments = [self._comment(at, names) for at in range(len(played.events))]
        unheard = [("gap", seat, text) for seat, text in closing(played, names)]
        comments += unheard
        by_seat = played.by_seat()
        late = any(event["type"] == "result" for event in played.events[self._shown :])
        page = self.page if steps else before
        if played.number and (late or unheard or not steps):
            page = _as_it_ended(played, by_seat, page, names)
        after = steps[-1]["after"] if steps else 0
        if self._add_step(page, self._length, after, len(comments)):
            self._length += LAST_STEP_MS
        summary = {
            "table": played.table,
            "session": played.session,
            "round": played.number,
            "title": round_title(played),
            "ms": played.ms,
            "length": max(self._length, steps[-1]["at"] + 1),
            "restarted": any(event["type"] == "restarted" for event in played.events),
            "hands": self._hands(by_seat, names, players),
        }
        return summary, {"opening": opening(played), "comments": comments, "steps": steps}

    def _add_step(self, page: PageState, at: int, after: int, said: int) -> bool:
        old, last = self.page, self._steps[-1] if self._steps else None
        step: Json = {}
        if page.state != old.state:
            step["state"] = _differences(old.state, page.state)
        if page.seats is not old.seats and (seats := _seat_differences(old, page)):
            step["seats"] = seats
        if page.chart is not old.chart:
            step["history"] = page.chart
        if last and not step and said == last["said"]:
            return False
        # Both times only go up, so that each names one step.
        step["at"] = max(at, last["at"] + 1) if last else 0
        step["after"] = max(after, last["after"] + 1 if last else 0)
        step["said"] = said
        self._steps.append(step)
        self.page = page
        return True

    def _comment(self, at: int, names: Names) -> tuple[str, int, str] | None:
        event = self._played.events[at]
        if event.get("private"):
            return None
        text = event["text"] if event["type"] == "note" else sentence(self._played, at, names)
        return event["type"], event.get("seat", 0), text

    def _hands(
        self, by_seat: dict[int, list[Event]], names: Names, players: dict[int, int]
    ) -> list[tuple[int, int, int, str, str]]:
        """For each seat: it, its occupant, the step that shows its result, and that in words."""
        played, said, hands = self._played, [step["said"] for step in self._steps], []
        shown = enumerate(played.events[: self._shown])
        results = {event["seat"]: at for at, event in shown if event["type"] == "result"}
        for seat, player in sorted(players.items()):
            events, at = by_seat[seat], results.get(seat)
            step = self._steps[-1 if at is None else bisect_right(said, at)]
            if any("private" in event for event in events):
                text = _PRIVATE
            else:
                text = result_text(played, events, seat_name(played, seat, names))
            hands.append((seat, player, step["after"], moves_text(events), text))
        return hands


def _as_it_ended(
    played: PlayedRound, by_seat: dict[int, list[Event]], page: PageState, names: Names
) -> PageState:
    """The felt at the round's results, by all that was heard of it at any time."""
    state = page.state | {
        "round": played.number,
        "phase": "results",
        "seconds_left": 0,
        "paused": False,
        "dealer": _hand(by_seat[0]),
        "tally": page.state["tally"] if page.state["round"] == played.number else None,
    }
    if played.game != UNKNOWN:
        state |= {"game": played.game, "game_title": game_title(played.game)}
    seats = {number: seat | _OUT_OF_THE_ROUND for number, seat in page.seats.items()}
    for number in played.occupants:
        newcomer = {"seat": number, "name": seat_name(played, number, names), "present": True}
        unranked = {"score": None, "place": None, "balance": 0, "wins": 0}
        seat = seats.get(number, newcomer | unranked) | _OUT_OF_THE_ROUND
        seats[number] = seat | _part(by_seat[number], played.is_void)
    return PageState(state, seats, page.chart, seats.keys())


def _part(events: list[Event], is_void: bool) -> Json:
    result = result_in(events)
    guesses = []
    for event in events:
        if event["type"] == "guess":
            with suppress(page_state.Junk):  # a damaged frame can give any number of bulls
                guesses.append(page_state.guess_of(event))
    return {
        **_hand(events),
        "state": result["state"] if result else "waiting" if is_void else "not_heard",
        "bet": result and result.get("bet"),
        "turns": result.get("turns", 0) if result else guesses[-1]["turn"] if guesses else 0,
        "guesses": guesses[-GUESSES_SHOWN:],
        "result": result and page_state.result_of(result),
    }


def _hand(events: list[Event]) -> Json:
    """A damaged frame can have a card told again, under the same id."""
    cards = {event["id"]: event["card"] for event in events if event["type"] == "card"}
    return page_state.hand_of({"cards": list(cards.values()), "total": None})


def _differences(old: Json | None, new: Json) -> Json:
    """The two have the same keys, unless there is no `old`."""
    return {key: value for key, value in new.items() if value != old[key]} if old else new


def _seat_differences(old: PageState, new: PageState) -> dict[int, Json | None]:
    """A seat that has gone is None."""
    if not old.seats:
        return dict(new.seats)
    found: dict[int, Json | None] = {}
    for number in new.changed:
        if number not in new.seats:
            found[number] = None
        elif fields := _differences(old.seats.get(number), new.seats[number]):
            found[number] = fields
    return found
