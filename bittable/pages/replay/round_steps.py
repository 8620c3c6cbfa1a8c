"""One round of a recording: its steps, its commentary and each seat's hand."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from operator import itemgetter
from typing import NamedTuple

from bittable.games import GAMES, hosted_game
from bittable.pages import page_state
from bittable.pages.replay.felts import NO_FELT, Felt, HeardScore, Hindsight
from gateway.scores import Standing
from gateway.view.commentary import game_title
from gateway.view.people import Naming
from gateway.view.played_rounds import PlayedRound
from gateway.view.round_commentary import (
    closing,
    moves_text,
    opening,
    result_in,
    result_text,
    round_title,
    seat_name,
    sentence,
)
from gateway.words import PHASES_IN_PLAY, UNKNOWN, Event, Json

LAST_STEP_MS = 1500  # how long the step stands that shows what came late or never

_SHOWS_HANDS = (*PHASES_IN_PLAY, "results")
_RANKED_BY = itemgetter("score", "place")
_PRIVATE = "The result is private."
_OUT_OF_THE_ROUND = {"state": "waiting", "result": None, "place": None} | {
    name: value for game in GAMES for name, value in game.replayed_seat([], None).items()
}


class _Look(NamedTuple):
    felt: Felt
    at: int
    """Its time in the replay, from the round's start."""
    after: int
    """The same, in the log."""
    heard: int
    """How many of the round's events had come."""


class RoundSteps:
    """Each step holds only what differs from the one before. The first holds everything."""

    def __init__(self, played: PlayedRound, due: int) -> None:
        self.felt = NO_FELT
        """Of its last step."""
        self._played, self._began = played, due
        self._looks: list[_Look] = []
        self._steps: list[Json] = []
        self._standings: Mapping[int, Standing] = {}
        self._placed: dict[int, Json] = {}  # the seats, as the page has them
        self._length = 0
        self._with_hands = 0  # how many looks there were, up to the last that showed its hands

    def add(self, felt: Felt, due: int, ms: int) -> None:
        """`due` is its time in the replay, and `ms` its time in the log."""
        played = self._played
        self._looks.append(_Look(felt, due - self._began, ms - played.ms, len(played.events)))
        if felt.state["round"] == played.number and felt.state["phase"] in _SHOWS_HANDS:
            self._with_hands = len(self._looks)

    def end_at(self, due: int) -> None:
        self._length = due - self._began

    def is_wanted(self) -> bool:
        return bool(self._looks or self._played.events or self._played.number)

    def finish(
        self,
        before: Felt,
        hindsight: Hindsight,
        scores: Mapping[int, HeardScore],
        names: Naming | None,
        players: dict[int, int],
    ) -> tuple[Json, Json]:
        """Its summary and its steps. `before` stands in if it was never on the felt."""
        played, steps, by_seat = self._played, self._steps, self._played.by_seat()
        in_play, later = self._looks[: self._with_hands], self._looks[self._with_hands :]
        for look in in_play:
            self._add_step(hindsight.corrected(look.felt), look.at, look.after, look.heard)
        hindsight.learn(played.session, scores)
        felt, _, after, shown = in_play[-1] if in_play else _Look(before, 0, 0, 0)
        rest = range(shown, len(played.events))
        unheard = [("gap", seat, text) for seat, text in closing(played, names)]
        is_late = any(score.moment > felt.moment for score in scores.values())
        needs_ending = bool(played.number and (is_late or unheard or not in_play))
        # What came late of this round is told at its end, before any podium or lobby.
        late = [at for at in rest if needs_ending and self._is_of_its_play(played.events[at])]
        others = sorted({*rest} - {*late})
        comments = [self._comment(at, names) for at in (*range(shown), *late)] + [*unheard]
        told, delay = len(comments), LAST_STEP_MS * needs_ending
        comments += [self._comment(at, names) for at in others]
        if needs_ending:
            ending = hindsight.corrected(_as_it_ended(played, by_seat, felt, names))
            at = later[0].at if later else self._length
            self._add_step(ending, at, after, told if later else len(comments))
        ending_step = steps[-1] if needs_ending else None
        for look in later:
            said = told + bisect_left(others, look.heard)
            self._add_step(hindsight.corrected(look.felt), look.at + delay, look.after, said)
        self._length += delay
        last = self.felt if steps else before
        if self._add_step(last, self._length, steps[-1]["after"] if steps else 0, len(comments)):
            self._length += LAST_STEP_MS
        summary = {
            "session": played.session,
            "round": played.number,
            "game_round": played.in_game(),
            "corrected": any(event["type"] == "corrected" for event in played.events),
            "title": round_title(played),
            "ms": played.ms,
            "length": max(self._length, steps[-1]["at"] + 1),
            "restarted": any(event["type"] == "restarted" for event in played.events),
            "hands": self._hands(by_seat, shown, ending_step or steps[-1], names, players),
        }
        return summary, {"opening": opening(played), "comments": comments, "steps": steps}

    def _is_of_its_play(self, event: Event) -> bool:
        return event.get("round") == self._played.number or event["type"] == "gap"

    def _add_step(self, felt: Felt, at: int, after: int, said: int) -> bool:
        old, last = self.felt, self._steps[-1] if self._steps else None
        step: Json = {}
        if felt.state != old.state:
            step["state"] = _differences(old.state, felt.state)
        if seats := self._seat_differences(old, felt):
            step["seats"] = seats
        if felt.chart and not (old.chart and felt.chart.drawn is old.chart.drawn):
            step["history"] = felt.chart.drawn
        self.felt = felt
        if last and not step and said == last["said"]:
            return False
        # Both times only go up, so that each names one step.
        step["at"] = max(at, last["at"] + 1) if last else 0
        step["after"] = max(after, last["after"] + 1 if last else 0)
        step["said"] = said
        self._steps.append(step)
        return True

    def _seat_differences(self, old: Felt, new: Felt) -> dict[int, Json | None]:
        """A seat that has gone is None."""
        before, seats = old.seats, new.seats
        is_private = new.state["private"] or old.state.get("private")
        if seats is before and not is_private:
            return {}
        changed = {number for number, seat in seats.items() if seat is not before.get(number)}
        found: dict[int, Json | None] = {}
        if (
            is_private
            or seats.keys() != before.keys()
            or any(_RANKED_BY(seats[number]) != _RANKED_BY(before[number]) for number in changed)
        ):
            standings = page_state.shown_standings(seats.values(), new.state)
            changed.update(number for number, _ in standings.items() - self._standings.items())
            self._standings, found = standings, dict.fromkeys(before.keys() - seats.keys())
        for number in changed:
            shown = self._placed[number] if number in before else None
            placed = self._placed[number] = page_state.placed(seats[number], self._standings)
            if fields := _differences(shown, placed):
                found[number] = fields
        return found

    def _comment(self, at: int, names: Naming | None) -> tuple[str, int, str] | None:
        event = self._played.events[at]
        if event.get("private"):
            return None
        text = event["text"] if event["type"] == "note" else sentence(self._played, at, names)
        return event["type"], event.get("seat", 0), text

    def _hands(
        self,
        by_seat: dict[int, list[Event]],
        shown: int,
        ending: Json,
        names: Naming | None,
        players: dict[int, int],
    ) -> list[tuple[int, int, int, str, str]]:
        """For each seat: it, its occupant, the step that shows its result, and that in words.

        The felt showed the first `shown` events as they came, and any others at the `ending`.
        """
        played, said, hands = self._played, [step["said"] for step in self._steps], []
        on_time = enumerate(played.events[:shown])
        results = {event["seat"]: at for at, event in on_time if event["type"] == "result"}
        for seat, player in sorted(players.items()):
            events, at = by_seat[seat], results.get(seat)
            step = ending if at is None else self._steps[bisect_right(said, at)]
            if any("private" in event for event in events):
                text = _PRIVATE
            else:
                text = result_text(played, events, seat_name(played, seat, names))
            hands.append((seat, player, step["after"], moves_text(events), text))
        return hands


