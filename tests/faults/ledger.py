"""The true story of one run of one dealer, kept from every frame that it sent, lost or not.

It never looks inside the dealer. Each change in a seat must be explained by the rules, or by a
move that the seat's own board put on the air.
"""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace

from games.blackjack import outcome, total
from games.bulls import bulls_and_cows
from protocol import frames
from protocol.messages import (
    BullsResult,
    GenericPlay,
    GenericResult,
    HandInPlay,
    HandResult,
    RulesMessage,
    TableMessage,
    Tally,
)
from tests.faults import picks
from tests.faults.promises import Promise
from tests.faults.seating import Seating

_CLEARING_MS = 4000  # every seat has been sent afresh by then


@dataclass
class Part:
    """A seat's share of a round."""

    cards: tuple = ()
    guesses: list = field(default_factory=list)
    state: int = frames.STATE_PLAYING
    result: HandResult | BullsResult | GenericResult | None = None
    sent: set = field(default_factory=set)  # its picks: a board that resets may make another
    pick: int = 0  # the one that counted
    score: int = 0  # before the result
    balance: int = 0  # after the result


@dataclass
class Round:
    game: int
    packs: int = 0
    dealer: tuple = ()
    reason: int = 0
    tally: Tally | None = None
    parts: dict = field(default_factory=lambda: defaultdict(Part))


@dataclass
class SeatRecord:
    last: object = None  # its latest frame
    promised: object = None  # what a CROWD frame has since said of it
    owner: str | None = None
    owners: set = field(default_factory=set)  # all that it has had
    balance: int = 0
    balances: set = field(default_factory=set)  # all that it has had
    score: int | None = None  # in the quiz; None until it has been said
    settled: list = field(default_factory=list)  # rounds; None where the standing began afresh
    moved_ms: float = -1
    settled_ms: float = -1


