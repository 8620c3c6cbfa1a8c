"""Follows one boot's rounds and seats, and has each game check its own part of them.

Events give each fact once. This reads every frame that says something, so one altered repeat shows.
"""

from bittable.audit.rescoring import Doubt, Rescoring
from bittable.games import GAME_OF_BLOCK, GAMES
from bittable.games.audit import Change, RoundRecord
from bittable.games.findings import Checked, Findings, Place, Unchecked
from gateway.view.boot import rounds_between
from gateway.view.follower import DealerMessage
from gateway.view.rounds import IN_PLAY
from protocol import frames
from protocol.messages import Message, Play, Result, RulesMessage, SeatMessage, TableMessage


class Evidence:
    def __init__(self, table: int, session: int, findings: Findings) -> None:
        self._place = Place(table, session, 0)
        self._findings = findings
        findings.sessions.add(session)
        self._audits = {game: game.audit(findings) for game in GAMES}
        self._rounds: list[RoundRecord] = []
        self._by_number: dict[int, RoundRecord] = {}
        self._seats: dict[int, SeatMessage] = {}
        self._table: TableMessage | None = None
        self._rescoring = Rescoring()

    def apply(self, message: DealerMessage, breaks: int) -> None:
        """`breaks` is how often the dealer's frames have been missed so far."""
        if isinstance(message, TableMessage):
            shown = self._apply_table(message, breaks)
            for audit in self._audits.values():
                audit.apply_table(message, shown, breaks)
        elif isinstance(message, RulesMessage):
            for audit in self._audits.values():
                audit.apply_rules(message, self._place_of(message), breaks)
        elif message.seat:
            self._apply_seat(message, breaks)

    def check(self) -> None:
        """Once the whole log has been read."""
        for doubt in self._rescoring.doubts:
            self._excuse(doubt)
        for record in self._rounds:
            self._findings.checked[Checked.ROUND] += 1
            for seat in () if record.void else sorted(record.seats - record.results.keys()):
                self._findings.skip(Unchecked.RESULT, record.place.at(seat))
            for audit in self._audits.values():
                audit.check(record)

    def add_second_version(self, message: Message) -> None:
        """A frame that has the same serial as the last, and other bytes."""
        what = "two different frames have one serial, so one of them has been altered"
        self._findings.mismatch(self._place_of(message), what)

    def _place_of(self, message: Message) -> Place:
        now = self._place._replace(round=self._table.round if self._table else 0)
        if not isinstance(message, SeatMessage):
            return now
        block = message.result or message.play
        return now._replace(round=block.round if block else now.round, seat=message.seat)

    def _round(self, number: int) -> RoundRecord:
        if number not in self._by_number:
            self._by_number[number] = RoundRecord(self._place._replace(round=number))
            self._rounds.append(self._by_number[number])
        return self._by_number[number]

    def _apply_table(self, table: TableMessage, breaks: int) -> RoundRecord | None:
        """Returns the round that is on show."""
        before, self._table = self._table, table
        if table.flags & frames.CORRECTED and not (before and before.flags & frames.CORRECTED):
            self._findings.corrections[self._place_of(table)] = None
        for doubt, is_excused in self._rescoring.apply_table(before, table):
            if is_excused:
                self._excuse(doubt)
            elif doubt.now.result:
                self._check_scores(doubt.before, doubt.now)
            else:
                what = "its scores were replaced, and the dealer announced no correction"
                self._findings.mismatch(self._place_of(doubt.before), what)
        if before and table.round != before.round:
            skipped = range(before.round + 1, table.round)
            self._findings.unchecked[Unchecked.ROUND] += sum(
                number not in self._by_number for number in skipped
            )
            if table.round < before.round and rounds_between(before.round, table.round) > 0:
                self._by_number = {before.round: self._round(before.round)}  # the count wrapped
        if table.ended_reason == frames.ENDED_VOID and table.ended_round in self._by_number:
            self._by_number[table.ended_round].void = True
        if table.phase not in (*IN_PLAY, frames.PHASE_RESULTS):
            return None
        record = self._round(table.round)
        if table.phase == frames.PHASE_PLAYING and record.breaks_at_start is None:
            record.breaks_at_start = breaks
        if table.phase == frames.PHASE_RESULTS and record.whole is None:
            record.whole = breaks == record.breaks_at_start and len(self._seats) >= table.seats
        return record

    def _apply_seat(self, now: SeatMessage, breaks: int) -> None:
        before, self._seats[now.seat] = self._seats.get(now.seat), now
        if not self._rescoring.keeps(before, now, breaks):
            self._check_scores(before, now)
        result = now.result
        if result and self._apply_block(now, result).results.setdefault(now.seat, result) != result:
            self._findings.mismatch(
                self._place_of(now), "the result changed after it was first given"
            )
        if now.play:
            self._apply_block(now, now.play)

    def _excuse(self, doubt: Doubt) -> None:
        now = doubt.now
        if now.result:
            self._round(now.result.round).rescored.add(now.seat)
        self._findings.skip(Unchecked.RESCORED, self._place_of(now if now.result else doubt.before))

    def _check_scores(self, before: SeatMessage | None, now: SeatMessage) -> None:
        place, result, findings = self._place_of(now), now.result, self._findings
        change = _change(before, now)
        if change is None:  # resumed, or given back after one-board play
            findings.skip(Unchecked.STANDING, place)
        elif change is Change.UNHEARD and result:
            findings.skip(GAME_OF_BLOCK[type(result)].audit.unheard_score, place)
        elif change is Change.NEXT_RESULT and before:
            due = before.results + 1 if before.results < 255 else 2
            findings.expect(place, "the count of results", now.results, due)
        if change:
            for audit in self._audits.values():
                audit.check_score(place, change, before, now)

    def _apply_block(self, seat: SeatMessage, block: Result | Play) -> RoundRecord:
        record, last = self._round(block.round), self._table.ended_round if self._table else 0
        record.seats.add(seat.seat)
        ended = last > 0 and rounds_between(block.round, last) >= 0
        self._audits[GAME_OF_BLOCK[type(block)]].apply_block(record, block, seat, ended)
        return record


def _change(before: SeatMessage | None, now: SeatMessage) -> Change | None:
    """`before` is the last that was heard of the same seat, however long ago."""
    if now.results == 0:
        return Change.UNPLAYED
    if not now.result:
        # Until its next result, the host may give it other scores without a word.
        is_same = before and not before.result and _standing(before) == _standing(now)
        return Change.NOTHING if is_same else None
    if before and before.result and before.result.round == now.result.round:
        return Change.NOTHING
    if before and _leads_to(before, now, now.result):
        return Change.NEXT_RESULT
    return Change.FIRST_RESULT if now.results == 1 else Change.UNHEARD


def _standing(seat: SeatMessage) -> tuple[int, ...]:
    return seat.results, seat.visit, seat.balance, seat.wins


def _leads_to(before: SeatMessage, now: SeatMessage, result: Result) -> bool:
    """Whether nothing but this result can have moved the scores between the two."""
    if before.play:
        return before.play.round == result.round
    follows = before.result and rounds_between(before.result.round, result.round) == 1
    return bool(follows) and now.results == before.results + 1