def _as_it_ended(
    played: PlayedRound, by_seat: dict[int, list[Event]], felt: Felt, names: Naming | None
) -> Felt:
    """The felt at the round's results, by all that was heard of it at any time."""
    state: Json = felt.state | {
        "round": played.number,
        "game_round": played.in_game(),
        "phase": "results",
        "seconds_left": 0,
        "paused": False,
        "tally": felt.state["tally"] if felt.state["round"] == played.number else None,
    }
    for game in GAMES:
        state |= game.replayed_table(by_seat[0])
    if played.game not in (UNKNOWN, state["game"]):
        state |= {"game": played.game, "game_title": game_title(played.game), "private": False}
    state["private"] |= any("private" in event for event in played.events)
    # The scores of another game, or from before a restart, say nothing of this round.
    is_same = (felt.session, felt.state["game"]) == (played.session, state["game"])
    cleared = _OUT_OF_THE_ROUND if is_same else _OUT_OF_THE_ROUND | {"score": None}
    seats = {number: seat | cleared for number, seat in felt.seats.items()}
    for number in played.occupants:
        newcomer = {"seat": number, "name": seat_name(played, number, names), "present": True}
        seat = seats.get(number, newcomer | {"score": None} | cleared)
        seats[number] = seat | _part(by_seat[number], played.is_void)
    return Felt(state, seats, felt.chart, played.session, felt.moment if is_same else 0)


def _part(events: list[Event], is_void: bool) -> Json:
    result = result_in(events)
    state = result["state"] if result else "waiting" if is_void else "not_heard"
    game = (result or events[-1])["game"] if events else None
    return {"state": state, **hosted_game(game).replayed_seat(events, result)}


def _differences(old: Json | None, new: Json) -> Json:
    """The two have the same keys, unless there is no `old`."""
    return {key: value for key, value in new.items() if value != old[key]} if old else new
