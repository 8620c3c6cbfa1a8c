// Blackjack on the felt: each seat's hand and bet, and the dealer's hand.

import { html, redraw, setText, signed } from "../common/dom.js";
import { hand } from "../table/cards.js";
import { idle, place } from "../table/places.js";
import { balanceChart } from "./balances.js";

const HAND_STATES = {
  playing: ["deciding", "Deciding"],
  stuck: ["done", "Stuck"],
  five_cards: ["done", "Five cards"],
  timed_out: ["done", "Out of time"],
  bust: ["lost", "Bust"],
};

/** Of a hand that did not win. A dealer's blackjack beats any other 21, and ties only with another blackjack. */
function isTie({ cards, total, result }, dealer) {
  if (total !== dealer.total) return false;
  return result.by === "total" || (result.by === "blackjack" && cards.length === 2 && cards.some((card) => /^[JQK]/.test(card)));
}

function handStatus(seat, { dealer }) {
  const { result } = seat;
  if (result?.winnings === undefined) return HAND_STATES[seat.state] ?? idle(seat);
  const points = signed(result.winnings);
  if (result.won) return result.by === "blackjack" ? ["won", `Blackjack ${points}`, ""] : ["won", `Won ${points}`];
  const isTied = isTie(seat, dealer);
  if (isTied && !result.winnings) return ["done", "Tie"];
  return ["lost", `${seat.state === "bust" ? "Bust" : isTied ? "Tie" : "Lost"} ${points}`];
}

function handPlace() {
  const cards = hand();
  const bet = html("span.bet");
  return place(html(".holding", cards.element, bet), handStatus, (seat) => {
    cards.update(seat.cards);
    redraw(bet, seat.bet, () => seat.bet !== null && [html("span.unseen", "Bet "), seat.bet]);
  });
}

function dealersHand() {
  const [cards, total, rule] = [hand(), html("span.total"), html("span.rule")];
  return {
    element: html(".house", { role: "group", "aria-label": "Dealer's hand" }, cards.element, html("p.verdict", total, rule)),
    update({ dealer, stick_total, ties_push, pays_3_to_2 }) {
      cards.update(dealer.cards);
      setText(total, dealer.total ?? "");
      const rules = [stick_total ? `Dealer sticks at ${stick_total}` : "Dealer", ties_push && "Ties push", pays_3_to_2 && "Blackjack pays 3:2"];
      setText(rule, rules.filter(Boolean).join(" · "));
    },
  };
}

export const blackjack = {
  place: handPlace, centre: dealersHand, chart: balanceChart, doing: "deciding", standings: "points", unit: "point", figure: signed, podium: signed,
};
