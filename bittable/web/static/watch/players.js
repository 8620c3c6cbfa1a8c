// Finds a player among all the tables, and says which table a followed one is at.

import { byId, html, redraw, setText } from "../common/dom.js";
import { plain } from "../table/seats.js";
import { connect } from "../common/socket.js";

export const LIVE = "live"; // relative, so that a proxy can serve the page from any folder
const MOST_FOUND = 12;

const siteOf = (table) => table.slice(0, table.lastIndexOf("/"));

const CUT_OFF = {
  server: "The connection has dropped, so it is not known who is playing.",
  broker: "The MQTT broker cannot be reached, so it is not known who is playing at its tables.",
};

/** What a link needs beside a name to mean one person, from a link's query or from the server. */
export const termsOf = (query) => String(new URLSearchParams([...new URLSearchParams(query)].filter(([term]) => ["seat", "board", "of"].includes(term))));

/**
 * Calls `take` with every named player whenever they change, with whether names are kept from this visitor,
 * and with why the list may be out of date, if it may.
 */
export function watchPlayers(take, handlers = {}) {
  const isUp = { server: true, broker: true };
  let latest = null;
  function tell() {
    const down = Object.keys(isUp).find((part) => !isUp[part]);
    if (!latest && isUp.server) return;
    take((latest?.tables ?? []).flatMap(({ id, title, live, own, seats }) => seats.map(([name, present, seat, terms]) => ({
      name, seat, terms: termsOf(terms), table: id, title, isPlaying: live && present, isKnown: isUp.server && (own || isUp.broker),
    }))), latest?.hidden ?? false, CUT_OFF[down] ?? "");
  }
  return connect(`${LIVE}?table=players`, handlers, {
    connection(server) {
      isUp.server = server;
      tell();
    },
    broker(message) {
      isUp.broker = message.connected;
      tell();
    },
    players(message) {
      latest = message;
      tell();
    },
  });
}

/** A board is one person's at any table of its site. A seat, or a place in a class, is so only at its own table. */
function isMeant(player, { table, terms }) {
  const roams = !player.terms || player.terms.startsWith("board");
  return player.terms === terms && (roams ? siteOf(player.table) === siteOf(table) : player.table === table);
}

/** Whom a link means, or null. */
export function linkedPlayer(players, link) {
  const alike = players.filter(({ name }) => name.toLowerCase() === link.name.toLowerCase());
  const meant = alike.filter((player) => isMeant(player, link));
  if (!meant.length) {
    // A link that was typed, or made from an earlier names file, says less. It must leave no doubt.
    const there = alike.filter(({ table, seat }) => table === link.table && !link.isExact && ["", `seat=${seat}`].includes(link.terms));
    const exact = there.filter(({ name }) => name === link.name);
    return [there, exact].find((some) => some.length === 1)?.[0] ?? null;
  }
  const playing = meant.filter(({ isPlaying }) => isPlaying);
  const likely = playing.length ? playing : meant;
  return likely.find(({ table }) => table === link.table) ?? likely[0];
}

const linkTo = ({ name, table, terms }) => `#/${encodeURI(table)}?player=${encodeURIComponent(name)}${terms && `&${terms}`}`;

let everyone = [];
let doubt = "";
let feed;

function drawFound() {
  const sought = plain(byId("sought").value);
  const found = sought ? everyone.filter(({ name }) => plain(name).includes(sought)) : [];
  found.sort((one, other) => other.isPlaying - one.isPlaying);
  redraw("found", found.slice(0, MOST_FOUND), (rows) => rows.map((row) =>
    html("li", html("a", { href: linkTo(row), onclick: () => byId("finder").close() },
      html("b", row.name), html("span.soft", `${row.title} · seat ${row.seat}${!row.isKnown ? " · when last heard" : row.isPlaying ? "" : " · not playing now"}`)))));
  const more = found.length > MOST_FOUND ? `There are ${found.length - MOST_FOUND} more: type more of the name.` : "";
  setText("found-note", doubt || (sought && !found.length ? "Nobody of that name is at a table." : more));
}

byId("find").onclick = () => {
  feed = watchPlayers((latest, _, why) => {
    [everyone, doubt] = [latest, why];
    drawFound();
  });
};
byId("sought").oninput = drawFound;
byId("sought").onkeydown = (event) => {
  const links = byId("found").querySelectorAll("a");
  if (event.key !== "Enter" || event.isComposing || links.length !== 1) return;
  event.preventDefault(); // or it would press the button that gets the focus back
  links[0].click();
};
byId("finder").onclose = () => feed.close();