class Ledger:
    def __init__(self, dealer, tally, saved, saved_owners, capacity):
        self.dealer = dealer
        self.table = self.rules = None
        self.rounds = {}
        self.seats = defaultdict(SeatRecord)
        self.owners = {}  # by token
        self.asked = defaultdict(set)  # by seat and prompt: each move's kind and guess
        self.counted = set()  # of seat and prompt
        self.seating = Seating(saved_owners, capacity)
        self.confirmed_ms = -_CLEARING_MS  # when the dealer's A was last pressed after A and B
        self._tally = tally
        self._saved = saved  # by seat: the balances that its SD card may hold
        self.flags_seen = 0
        self._lent = 0  # seat 1's balance, while one-board play has that seat

    def apply(self, message, size, ms):
        if isinstance(message, TableMessage):
            self._apply_table(message, size)
            self.seating.see_table(message, ms)
        elif isinstance(message, RulesMessage):
            self.rules = message
        elif message.seat:
            self._apply_seat(message, size, ms)

    def apply_answer(self, answer):
        """Returns the seat as its player must now take it to be. The next SEAT frame must agree."""
        record = self.seats[answer.seat]
        last = record.promised or record.last
        prompt = last.prompt - (last.prompt - answer.answered) % 256
        is_known = (answer.seat, prompt) in self.counted or (answer.seat, prompt) in self.asked
        Promise.ONCE.require(is_known, "an answer to no move", last, answer)
        self.counted.add((answer.seat, prompt))
        told = {name: getattr(answer, name) for name in ("answered", "want", "sign", "value")}
        record.promised = replace(last, prompt=prompt + 1, **told)
        return record.promised

    def _is_solo(self):
        return bool(self.table and self.table.flags & frames.SOLO)

    def _apply_table(self, table, size):
        was_solo, self.table = self._is_solo(), table
        self.flags_seen |= table.flags
        if was_solo != self._is_solo():
            first = self.seats[1]
            first.balance, self._lent = self._lent if was_solo else 0, first.balance
            first.settled.append(None)
        if table.round and table.round not in self.rounds:
            self.rounds[table.round] = Round(table.game, table.shoe.packs if table.shoe else 0)
            self._tally["rounds"] += 1
        if table.ended_round:
            self.rounds[table.ended_round].reason = table.ended_reason
        shoe_size = 3 + len(table.shoe.dealer) if table.shoe else 0
        block_size = picks.table_block_size(table) if table.name else shoe_size
        if table.tally:
            picks.see_tally(self.rounds[table.round], table)
        Promise.SECRET.require(size == frames.TABLE_SIZE + 1 + block_size, "stray bytes", table)
        if table.shoe and table.shoe.dealer:
            this = self.rounds[table.round]
            deciding = any(part.state == frames.STATE_PLAYING for part in this.parts.values())
            Promise.SECRET.require(not deciding, "the dealer drew early", table)
            this.dealer = table.shoe.dealer
            self._count_cards(this)

    def _apply_seat(self, now, size, ms):
        record = self.seats[now.seat]
        before, record.last = record.last, now
        promised, record.promised = record.promised, None
        if promised:
            told = [(s.prompt, s.answered, s.want, s.sign, s.value) for s in (promised, now)]
            kept = told[0] == told[1] or now.prompt > promised.prompt
            Promise.KEPT.require(kept, "not what the crowd was told", promised, now)
        if not before and now.balance in self._saved.get(now.seat, ()):
            record.balance = now.balance
        handed_over = self._check_owner(record, before, now, ms)
        _check_no_leak(now, size)
        settled = now.result if now.result != (before and before.result) else None
        blocks = [block for block in (settled, now.play) if block]
        moves = [move for block in blocks for move in self._grow(now, block, before)]
        if before and not self._is_solo() and self._check_moves(before, now, moves):
            record.moved_ms = ms
        if settled:
            self._settle(record, now)
            record.settled_ms = ms
        elif handed_over or not now.results and ms < self.confirmed_ms + _CLEARING_MS:
            record.balance, record.score = 0, None if self._saved or self._is_solo() else 0
            record.settled.append(None)
        Promise.BALANCE.require(now.balance == record.balance, f"not {record.balance}", now)
        Promise.BALANCE.require(now.results or not now.wins, "a win with no result", now)
        if isinstance(now.play, GenericPlay) and record.score is not None:
            Promise.BALANCE.require(now.play.score == record.score, f"not {record.score}", now)
        record.balances.add(now.balance)
        if before:
            self._check_kept(before, now)

    def _check_owner(self, record, before, now, ms):
        """Say whether the seat has changed hands."""
        owner = self.owners.get(now.token)
        Promise.SEATS.require(owner or not now.token, "no board sent this boot that token", now)
        if owner in (None, record.owner):
            return False
        taken = record.owner and before.visit & 1 and before.token
        Promise.SEATS.require(not taken, "given away under its player", before, now)
        twice = any(other.owner == owner for other in self.seats.values())
        Promise.SEATS.require(not twice, f"{owner} has two seats", now)
        record.owners.add(owner)
        self.seating.see_new_owner(now, owner, ms)
        resumed_for_another = record.owner is None and not now.results
        handed_over, record.owner = record.owner is not None, owner
        self._tally["seats handed over"] += handed_over
        return handed_over or resumed_for_another

    def _grow(self, now, block, before):
        """Bring the seat's part up to this block, and return the moves that that takes."""
        this = self.rounds[block.round]
        part, moves = this.parts[now.seat], []
        Promise.ONCE.require(not part.result, "a settled round goes on", part, now)
        if isinstance(block, HandInPlay | HandResult):
            cards = block.cards if isinstance(block, HandInPlay) else block.player
            Promise.KEPT.require(cards[: len(part.cards)] == part.cards, "cards changed", part, now)
            moves += [(frames.TWIST, None)] * (len(cards) - max(2, len(part.cards)))
            if cards != part.cards:
                part.cards = cards
                self._count_cards(this)
        elif isinstance(block, GenericPlay | GenericResult):
            if isinstance(block, GenericPlay):
                part.score = block.score
            if block.state == frames.STATE_ANSWERED and not part.sent:
                asked = self.asked.get((now.seat, before.prompt), ())
                part.sent = {pick for kind, pick in asked if kind == frames.PICK}
                moves.append((frames.PICK, min(part.sent, default=None)))
                self._tally["picks"] += 1
        else:
            for guess in block.guesses:
                if guess.turn > len(part.guesses):
                    part.guesses.append(guess)
                    moves.append((frames.GUESS, guess.guess))
                Promise.KEPT.require(part.guesses[-1].turn == len(part.guesses), "skipped", now)
                Promise.KEPT.require(part.guesses[guess.turn - 1] == guess, "changed", part, now)
            Promise.KEPT.require(block.turns == len(part.guesses), "turns differ", part, now)
        if part.state != frames.STATE_PLAYING:
            Promise.KEPT.require(block.state == part.state and not moves, "reopened", part, now)
        elif block.state == frames.STATE_STUCK:
            moves.append((frames.STICK, None))
        elif block.state == frames.STATE_GAVE_UP:
            moves.append((frames.GIVE_UP, None))
        part.state = block.state
        return moves

    def _count_cards(self, this):
        cards = Counter(this.dealer)
        for part in this.parts.values():
            cards.update(part.cards)
        Promise.CARDS.require(max(cards.values()) <= this.packs, "too many of one card", this)

    def _check_kept(self, before, now):
        Promise.ONCE.require(now.prompt >= before.prompt, "a prompt came again", before, now)
        if before.play and not (now.play and now.play.round == before.play.round):
            this = self.rounds[before.play.round]
            closed = this.parts[now.seat].result or this.reason == frames.ENDED_VOID
            Promise.KEPT.require(closed, "play vanished without a result", before, now)

    def _check_moves(self, before, now, moves):
        """Say whether a move has counted. Only the prompt last sent can have been answered."""
        prompt = (now.seat, before.prompt)
        if not moves and now.answered == before.answered:
            return False
        asked = self.asked.pop(prompt, set())
        Promise.ONCE.require(
            asked and len(moves) <= 1 and set(moves) <= asked and now.prompt > before.prompt,
            f"the seat made {moves}, and its board asked for {asked or 'nothing'}", before, now,
        )  # fmt: skip
        Promise.KEPT.require(now.answered == before.prompt & 255, "not confirmed", before, now)
        if not moves and before.play and before.play.state == frames.STATE_PLAYING:
            void = self.rounds[before.play.round].reason == frames.ENDED_VOID
            Promise.KEPT.require(void, "confirmed, but nothing happened", before, now)
        self.counted.add(prompt)
        self._tally["moves"] += 1
        return bool(moves)

    def _settle(self, record, now):
        result = now.result
        this = self.rounds[result.round]
        part = this.parts[now.seat]
        if isinstance(result, HandResult):
            hand, dealer = bytes(part.cards), bytes(this.dealer)
            due = (*outcome(hand, dealer), self.rules.bets[hand[0] % 13], total(hand), this.dealer)
            paid = (result.player_won, result.by, result.bet, result.player_total, result.dealer)
            Promise.BALANCE.require(paid == due, f"the rules give {due}", now)
            record.balance += result.bet if result.player_won else -result.bet
        elif isinstance(result, GenericResult):
            picks.check_result(this, part, now)
            record.score = result.score
        else:
            for guess in part.guesses:
                answer = bulls_and_cows(result.secret.encode(), guess.guess.encode())
                Promise.KEPT.require(answer == (guess.bulls, guess.cows), "wrong answer", part, now)
        part.result, part.balance = result, record.balance
        record.settled.append(result.round)
        self._tally["results"] += 1


