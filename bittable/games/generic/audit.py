"""A generic game's rules are not known, so this checks its sums, and its tally if it has one."""

from collections import Counter

from bittable.games.audit import Change, GameAudit, RoundRecord
from bittable.games.findings import Checked, Findings, Place, Unchecked
from gateway.words import OUTCOMES, counted
from protocol.frames import MOST_SCORE, PHASE_RESULTS
from protocol.messages import GenericPlay, GenericResult, SeatMessage, TableMessage, Tally


class GenericAudit(GameAudit):
    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._tallies: dict[RoundRecord, Tally] = {}  # once they have been marked

    def apply_table(self, table: TableMessage, shown: RoundRecord | None, breaks: int) -> None:
        tally = table.tally if table.phase == PHASE_RESULTS else None
        if shown and tally and self._tallies.setdefault(shown, tally) != tally:
            self._findings.mismatch(shown.place, "the tally or its right answer changed")

    def check_score(
        self, place: Place, change: Change, before: SeatMessage | None, now: SeatMessage
    ) -> None:
        result, play = now.result, before and before.play
        if not isinstance(result, GenericResult) or change in (Change.UNPLAYED, Change.NOTHING):
            return
        if isinstance(play, GenericPlay) and play.round == result.round:
            self._findings.checked[Checked.SCORE] += 1
            due = max(-MOST_SCORE, min(play.score + result.points, MOST_SCORE))
            self._findings.expect(place, "the score", result.score, due)
        else:
            self._findings.skip(Unchecked.SCORE, place)

    def apply_block(
        self, record: RoundRecord, block: object, seat: SeatMessage, ended: bool
    ) -> None:
        if not isinstance(block, GenericPlay):
            return
        place, result = record.place.at(seat.seat), seat.result
        if isinstance(result, GenericResult) and result.game == block.game:
            self._findings.expect(place, "the score", block.score, result.score)
        elif seat.results == 0:
            self._findings.expect(place, "the score before any result", block.score, 0)

    def check(self, record: RoundRecord) -> None:
        """A result that was not heard can only leave a count short."""
        if not (tally := self._tallies.get(record)):
            return
        findings, picks = self._findings, Counter[int]()
        findings.checked[Checked.TALLY] += 1
        for seat, result in record.results.items():
            if isinstance(result, GenericResult) and result.choice:
                picks[result.choice] += 1
                right = tally.right_answers
                due = "won" if result.choice in right else "lost" if right else "none"
                what = f"the outcome of answer {result.choice}"
                findings.expect(record.place.at(seat), what, OUTCOMES[result.outcome], due)
        counts = dict(enumerate(tally.counts, 1))
        for choice, heard in sorted(picks.items()):
            if heard > (count := counts.get(choice, 0)):
                what = f"answer {choice} is in {counted(heard, 'result')}"
                findings.mismatch(record.place, f"{what}, and the tally has {count}")
