"""Any game of picks, such as the quiz, on the host: what its players and spectators are shown."""

from typing import Any

from bittable.games.bot import GameBot
from bittable.games.fields import Junk, list_of, number_in, optional_number, word_in
from bittable.games.game import Hint, HostedGame
from bittable.games.generic.audit import GenericAudit
from gateway.games import GENERIC
from gateway.words import OUTCOMES, Event, Json, counted
from protocol import frames
from protocol.messages import GenericPlay, GenericResult, RulesMessage, SeatMessage, TableMessage

_VERDICTS = {frames.OUTCOME_WON: "You won! ", frames.OUTCOME_LOST: "You lost. "}


class _RandomBot(GameBot):
    def keys(self, prompt: SeatMessage, rules: RulesMessage | None) -> str:
        return str(self.random.randint(1, prompt.value))


class Generic(HostedGame):
    view, wants = GENERIC, (frames.WANT_PICK,)
    audit, bot = GenericAudit, _RandomBot

    def prompt(self, seat: SeatMessage, digits: bytes, outcome: str) -> Hint:
        text = f"Press a key from [1] to [{seat.value}]."
        return Hint("Pick an answer.", text, tuple("123456789"[: seat.value]), move="pick")

    def refusal(self, seat: SeatMessage, digits: bytes, key: str) -> str:
        return "" if "1" <= key <= str(seat.value) else f"{key} is not one of the answers."

    def waiting(self, block: GenericPlay, table: TableMessage) -> str:
        is_late = block.state == frames.STATE_TIMED_OUT and table.tally
        return "The question has closed." if is_late else super().waiting(block, table)

    def outcome(self, result: GenericResult, seat: SeatMessage, table: TableMessage) -> str:
        did = f"You picked {result.choice}" if result.choice else "You made no pick"
        right = table.tally.right_answers if table.tally else ()
        either = " or ".join(map(str, right))
        verdict = "Right! " if result.choice in right else f"The answer was {either}. "
        if not right:
            verdict = _VERDICTS.get(result.outcome, "")
        return f"{verdict}{did}, and have {counted(result.score, 'point')}."

    def frame_words(self, seat: SeatMessage, sign: str) -> str:
        return f"pick from 1 to {seat.value}" if seat.sign == frames.SIGN_PICK else ""

    def page_table(self, state: Any) -> Json:
        captions = _captions(state.get("captions"))
        if (tally := state.get("tally")) is None:
            return {"tally": None, **captions}
        options, counts = number_in(tally["options"], 2, frames.MOST_PICKS), tally["counts"]
        if counts is not None:
            counts = [number_in(count, 0, frames.SEATS) for count in list_of(counts, options)]
        right = optional_number(tally["right"], 1, options)
        shown: Json = {"options": options, "counts": counts, "right": right}
        if also := list_of(tally.get("also_right", []), options):
            shown["also_right"] = [number_in(each, 1, options) for each in also]
        return {"tally": shown, **captions}

    def replayed_table(self, events: list[Event]) -> Json:
        told = [event for event in events if event["type"] == "caption"]
        return _captions({name: value for event in told for name, value in event.items()})

    def page_seat(self, seat: Any) -> Json:
        return _result(seat.get("generic_result"))

    def replayed_seat(self, events: list[Event], result: Event | None) -> Json:
        return _result(result)


def _captions(told: Any) -> Json:
    if not told:
        return {"captions": None}
    texts = [
        told.get("prompt", ""),
        told.get("reveal", ""),
        *list_of(told.get("labels", []), frames.LONGEST_CAPTION),
    ]
    if not all(type(text) is str and len(text) <= frames.LONGEST_CAPTION for text in texts):
        raise Junk
    prompt, reveal, *labels = texts
    shown = {"prompt": prompt, "labels": labels, "reveal": reveal}
    return {"captions": shown if any(texts) else None}


def _result(result: Any) -> Json:
    if result is None or "private" in result:
        return {}
    choice = optional_number(result["choice"], 1, 255)
    outcome = word_in(result["outcome"], OUTCOMES)
    points = number_in(result["points"], -frames.MOST_SCORE - 1, frames.MOST_SCORE)
    return {"result": {"choice": choice, "outcome": outcome, "points": points}}