def _check_no_leak(seat, size):
    """A secret cannot be searched for, since any two bytes turn up by chance. So instead, every
    byte of a frame in play must be accounted for."""
    play, result = seat.play, seat.result
    expected = frames.SEAT_SIZE + _block_size(result) + _block_size(play)
    Promise.SECRET.require(size == expected, "stray bytes", seat)
    if isinstance(result, BullsResult):
        Promise.SECRET.require(result.state != frames.STATE_PLAYING, "still being guessed", seat)
    if isinstance(play, GenericPlay):
        Promise.SECRET.require(seat.want or not seat.value, "a value beside a pick", seat)
    elif play and not isinstance(play, HandInPlay):
        answers = {10 * guess.bulls + guess.cows for guess in play.guesses[-1:]}
        Promise.SECRET.require(seat.value in answers | {0}, "a value that is no answer", seat)


def _block_size(block):
    if block is None:
        return 1
    if isinstance(block, HandInPlay):
        return frames.BLOCK_HEAD_SIZE + len(block.cards)
    if isinstance(block, HandResult):
        return frames.BLOCK_HEAD_SIZE + 5 + len(block.player) + len(block.dealer)
    if isinstance(block, GenericPlay):
        return frames.BLOCK_HEAD_SIZE + 2
    if isinstance(block, GenericResult):
        return frames.BLOCK_HEAD_SIZE + 6 + len(block.name)
    fixed = 3 if isinstance(block, BullsResult) else 1
    return frames.BLOCK_HEAD_SIZE + fixed + frames.GUESS_SIZE * len(block.guesses)
