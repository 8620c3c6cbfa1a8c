// Finding a hand: the players whose names match a search, and one player's rounds.

import { byId, html, plural, setText } from "../common/dom.js";
import { shortDay, timeOfDay } from "./dates.js";
import { nameTag, plain, seatName } from "../table/seats.js";

const SUITS = { H: "♥", D: "♦", S: "♠", C: "♣" };
const AS_TEXT = "\uFE0E"; // or phones make emoji of them

const withSuits = (moves) => moves.replace(/\b(10|[2-9AJQK])([HDSC])\b/g, (_, face, suit) => face + SUITS[suit] + AS_TEXT);

function matches(player, search) {
  const seat = /^(?:seat)?(\d+)$/.exec(search);
  return seat ? player.hands.some((hand) => hand.seat === Number(seat[1])) : plain(seatName(player)).includes(search);
}

/** `goTo(hand)` shows a hand, and `load(track)` a table. `changed()` is called when another player, or none, is chosen. */
export function handFinder({ goTo, load, changed }) {
  const [panel, search, list] = ["hands", "search", "hands-list"].map(byId);
  let players = []; // of every table
  let shown = null; // the track
  let chosen = null;

  function open(player, title, rows) {
    chosen = player;
    setText("hands-title", title);
    list.replaceChildren(...rows.map((row) => html("li", row)));
    list.scrollTop = 0;
    panel.hidden = false;
    changed();
  }

  function show(player) {
    open(player, `${seatName(player)}${player.name ? `, seat ${player.seat}` : ""}: ${plural(player.hands.length, "round")}`, player.hands.map((hand) =>
      html("button.entry", { "data-round": hand.round.id, onclick: () => goTo(hand) },
        html("b", `Round ${hand.round.game_round}: ${hand.round.title}`),
        html("time.soft", `${shortDay(hand.round.ms)}, ${timeOfDay(hand.round.ms)}`),
        Boolean(hand.moves) && html("span", withSuits(hand.moves)),
        html("span", hand.result))));
  }

  function choose(player) {
    if (player.track !== shown) load(player.track);
    show(player);
    list.querySelector("button").focus({ preventScroll: true });
  }

  const found = () => players.filter((player) => matches(player, plain(search.value)));

  function showFound() {
    const some = found();
    const hint = players.some(({ name }) => name) ? "Nobody has that name or seat" : "This replay has no names: type a seat's number";
    const where = ({ track }) => (players.some((other) => other.track !== track) ? `${track.title}, ` : "");
    open(null, some.length ? "Choose a player" : players.length ? hint : "Nobody played a round", some.map((player) =>
      html("button.entry.player", { onclick: () => choose(player) }, nameTag(player),
        html("span.soft", `${where(player)}${plural(player.hands.length, "round")}, ${shortDay(player.hands[0].round.ms)}`))));
  }

  function close() {
    [chosen, panel.hidden, search.value] = [null, true, ""];
    changed();
  }

  /** Whoever had that seat in the round, or failing that in the nearest of the dealer's rounds. */
  function chooseSeat(seat, round) {
    const distance = ({ hands }) => hands.reduce((least, hand) =>
      (hand.seat === seat && hand.round.session === round.session ? Math.min(least, Math.abs(hand.round.index - round.index)) : least), Infinity);
    const [nearest] = players.filter((player) => player.track === shown && distance(player) < Infinity).sort((one, other) => distance(one) - distance(other));
    if (nearest) return show(nearest);
    open(null, `Seat ${seat} played no round here`, []);
  }

  search.oninput = search.onclick = showFound;
  search.onkeydown = ({ key }) => {
    if (key === "Enter" && found().length === 1) setTimeout(choose, 0, found()[0]); // after the key has gone up
    else if (key === "Enter") showFound();
  };
  byId("hands-close").onclick = close;
  addEventListener("keydown", ({ key }) => key === "Escape" && !panel.hidden && close());

  return {
    chooseSeat,
    setTracks(tracks) {
      players = tracks.flatMap((track) => track.players.map((player) => ({ ...player, track })));
    },
    setShown(track) {
      [shown, chosen, panel.hidden, search.value] = [track, null, true, ""];
    },
    /** Marks the round in the list. Returns the seat that the chosen player had in it, if any. */
    mark(round) {
      const [before, entry] = ["[aria-current]", `[data-round="${round.id}"]`].map((selector) => list.querySelector(selector));
      if (entry !== before) {
        before?.removeAttribute("aria-current");
        entry?.setAttribute("aria-current", "true");
        if (entry && entry !== document.activeElement) list.scrollTop = entry.offsetTop;
      }
      const own = chosen?.hands.filter((hand) => hand.round.session === round.session);
      return (own?.findLast((hand) => hand.round.index <= round.index) ?? own?.[0])?.seat ?? null;
    },
  };
}
