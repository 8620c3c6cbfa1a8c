"""Adds up a file of results, for each player and for each first card."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from bittable.lab.results import BlackjackRow, BullsRow, ResultRow
from bittable.lab.tally import RoundTotal, Winnings
from bittable.strategy.odds import Worth, can_choose, first_card_worths, odds_against
from games.blackjack import BONUS, PUSH, winnings
from games.cards import FACES
from games.house import PAYS_3_TO_2, TIES_PUSH
from gateway.view.people import Naming, Stretch, label, person
from gateway.words import LOCAL_SITE

_RULE_SHOWN_BY = {PUSH: TIES_PUSH, BONUS: PAYS_3_TO_2}


class Player(NamedTuple):
    """Where someone first sat. Without boards to go by, each session's seats are kept apart."""

    session: int  # counted from 1, in the order of the file
    seat: int
    before: int = 0  # how many others first sat there


Table = tuple[str, int]  # its site and number


def _table_of(result: ResultRow) -> Table:
    return result.stretch.site if result.stretch else LOCAL_SITE, result.table


class Step(NamedTuple):
    session: int
    round: int
    won: bool
    winnings: int
    expected: float  # by best play, from the same first card and bet


_round_of = attrgetter("session", "round")


@dataclass
class BlackjackRecord:
    steps: list[Step] = field(default_factory=list)
    choices: int = 0
    best_choices: int = 0
    cost_of_mistakes: float = 0.0

    @cached_property
    def in_order(self) -> list[Step]:
        """A spreadsheet may have sorted the rows."""
        return sorted(self.steps, key=_round_of)

    @cached_property
    def tally(self) -> Winnings:
        rounds: Counter[RoundTotal] = Counter()
        for _, together in groupby(self.in_order, _round_of):
            steps = list(together)
            won, points = sum([step.won for step in steps]), sum([step.winnings for step in steps])
            rounds[RoundTotal(len(steps), won, points)] += 1
        return Winnings(rounds)

    @property
    def expected(self) -> float:
        return sum(step.expected for step in self.steps)

    @property
    def parts(self) -> tuple[int, int, int]:
        """Best play, mistakes and luck, in whole points that add up to the winnings."""
        expected, mistakes = round(self.expected), -round(self.cost_of_mistakes)
        return expected, mistakes, self.tally.winnings - expected - mistakes


@dataclass
class BullsRecord:
    rounds: int = 0
    turns: Counter[int] = field(default_factory=Counter)  # of the rounds solved

    @property
    def average(self) -> float | None:
        return sum(self.turns.elements()) / self.turns.total() if self.turns else None


@dataclass
class TableRecord:
    players: set[Player] = field(default_factory=set)
    sessions: set[int] = field(default_factory=set)
    blackjack: BlackjackRecord = field(default_factory=BlackjackRecord)
    bulls: BullsRecord = field(default_factory=BullsRecord)


class Study:
    def __init__(self, results: Iterable[ResultRow], names: Naming | None = None) -> None:
        self._names = names
        self._players: dict[Hashable, Player] = {}
        self._first_seats: Counter[tuple[int, int]] = Counter()
        self._stretches: defaultdict[Player, list[Stretch]] = defaultdict(list)
        self.sessions: dict[tuple[Table, int], int] = {}  # by table and the dealer's boot id
        self.tables: defaultdict[Table, TableRecord] = defaultdict(TableRecord)
        self.blackjack: defaultdict[Player, BlackjackRecord] = defaultdict(BlackjackRecord)
        self.bulls: defaultdict[Player, BullsRecord] = defaultdict(BullsRecord)
        self.has_short_secrets = False
        self.all_hands, self.all_secrets = BlackjackRecord(), BullsRecord()
        self.by_first_card = [BlackjackRecord() for _ in range(FACES)]
        hands = []
        shown: defaultdict[int, int] = defaultdict(int)  # the house rules of each session's hands
        for result in results:
            table = _table_of(result)
            session = self.sessions.setdefault((table, result.session), len(self.sessions) + 1)
            player = self._player(session, result)
            self.tables[table].players.add(player)
            self.tables[table].sessions.add(session)
            if isinstance(result, BlackjackRow):
                hands.append((player, session, result))
                shown[session] |= _RULE_SHOWN_BY.get(result.payout, 0)
            else:
                self._add_bulls(player, result)
        for player, session, hand in hands:
            self._add_hand(
                player, session, hand, shown[session] if hand.house is None else hand.house
            )

    @property
    def players(self) -> list[Player]:
        """Table by table."""
        return sorted(self._players.values(), key=lambda player: (self.tables_of(player), player))

    def tables_of(self, player: Player) -> list[Table]:
        return sorted(table for table, record in self.tables.items() if player in record.players)

    def name(self, player: Player) -> str:
        names, own = self._names, self._stretches.get(player)
        one_sitting = len(self.sessions) == 1 and max(self._first_seats.values()) == 1
        if own and not one_sitting:
            return label(own, names)
        name = own[0].name(names) if own else names and names.of(1, player.seat)
        if one_sitting:
            return name or f"Seat {player.seat}"
        place = f"Session {player.session}, seat {player.seat}"
        return f"{name} ({place.lower()})" if name else place

    def _player(self, session: int, result: ResultRow) -> Player:
        place, stretch = (session, result.seat), result.stretch
        who = person(stretch, self._names) if stretch else place
        if who not in self._players:
            self._players[who] = Player(*place, self._first_seats[place])
            self._first_seats[place] += 1
        player = self._players[who]
        if stretch and stretch not in self._stretches[player][-1:]:
            self._stretches[player].append(stretch)
        return player

    def _add_hand(self, player: Player, session: int, hand: BlackjackRow, house: int) -> None:
        face, bet = hand.cards[0] % FACES, hand.bet
        expected = _best_worths(hand.stick_total, house)[face].at(bet)
        step = Step(session, hand.round, hand.payout > 0, winnings(bet, hand.payout), expected)
        record = self.blackjack[player]
        at_table = self.tables[_table_of(hand)].blackjack
        for each in (record, at_table, self.all_hands, self.by_first_card[face]):
            each.steps.append(step)
        for regret in regrets(hand.cards, hand.stick_total, house):
            record.choices += 1
            record.best_choices += regret == 0
            record.cost_of_mistakes += bet * regret

    def _add_bulls(self, player: Player, result: BullsRow) -> None:
        self.has_short_secrets |= result.is_short
        for record in (self.bulls[player], self.tables[_table_of(result)].bulls, self.all_secrets):
            record.rounds += 1
            if result.solved:
                record.turns[result.turns] += 1


def regrets(cards: bytes, stick_total: int, house: int = 0) -> list[float]:
    """For each choice that led to `cards`, how much worse it was than the best, for a bet of 1."""
    odds = odds_against(stick_total, house)
    found = [max(0.0, -odds.gain_by_twisting(cards[:held])) for held in range(2, len(cards))]
    if can_choose(cards):
        found.append(max(0.0, odds.gain_by_twisting(cards)))
    return found


@cache
def _best_worths(stick_total: int, house: int) -> list[Worth]:
    return first_card_worths(stick_total, house, odds_against(stick_total, house).should_twist)
