"""Blackjack, as a listener sees it."""

from functools import lru_cache

from gateway.events import EventBuilder, Round
from gateway.games.game import Cell, GameView, Part, Totals, listed
from gateway.words import CARDS, FACES, Event, Json, card_names, house_words
from protocol import frames
from protocol.messages import HandInPlay, HandResult, RulesMessage, SeatMessage, TableMessage
from protocol.results import BLACKJACK_NAME, PUSHED, WON_BY

_FACES = {"A": "ace", "J": "jack", "Q": "queen", "K": "king"}
_SUITS = {"H": "hearts", "C": "clubs", "D": "diamonds", "S": "spades"}
_MOVES = {"twist": "twists", "stick": "sticks"}
_OUTCOMES = {
    ("player", "blackjack"): "wins {winnings:d} with blackjack!",
    ("player", "bust"): "wins {bet:d}: the dealer is bust on {dealer_total:d}.",
    ("player", "total"): "wins {bet:d}, {player_total:d} against {dealer_total:d}.",
    ("dealer", "blackjack"): "loses {bet:d} to the dealer's blackjack.",
    ("dealer", "bust"): "is bust on {player_total:d} and loses {bet:d}.",
    ("dealer", "tie"): "loses {bet:d}, tied on {player_total:d}.",
    ("dealer", "total"): "loses {bet:d}, {player_total:d} against {dealer_total:d}.",
}
_PUSH = "ties on {player_total:d}, and keeps the bet of {bet:d}."
_HOUSE = {"ties": "Ties {}.", "blackjack_pays": "Blackjack pays {}."}


class _Hand(Part):
    cards: tuple[int, ...] = ()
    total: int | None = None

    def follow(self, block: HandInPlay | HandResult, message: SeatMessage) -> None:
        add, of, seat = self._builder.add, self.round, self._seat
        cards = block.cards if isinstance(block, HandInPlay) else block.player
        if len(cards) > len(self.cards):
            for count in range(len(self.cards) + 1, len(cards) + 1):
                if count > 2:
                    add("move", f"twist{count - 2}", of, seat, move="twist")
                add("card", f"card{count}", of, seat, card=CARDS[cards[count - 1]])
            self.cards, self.total = cards, None
        if block.state == frames.STATE_STUCK != self.state:
            add("move", "stick", of, seat, move="stick")
        if message.sign in (frames.SIGN_TOTAL, frames.SIGN_WAIT):
            self.total = message.value or self.total

    def settle(self, result: HandResult, message: SeatMessage) -> Json:
        if result.dealer:
            _show_dealer(result.dealer, self.round, self._builder)
            self.round.dealer_total = result.dealer_total
        self.total = result.player_total
        self._past.add_to_history(result.round, message.balance)
        return {
            "bet": result.bet,
            "player": card_names(result.player),
            "dealer": card_names(result.dealer),
            "player_total": result.player_total,
            "dealer_total": result.dealer_total,
            "winner": result.winner,
            "by": WON_BY[result.by],
            "winnings": result.winnings,
            "balance": message.balance,
        }

    def describe(self, rules: RulesMessage | None) -> Json:
        return {
            "cards": card_names(self.cards),
            "total": self.total,
            "bet": rules.bets[self.cards[0] % len(FACES)] if rules and self.cards else None,
            "result": self._of_result("winner", "by", "winnings"),
        }


def _show_dealer(cards: tuple[int, ...], of: Round, builder: EventBuilder) -> None:
    for index in range(len(of.dealer), len(cards)):
        builder.add("card", f"card{index + 1}", of, 0, card=CARDS[cards[index]])
        of.dealer = cards


class _Signed(int):
    def __str__(self) -> str:
        return f"{self:+d}"


class BlackjackView(GameView):
    number, name, title = frames.BLACKJACK, BLACKJACK_NAME, "Blackjack"
    blocks, part = (HandInPlay, HandResult), _Hand

    def follow_table(self, table: TableMessage, of: Round, builder: EventBuilder) -> None:
        if table.shoe:
            _show_dealer(table.shoe.dealer, of, builder)

    def house_rules(self, rules: RulesMessage | None, table: TableMessage) -> list[str]:
        usual, chosen = house_words(0), house_words(rules.house if rules else 0)
        return [_HOUSE[rule].format(word) for rule, word in chosen.items() if word != usual[rule]]

    def sentence(self, event: Event, who: str) -> str:
        match event["type"]:
            case "card":
                verb = "gets" if event["seat"] else "draws"
                return f"{who} {verb} the {_card_in_words(event['card'])}."
            case "move" if event["move"] in _MOVES:
                return f"{who} {_MOVES[event['move']]}."
        return ""

    def result_sentence(self, result: Event, who: str) -> str:
        return f"{_outcome(result, who)} Balance {result['balance']:d}."

    def recount(self, events: list[Event], result: Event | None) -> str:
        cards = [event["card"] for event in events if event["type"] == "card"]
        moves = [f"dealt {' '.join(cards[:2])}"] if cards else []
        moves += [f"twisted {card}" for card in cards[2:]]
        if not result:
            return listed(moves, "stuck" * any(event.get("move") == "stick" for event in events))
        dealer = " ".join(result["dealer"])
        return listed(moves, result["state"]) + (dealer and f" The dealer had {dealer}.")

    def columns(self, result: Event, stick_total: int | None) -> Json:
        return {
            "player": " ".join(result["player"]),
            "dealer": " ".join(result["dealer"]),
            "dealer_total": result["dealer_total"] if result["dealer"] else None,
            "stick_total": stick_total,
        }

    def has_won(self, result: Event) -> bool:
        return result.get("winner") == "player"

    def has_drawn(self, result: Event) -> bool:
        return result.get("winner") == PUSHED

    def amount(self, result: Event) -> int:
        return int(result["winnings"])

    def figures(self, totals: Totals, is_season: bool) -> dict[str, Cell]:
        balance = {} if is_season else {"Balance": totals.last["balance"]}
        lost = totals.played - totals.won - totals.drawn
        return {"Won": totals.won, "Lost": lost, "Winnings": _Signed(totals.amount), **balance}

    def order(self, totals: Totals, is_season: bool) -> tuple[int, ...]:
        return (-totals.amount if is_season else -totals.last["balance"],)


@lru_cache(maxsize=len(CARDS))
def _card_in_words(card: str) -> str:
    face, suit = card[:-1], card[-1]
    return f"{_FACES.get(face) or int(face)} of {_SUITS[suit]}"


def _outcome(result: Event, who: str) -> str:
    """It raises KeyError for one that this release does not know."""
    winner, by = result["winner"], result["by"]
    if winner == "dealer" and by == "total" and result["player_total"] == result["dealer_total"]:
        by = "tie"
    return f"{who} {(_PUSH if winner == PUSHED else _OUTCOMES[winner, by]).format_map(result)}"
