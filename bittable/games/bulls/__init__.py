"""Bulls and Cows on the host: what its players and spectators are shown."""

from contextlib import suppress
from typing import Any

from bittable.games.bulls.audit import BullsAudit
from bittable.games.bulls.bot import BullsBot
from bittable.games.fields import Junk, list_of, number_in
from bittable.games.game import Hint, HostedGame
from boardkit.signs import peg_picture
from games.bulls import CODE_LENGTH, SHORT_CODE_LENGTH
from gateway.games import view_of
from gateway.games.bulls import GUESSES_SHOWN, answer_text, guess_fields
from gateway.words import LENGTH_WORDS, Event, Json, counted
from protocol import frames
from protocol.messages import BullsResult, GuessesInPlay, SeatMessage, TableMessage
from protocol.results import BULLS_NAME

_LENGTHS = {frames.WANT_GUESS: CODE_LENGTH, frames.WANT_SHORT_GUESS: SHORT_CODE_LENGTH}


class Bulls(HostedGame):
    view, wants = view_of(BULLS_NAME), tuple(_LENGTHS)
    audit, bot, function = BullsAudit, BullsBot, "guess"
    no_place = "A round goes to whoever needs the fewest turns, and you won none this time."
    legend = {peg_picture(1, 2): answer_text(1, 2)}
    meanings = {
        peg_picture(bulls, cows): f"bulls {bulls}, cows {cows}"
        for bulls in range(CODE_LENGTH + 1)
        for cows in range(not bulls, CODE_LENGTH + 1 - bulls)  # none at all is shown as 0
    }

    def prompt(self, seat: SeatMessage, digits: bytes, outcome: str) -> Hint:
        length = _LENGTHS[seat.want]
        if digits:
            typed = " ".join(digits.decode().ljust(length, "_"))
            text, keys = "[D] enters it, and [C] deletes.", ("D",) * (len(digits) == length)
            return Hint(f"Your guess: {typed}.", text, keys, move="guess")
        if isinstance(seat.play, GuessesInPlay) and seat.play.guesses:
            last = seat.play.guesses[-1]
            answer = answer_text(last.bulls, last.cows, " and ")
            return Hint(f"{last.guess} has {answer}.", "Guess again, then press [D].", move="guess")
        situation = f"Find your secret: {LENGTH_WORDS[length]} different digits from 1 to 9."
        return Hint(situation, "Type them, then press [D].", move="guess")

    def refusal(self, seat: SeatMessage, digits: bytes, key: str) -> str:
        length = _LENGTHS[seat.want]
        if key in "CD":
            is_short = key == "D" and len(digits) < length
            return f"A guess needs {LENGTH_WORDS[length]} digits." if is_short else ""
        if not "1" <= key <= "9":
            return f"{key} is never in a secret: use 1 to 9."
        if len(digits) == length:
            return f"A guess has only {LENGTH_WORDS[length]} digits."
        return f"You have used {key} already." if key.encode() in digits else ""

    def outcome(self, result: BullsResult, seat: SeatMessage, table: TableMessage) -> str:
        if result.state == frames.STATE_SOLVED:
            return f"You found {result.secret} in {counted(result.turns, 'turn')}!"
        return f"Your secret was {result.secret}."

    def frame_words(self, seat: SeatMessage, sign: str) -> str:
        return answer_text(*divmod(seat.value, 10)) if seat.sign == frames.SIGN_ANSWER else ""

    def own_round(self, block: GuessesInPlay | BullsResult, known: Json) -> Json:
        """A frame has only the latest few guesses."""
        guesses = [*known.get("guesses", ()), *map(guess_fields, block.guesses)]
        by_turn = {guess["turn"]: guess for guess in guesses if guess["turn"] <= block.turns}
        return {"guesses": [by_turn[turn] for turn in sorted(by_turn)[-GUESSES_SHOWN:]]}

    def page_table(self, state: Any) -> Json:
        digits = state.get("digits")
        return {"digits": digits if digits in LENGTH_WORDS else None}

    def page_seat(self, seat: Any) -> Json:
        guesses = list_of(seat["guesses"], GUESSES_SHOWN)
        fields = {"turns": number_in(seat["turns"], 0, 255), "guesses": list(map(_guess, guesses))}
        return fields | _result(seat["result"])

    def replayed_seat(self, events: list[Event], result: Event | None) -> Json:
        guesses = []
        for event in events:
            if event["type"] == "guess":
                with suppress(Junk):  # a damaged frame can give any number of bulls
                    guesses.append(_guess(event))
        turns = result["turns"] if result else guesses[-1]["turn"] if guesses else 0
        return {"turns": turns, "guesses": guesses[-GUESSES_SHOWN:], **_result(result)}


def _guess(guess: Any) -> Json:
    return {
        "turn": number_in(guess["turn"], 1, 255),
        "guess": _code(guess["guess"]),
        "bulls": number_in(guess["bulls"], 0, CODE_LENGTH),
        "cows": number_in(guess["cows"], 0, CODE_LENGTH),
    }


def _result(result: Any) -> Json:
    if result is None or "secret" not in result:
        return {}
    return {"result": {"secret": _code(result["secret"]), "solved": result["solved"] is True}}


def _code(value: Any) -> str:
    if type(value) is str and len(value) in LENGTH_WORDS and value.isascii() and value.isdecimal():
        return value
    raise Junk
