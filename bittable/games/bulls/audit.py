"""Works out each answer and each win again by games/bulls.py, and compares."""

from collections import defaultdict
from dataclasses import dataclass, field

from bittable.games.audit import Change, GameAudit, RoundRecord
from bittable.games.findings import Checked, Findings, Place, Unchecked
from games.bulls import bulls_and_cows, is_valid_guess
from gateway.games.bulls import answer_text
from gateway.words import LENGTH_WORDS
from protocol import frames
from protocol.messages import (
    AnsweredGuess,
    BullsResult,
    GuessesInPlay,
    Result,
    SeatMessage,
    TableMessage,
)

MOST_WINS = 255  # that a frame can hold


@dataclass
class _Player:
    """In one round."""

    guesses: dict[int, AnsweredGuess] = field(default_factory=dict)  # by turn
    wins_before: int | None = None
    wins_after: int | None = None


class BullsAudit(GameAudit):
    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._races: defaultdict[RoundRecord, dict[int, _Player]] = defaultdict(dict)
        self._digits: dict[RoundRecord, int] = {}

    def apply_table(self, table: TableMessage, shown: RoundRecord | None, breaks: int) -> None:
        if shown and table.digits and self._digits.setdefault(shown, table.digits) != table.digits:
            self._findings.mismatch(shown.place, "the number of digits changed in mid-round")

    def check_score(
        self, place: Place, change: Change, before: SeatMessage | None, now: SeatMessage
    ) -> None:
        """A win is counted when its race ends, so it may first be heard with the next result."""
        findings = self._findings
        if change is Change.UNPLAYED:
            findings.expect(place, "the count of wins before any result", now.wins, 0)
        elif change is Change.FIRST_RESULT and now.wins > _is_solved(now.result):
            findings.mismatch(place, f"the count of wins is {now.wins} after one result")
        elif change in (Change.NOTHING, Change.NEXT_RESULT) and before and now.wins != before.wins:
            solved = {r.round for r in (before.result, now.result) if r and _is_solved(r)}
            if not 0 < now.wins - before.wins <= len(solved):
                findings.mismatch(place, f"the count of wins went from {before.wins} to {now.wins}")

    def apply_block(
        self,
        record: RoundRecord,
        block: GuessesInPlay | BullsResult,
        seat: SeatMessage,
        ended: bool,
    ) -> None:
        player = self._races[record].setdefault(seat.seat, _Player())
        for guess in block.guesses:
            if player.guesses.setdefault(guess.turn, guess) != guess:
                what = f"guess {guess.turn} or its answer changed"
                self._findings.mismatch(record.place.at(seat.seat), what)
        if isinstance(block, GuessesInPlay):
            player.wins_before = seat.wins
        elif ended:
            player.wins_after = seat.wins

    def check(self, record: RoundRecord) -> None:
        if not (players := self._races.get(record)):
            return
        for seat, player in players.items():
            place, result = record.place.at(seat), record.results.get(seat)
            if isinstance(result, BullsResult):
                digits = self._digits.setdefault(record, len(result.secret))
                _check_race(place, result, player.guesses, digits, self._findings)
            else:
                self._findings.skip(Unchecked.SECRET, place, len(player.guesses))
        _check_winners(record, players, self._findings)


def _is_solved(result: Result | None) -> bool:
    return isinstance(result, BullsResult) and result.state == frames.STATE_SOLVED


def _check_race(
    place: Place,
    result: BullsResult,
    guesses: dict[int, AnsweredGuess],
    digits: int,
    findings: Findings,
) -> None:
    secret = result.secret.encode()
    findings.skip(Unchecked.GUESS, place, result.turns - len(guesses))
    for code in (result.secret, *(guess.guess for guess in guesses.values())):
        if not is_valid_guess(code.encode(), digits):
            findings.mismatch(
                place, f"{code} is not {LENGTH_WORDS[digits]} different digits from 1 to 9"
            )
    for turn, guess in guesses.items():
        findings.checked[Checked.ANSWER] += 1
        findings.expect(
            place,
            f"the answer to {guess.guess}, with the secret {result.secret},",
            answer_text(guess.bulls, guess.cows, " and "),
            answer_text(*bulls_and_cows(secret, guess.guess.encode()), " and "),
        )
        if turn > result.turns or guess.bulls == digits and turn < result.turns:
            findings.mismatch(place, f"{result.turns} turns does not fit guess {turn}")
    last = guesses.get(result.turns)
    solved = last is not None and last.guess == result.secret
    if solved != (result.state == frames.STATE_SOLVED):
        findings.mismatch(place, f"{result.secret} is {'not ' * solved}called solved")


def _check_winners(record: RoundRecord, players: dict[int, _Player], findings: Findings) -> None:
    """Those who solved in the fewest turns each gain a win. An unheard player may have done so."""
    turns = {
        seat: result.turns
        for seat, result in record.results.items()
        if isinstance(result, BullsResult) and result.state == frames.STATE_SOLVED
    }
    all_heard = record.whole and players.keys() <= record.results.keys()
    for seat, fewest in turns.items():
        is_best = fewest == min(turns.values())
        before = None if seat in record.rescored else players[seat].wins_before
        after = players[seat].wins_after
        if before is None or after is None or is_best and after == before and not all_heard:
            findings.skip(Unchecked.WINS, record.place.at(seat))
        else:
            findings.checked[Checked.WINS] += 1
            due = min(before + is_best, MOST_WINS)
            findings.expect(record.place.at(seat), "the count of wins", after, due)
