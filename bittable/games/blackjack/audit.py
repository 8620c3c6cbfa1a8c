"""Works out each hand, draw and payment again by games/blackjack.py, and compares."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from math import ceil

from bittable.games.audit import Change, GameAudit, RoundRecord
from bittable.games.blackjack.terms import Terms, TermsInForce
from bittable.games.findings import Checked, Findings, Place, Unchecked
from games.blackjack import (
    BONUS,
    LOSS,
    MOST_CARDS,
    PUSH,
    WIN,
    is_blackjack,
    is_bust,
    outcome,
    payout,
    total,
    winnings,
)
from games.cards import FACES, card_name
from games.house import PAYS_3_TO_2, TIES_PUSH
from games.shoe import PLAYERS_PER_PACK
from gateway.view.boot import rounds_between
from gateway.view.seat import RESULT_COUNTS
from gateway.words import card_names, counted
from protocol import frames
from protocol.messages import HandInPlay, HandResult, RulesMessage, SeatMessage, TableMessage
from protocol.results import WON_BY

Cards = tuple[int, ...]
_PAYOUTS = {LOSS: "a loss", PUSH: "a push", WIN: "1 to 1", BONUS: "3 to 2"}


@dataclass
class _Deal:
    hands: dict[int, Cards] = field(default_factory=dict)
    dealer: Cards = ()
    packs: int | None = None
    shuffles: int | None = None  # when the round ended


class BlackjackAudit(GameAudit):
    unheard_score = Unchecked.PAYMENT

    def __init__(self, findings: Findings) -> None:
        super().__init__(findings)
        self._deals: defaultdict[RoundRecord, _Deal] = defaultdict(_Deal)
        self._dealt: defaultdict[int, Counter[int]] = defaultdict(Counter)  # by shuffle
        self._terms = TermsInForce()
        self._stick_totals: list[int] = []  # an honest boot has only one

    def apply_rules(self, rules: RulesMessage, place: Place, breaks: int) -> None:
        if rules.stick_total not in self._stick_totals:
            self._stick_totals.append(rules.stick_total)
            if len(self._stick_totals) > 1:
                self._findings.mismatch(place, "the house rules changed without a restart")
        self._terms.apply_rules(Terms(rules.bets, rules.house), breaks)

    def apply_table(self, table: TableMessage, shown: RoundRecord | None, breaks: int) -> None:
        if shown and table.shoe:
            deal = self._deals[shown]
            deal.packs = table.shoe.packs
            deal.dealer = self._extend(shown.place, "dealer's", deal.dealer, table.shoe.dealer)
            if table.phase == frames.PHASE_RESULTS and deal.shuffles is None:
                deal.shuffles = table.shoe.shuffles
        if self._terms.apply_table(table, breaks):
            place = Place(table.table, table.header.boot, table.round)
            self._findings.mismatch(place, "the bets or the house rules changed in mid-game")

    def apply_block(
        self, record: RoundRecord, block: HandInPlay | HandResult, seat: SeatMessage, ended: bool
    ) -> None:
        deal, place = self._deals[record], record.place.at(seat.seat)
        cards = block.cards if isinstance(block, HandInPlay) else block.player
        known = deal.hands.get(seat.seat, ())
        if len(cards) < len(known):
            self._findings.mismatch(place, f"{_spell(known)} shrank to {_spell(cards)}")
        deal.hands[seat.seat] = self._extend(place, "player's", known, cards)
        if isinstance(block, HandResult):
            deal.dealer = self._extend(record.place, "dealer's", deal.dealer, block.dealer)
        elif deal.dealer and block.state == frames.STATE_PLAYING:
            self._findings.mismatch(place, "the dealer drew before this player had finished")

    def _extend(self, place: Place, whose: str, before: Cards, now: Cards) -> Cards:
        if before[: len(now)] != now[: len(before)]:
            what = f"the {whose} cards changed from {_spell(before)} to {_spell(now)}"
            self._findings.mismatch(place, what)
        return max(before, now, key=len)

    def check_score(
        self, place: Place, change: Change, before: SeatMessage | None, now: SeatMessage
    ) -> None:
        findings = self._findings
        if change is Change.UNPLAYED:
            findings.expect(place, "the balance before any result", now.balance, 0)
        elif change is Change.NOTHING and before and now.balance != before.balance:
            went = f"from {before.balance} to {now.balance}"
            findings.mismatch(place, f"the balance went {went} with no new result")
        elif change is Change.UNHEARD and before:
            self._check_reach(place, before, now)
        elif change in (Change.NEXT_RESULT, Change.FIRST_RESULT):
            start = before.balance if before and change is Change.NEXT_RESULT else 0
            findings.checked[Checked.PAYMENT] += isinstance(now.result, HandResult)
            findings.expect(place, "the balance", now.balance, start + _paid(now))

    def _check_reach(self, place: Place, before: SeatMessage, now: SeatMessage) -> None:
        """Results that were not heard can each have moved the balance only by the highest bet."""
        block = before.result or before.play
        rounds = rounds_between(block.round, now.result.round) if block and now.result else 0
        if not block or before.visit != now.visit or not 0 < rounds < RESULT_COUNTS:
            return
        in_force = [self._terms.of(block.round + step) for step in range(rounds)]
        if None in in_force:
            return
        top_bet = max(
            winnings(max(bets), BONUS if house & PAYS_3_TO_2 else WIN)
            for bets, house in filter(None, in_force)
        )
        start = now.balance - _paid(now)
        unheard = (now.results - before.results - 1) % RESULT_COUNTS
        if_cleared = min(now.results - 1, rounds) * top_bet
        if abs(start - before.balance) > min(unheard, rounds) * top_bet and abs(start) > if_cleared:
            went = f"the balance went from {before.balance} to {now.balance}"
            self._findings.mismatch(place, f"{went}, more than the bets between allow")

    def check(self, record: RoundRecord) -> None:
        deal = self._deals.get(record)
        if not deal or not deal.hands:
            return
        for seat, result in record.results.items():
            if isinstance(result, HandResult):
                _check_hand(record.place.at(seat), result, deal.dealer, self._findings)
                self._check_terms(record.place.at(seat), result)
        _check_draw(record, deal, next(iter(self._stick_totals), None), self._findings)
        _check_shoe(record, deal, self._dealt, self._findings)

    def _check_terms(self, place: Place, result: HandResult) -> None:
        """Where the round's are not known, a hand passes if it fits all that were ever heard."""
        first, hands = result.player[0], (bytes(result.player), bytes(result.dealer))
        terms, findings = self._terms.of(place.round), self._findings
        if terms:
            findings.expect(
                place, f"the bet on {card_name(first)}", result.bet, terms.bets[first % FACES]
            )
        elif {
            (bets[first % FACES], payout(*hands, house)) for bets, house in self._terms.heard
        } != {(result.bet, result.payout)}:
            findings.unchecked[Unchecked.RULES] += 1
        possible = (terms.house,) if terms else (0, TIES_PUSH | PAYS_3_TO_2)
        due = [payout(*hands, house) for house in possible]
        if result.payout not in due and result.player_won == (due[0] > 0):  # or it is told already
            findings.expect(place, "the payout", _PAYOUTS[result.payout], _PAYOUTS[due[0]])


