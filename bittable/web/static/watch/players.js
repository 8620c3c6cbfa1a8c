// Finds a player among all the tables, and says which table a followed one is at.

import { byId, html, redraw, setText } from "../common/dom.js";
import { connect } from "../common/socket.js";

const MOST_FOUND = 12;

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim();
const siteOf = (table) => table.slice(0, table.lastIndexOf("/"));

/** Calls `take` with every named player, whenever they change. */
export function watchPlayers(path, take, handlers = {}) {
  return connect(`${path}?table=players`, {
    ...handlers,
    players: ({ tables }) => take(tables.flatMap(({ id, title, live, seats }) =>
      seats.map(([name, present]) => ({ name, table: id, title, isPlaying: live && present })))),
  });
}

/** The table in the link, unless they are now at just one other of that site. Null for none. */
export function tableOf(players, name, linked) {
  const all = players.filter((player) => player.name === name && siteOf(player.table) === siteOf(linked));
  const playing = all.filter(({ isPlaying }) => isPlaying);
  const likely = playing.length ? playing : all;
  if (likely.some(({ table }) => table === linked)) return linked;
  return likely.length === 1 ? likely[0].table : null;
}

export function setUpFinder(path) {
  let players = [];
  let feed;

  function draw() {
    const sought = plain(byId("sought").value);
    const found = sought ? players.filter(({ name }) => plain(name).includes(sought)) : [];
    found.sort((one, other) => other.isPlaying - one.isPlaying);
    redraw(byId("found"), found.slice(0, MOST_FOUND), (rows) => rows.map(({ name, table, title, isPlaying }) =>
      html("li", {}, html("a", { href: `#/${encodeURI(table)}?player=${encodeURIComponent(name)}`, onclick: () => byId("finder").close() },
        html("b", {}, name), html("span.soft", {}, isPlaying ? title : `${title} · not playing now`)))));
    const more = found.length > MOST_FOUND ? `There are ${found.length - MOST_FOUND} more: type more of the name.` : "";
    setText(byId("found-note"), sought && !found.length ? "Nobody of that name is at a table." : more);
  }

  byId("find").onclick = () => {
    feed = watchPlayers(path, (latest) => {
      players = latest;
      draw();
    });
    byId("finder").showModal();
  };
  byId("sought").oninput = draw;
  byId("close-finder").onclick = () => byId("finder").close();
  byId("finder").onclose = () => feed.close();
}
