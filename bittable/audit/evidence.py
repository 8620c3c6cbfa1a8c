"""Gathers all that one dealer's boot said about each round, and catches it changing its story.

Events give each fact once. This reads every frame that says something, so one altered repeat shows.
"""

from dataclasses import dataclass, field

from bittable.audit.findings import Checked, Findings, Place, Unchecked
from gateway.view.follower import DealerMessage
from gateway.view.rounds import IN_PLAY, rounds_between
from gateway.words import card_names
from protocol import frames
from protocol.messages import (
    AnsweredGuess,
    GenericPlay,
    GenericResult,
    HandInPlay,
    HandResult,
    Play,
    Result,
    RulesMessage,
    SeatMessage,
    TableMessage,
    Tally,
)

Cards = tuple[int, ...]


def spell(cards: Cards) -> str:
    return " ".join(card_names(cards)) or "no cards"


@dataclass
class RoundRecord:
    place: Place
    hands: dict[int, Cards] = field(default_factory=dict)
    dealer: Cards = ()
    guesses: dict[int, dict[int, AnsweredGuess]] = field(default_factory=dict)
    pickers: set[int] = field(default_factory=set)
    results: dict[int, Result] = field(default_factory=dict)
    tally: Tally | None = None  # once it has been marked
    void: bool = False
    packs: int | None = None
    shuffles: int | None = None  # when the round ended
    missed_at_start: int | None = None
    whole: bool = False
    """No frame was missed from the players' turn to the end, so every hand was heard."""


class Evidence:
    def __init__(self, table: int, session: int, findings: Findings) -> None:
        self.rules: RulesMessage | None = None
        self.rounds: list[RoundRecord] = []
        self._place = Place(table, session, 0)
        self._findings = findings
        self._by_number: dict[int, RoundRecord] = {}
        self._seats: dict[int, SeatMessage] = {}
        self._table: TableMessage | None = None

    def apply(self, message: DealerMessage, missed: int) -> None:
        """`missed` is how many of the dealer's frames have been missed so far."""
        if isinstance(message, TableMessage):
            self._apply_table(message, missed)
        elif isinstance(message, RulesMessage):
            rules = self.rules = self.rules or message
            if (message.stick_total, message.bets) != (rules.stick_total, rules.bets):
                now = self._place._replace(round=self._table.round if self._table else 0)
                self._findings.mismatch(now, "the house rules changed without a restart")
        elif message.seat:
            self._apply_seat(message)

    def _round(self, number: int) -> RoundRecord:
        if number not in self._by_number:
            self._by_number[number] = RoundRecord(self._place._replace(round=number))
            self.rounds.append(self._by_number[number])
        return self._by_number[number]

    def _apply_table(self, table: TableMessage, missed: int) -> None:
        before, self._table = self._table, table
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
            return
        record = self._round(table.round)
        if table.phase == frames.PHASE_PLAYING and record.missed_at_start is None:
            record.missed_at_start = missed
        if table.tally and table.phase == frames.PHASE_RESULTS:
            record.tally = record.tally or table.tally
            if record.tally != table.tally:
                self._findings.mismatch(record.place, "the tally or its right answer changed")
        if table.shoe:
            record.packs = table.shoe.packs
            record.dealer = self._extend(record.place, "dealer's", record.dealer, table.shoe.dealer)
            if table.phase == frames.PHASE_RESULTS and record.shuffles is None:
                record.shuffles = table.shoe.shuffles
                record.whole = missed == record.missed_at_start and len(self._seats) >= table.seats

    def _extend(self, place: Place, whose: str, before: Cards, now: Cards) -> Cards:
        if before[: len(now)] != now[: len(before)]:
            self._findings.mismatch(
                place, f"the {whose} cards changed from {spell(before)} to {spell(now)}"
            )
        return max(before, now, key=len)

    def _apply_seat(self, message: SeatMessage) -> None:
        before, self._seats[message.seat] = self._seats.get(message.seat), message
        if message.result:
            self._apply_result(message, message.result, before)
        if message.play:
            record = self._apply_block(message.seat, message.play)
            if record.dealer and message.play.state == frames.STATE_PLAYING:
                place = record.place.at(message.seat)
                self._findings.mismatch(place, "the dealer drew before this player had finished")

    def _apply_block(self, seat: int, block: Result | Play) -> RoundRecord:
        record = self._round(block.round)
        place = record.place.at(seat)
        if isinstance(block, HandInPlay | HandResult):
            cards = block.cards if isinstance(block, HandInPlay) else block.player
            known = record.hands.get(seat, ())
            if len(cards) < len(known):
                self._findings.mismatch(place, f"{spell(known)} shrank to {spell(cards)}")
            record.hands[seat] = self._extend(place, "player's", known, cards)
        elif isinstance(block, GenericPlay | GenericResult):
            record.pickers.add(seat)
        else:
            guesses = record.guesses.setdefault(seat, {})
            for guess in block.guesses:
                if guesses.setdefault(guess.turn, guess) != guess:
                    self._findings.mismatch(place, f"guess {guess.turn} or its answer changed")
        return record

    def _apply_result(self, now: SeatMessage, result: Result, before: SeatMessage | None) -> None:
        record = self._apply_block(now.seat, result)
        place = record.place.at(now.seat)
        if isinstance(result, HandResult):
            record.dealer = self._extend(record.place, "dealer's", record.dealer, result.dealer)
        if record.results.setdefault(now.seat, result) != result:
            self._findings.mismatch(place, "the result changed after it was first given")
        if before and before.result and before.result.round == result.round:
            self._findings.expect(place, "the balance", now.balance, before.balance)
            return
        if isinstance(result, GenericResult):
            self._check_score(place, result, before)
        is_hand = isinstance(result, HandResult)
        if before and _leads_to(before, now, result):
            self._findings.checked[Checked.PAYMENT] += is_hand
            self._findings.expect(place, "the balance", now.balance, before.balance + _paid(result))
        else:
            self._findings.unchecked[Unchecked.PAYMENT] += is_hand

    def _check_score(self, place: Place, result: GenericResult, before: SeatMessage | None) -> None:
        play = before and before.play
        if isinstance(play, GenericPlay) and play.round == result.round:
            self._findings.checked[Checked.SCORE] += 1
            due = max(-frames.MOST_SCORE, min(play.score + result.points, frames.MOST_SCORE))
            self._findings.expect(place, "the score", result.score, due)
        else:
            self._findings.unchecked[Unchecked.SCORE] += 1


def _leads_to(before: SeatMessage, now: SeatMessage, result: Result) -> bool:
    """Whether nothing but this result can have moved the balance between the two."""
    if before.play:
        return before.play.round == result.round
    follows = before.result and rounds_between(before.result.round, result.round) == 1
    return bool(follows) and now.results == before.results + 1


def _paid(result: Result) -> int:
    if not isinstance(result, HandResult):
        return 0
    return result.bet if result.player_won else -result.bet