def _spell(cards: Cards) -> str:
    return " ".join(card_names(cards)) or "no cards"


def _paid(seat: SeatMessage) -> int:
    return seat.result.winnings if isinstance(seat.result, HandResult) else 0


def _check_hand(place: Place, result: HandResult, drawn: Cards, findings: Findings) -> None:
    findings.checked[Checked.HAND] += 1
    hand, dealer = bytes(result.player), bytes(result.dealer)
    mine, theirs = _spell(result.player), _spell(result.dealer)
    findings.expect(place, f"the total of {mine}", result.player_total, total(hand))
    findings.expect(place, f"the dealer's total of {theirs}", result.dealer_total, total(dealer))
    findings.expect(
        place,
        f"the winner of {mine} against {theirs}",
        _winner(result.player_won, result.by),
        _winner(*outcome(hand, dealer)),
    )
    if is_bust(hand[:-1]):
        findings.mismatch(place, f"{mine} took a card after it was bust")
    if (result.state == frames.STATE_BUST) != is_bust(hand):
        findings.mismatch(place, f"{mine} is {'not ' * is_bust(hand)}called bust")
    if not is_bust(hand) and (result.dealer != drawn or not drawn):
        findings.mismatch(
            place, f"it was settled against {theirs}, and the dealer drew {_spell(drawn)}"
        )


def _winner(player_won: bool, by: int) -> str:
    return f"the {'player' if player_won else 'dealer'} by {WON_BY[by]}"


def _check_draw(
    record: RoundRecord, deal: _Deal, stick_total: int | None, findings: Findings
) -> None:
    dealer, place, drawn = bytes(deal.dealer), record.place, _spell(deal.dealer)
    if not dealer:
        return
    if stick_total is None:
        findings.unchecked[Unchecked.RULES] += 1
        return
    for held in range(2, len(dealer)):
        if total(dealer[:held]) >= stick_total:
            what = f"the dealer drew on {total(dealer[:held])} ({drawn})"
            findings.mismatch(place, f"{what}, but sticks at {stick_total}")
    settled = [bytes(r.player) for r in record.results.values() if isinstance(r, HandResult)]
    if not all(map(is_bust, settled)):  # so the dealer had finished
        must_draw = len(dealer) < MOST_CARDS and total(dealer) < stick_total
        rivals = any(not is_bust(hand) and not is_blackjack(hand) for hand in settled)
        if len(dealer) < 2 or must_draw and rivals:
            what = f"the dealer stopped on {total(dealer)} ({drawn})"
            findings.mismatch(place, f"{what}, but sticks at {stick_total}")
    still_in = [hand for hand in map(bytes, deal.hands.values()) if not is_bust(hand)]
    if not still_in or len(dealer) > 2 and all(map(is_blackjack, still_in)):
        if not record.whole:
            findings.skip(Unchecked.DRAW, place)
            return
        findings.mismatch(place, f"the dealer drew {drawn} with no hand left to beat")
    findings.checked[Checked.DRAW] += 1


def _check_shoe(
    record: RoundRecord, deal: _Deal, dealt: dict[int, Counter[int]], findings: Findings
) -> None:
    """A shuffle leaves out the cards on the table, so a round counts towards its last shuffle."""
    if deal.shuffles is None:
        findings.skip(Unchecked.SHOE, record.place)
    if deal.packs is None:
        return
    if record.whole:
        packs = ceil(len(deal.hands) / PLAYERS_PER_PACK)
        findings.expect(record.place, "the number of packs", deal.packs, packs)
    seen = Counter[int]() if deal.shuffles is None else dealt[deal.shuffles]
    for card in sum(deal.hands.values(), deal.dealer):
        findings.checked[Checked.CARD] += 1
        seen[card] += 1
        if seen[card] > deal.packs:
            findings.mismatch(
                record.place,
                f"{card_name(card)} was dealt {seen[card]} times between shuffles, "
                f"from {counted(deal.packs, 'pack')}",
            )
