"""Blackjack on the host: what its players and spectators are shown."""

from typing import Any

from bittable.games.blackjack.audit import BlackjackAudit
from bittable.games.blackjack.bot import BlackjackBot
from bittable.games.fields import MOST_16_BIT, Junk, list_of, number_in, optional_number, word_in
from bittable.games.game import Hint, HostedGame
from boardkit.signs import ACE_ICON, ICONS, PUSH_ICON, number_pictures
from games.blackjack import MOST_CARDS, is_tie, total
from gateway.games import view_of
from gateway.words import CARDS, Event, Json, card_names, counted
from protocol import frames
from protocol.messages import HandInPlay, HandResult, SeatMessage, TableMessage
from protocol.results import BLACKJACK_NAME, BLACKJACK_PAYS, PUSHED, WON_BY

_EITHER = ("A", "B", "button_a", "button_b")
_CARD_IDS = {name: card for card, name in enumerate(CARDS)}


class Blackjack(HostedGame):
    view, wants = view_of(BLACKJACK_NAME), (frames.WANT_CHOICE,)
    audit, bot, function, has_bets = BlackjackAudit, BlackjackBot, "twist", True
    solo_hint = Hint("One-board Blackjack:", "the dealer's [A] twists, [B] sticks, [A+B] leaves.")
    legend = {
        number_pictures(17)[0]: "Your total: 17",
        ACE_ICON: "An ace counts 11",
        PUSH_ICON: "A tie",
    }
    own_signs = (ICONS[frames.SIGN_SITTING_OUT],)

    def prompt(self, seat: SeatMessage, digits: bytes, outcome: str) -> Hint:
        if isinstance(seat.play, HandInPlay) and seat.play.state == frames.STATE_PLAYING:
            text = "Press [A] for a card, or [B] to stick."
            return Hint(f"You have {seat.value}.", text, _EITHER, move="choice")
        situation = f"{outcome} Your time ran out, so you are sitting out.".lstrip()
        return Hint(situation, "Press [A] to play the next hand.", ("A", "button_a"), move="return")

    def refusal(self, seat: SeatMessage, digits: bytes, key: str) -> str:
        return "" if key in "AB" else f"{key} does nothing in this game."

    def waiting(self, block: HandInPlay, table: TableMessage) -> str:
        if table.phase == frames.PHASE_DEALER:
            return "The dealer is drawing."
        return "Now the others finish, and then the dealer draws."

    def outcome(self, result: HandResult, seat: SeatMessage, table: TableMessage) -> str:
        points = counted(seat.balance, "point")
        if not result.payout:
            return f"A tie on {result.player_total}. You keep your bet, and have {points}."
        outcome = "win" if result.player_won else "lose"
        return f"{_why_lost(result)}You {outcome} {abs(result.winnings)}, and have {points}."

    def frame_words(self, seat: SeatMessage, sign: str) -> str:
        play, result = seat.play, seat.result
        if isinstance(play, HandInPlay):
            cards = " ".join(card_names(play.cards))
            if seat.sign != frames.SIGN_TOTAL:
                return f"you hold {cards}; {sign}"
            return f"{cards} make {seat.value}{'; twist or stick?' if seat.want else ''}"
        is_settled = seat.sign in (frames.SIGN_WON, frames.SIGN_LOST, frames.SIGN_PUSH)
        if is_settled and isinstance(result, HandResult) and seat.value == result.player_total:
            bust = ", bust" if result.state == frames.STATE_BUST else ""
            return f"{' '.join(card_names(result.player))} make {seat.value}{bust}; {sign}"
        return ""

    def own_round(self, block: HandInPlay | HandResult, known: Json) -> Json:
        return _hand(card_names(block.cards if isinstance(block, HandInPlay) else block.player))

    def page_table(self, state: Any) -> Json:
        rules = state["rules"] or {}
        return {
            "dealer": _hand(state["dealer"]["cards"], state["dealer"]["total"]),
            "ties_push": rules.get("ties") == PUSHED,
            "pays_3_to_2": rules.get("blackjack_pays") == BLACKJACK_PAYS[1],
        }

    def page_seat(self, seat: Any) -> Json:
        bet = optional_number(seat["bet"], 0, MOST_16_BIT)
        return _hand(seat["cards"], seat["total"]) | {"bet": bet} | _result(seat["result"])

    def replayed_table(self, events: list[Event]) -> Json:
        return {"dealer": _hand_in(events)}

    def replayed_seat(self, events: list[Event], result: Event | None) -> Json:
        return _hand_in(events) | {"bet": result and result["bet"]} | _result(result)


def _why_lost(result: HandResult) -> str:
    if result.state == frames.STATE_BUST:
        return f"Bust on {result.player_total}. "
    if is_tie(bytes(result.player), bytes(result.dealer)):
        return f"A tie on {result.player_total} goes to the dealer. "
    return ""


def _hand(cards: Any, said: Any = None) -> Json:
    """The dealer's word on the total comes first. It does not give every one, so we count those."""
    if not all(map(_CARD_IDS.__contains__, list_of(cards, MOST_CARDS))):
        raise Junk
    if said is None and cards:
        said = total(bytes(map(_CARD_IDS.__getitem__, cards)))
    return {"cards": cards, "total": number_in(said, 0, 255) if cards else None}


def _hand_in(events: list[Event]) -> Json:
    """A damaged frame can have a card told again, under the same id."""
    cards = {event["id"]: event["card"] for event in events if event["type"] == "card"}
    return _hand(list(cards.values()))


def _result(result: Any) -> Json:
    if result is None or "winner" not in result:
        return {}
    won, by = result["winner"] == "player", word_in(result["by"], WON_BY)
    winnings = number_in(result["winnings"], -MOST_16_BIT, MOST_16_BIT)
    return {"result": {"won": won, "by": by, "winnings": winnings}}
