// The spectator page. "#/" lists the tables, and "#/site/3" shows one. "?player=Otter" follows a player.

import { byId, html, keyedList, plural, setText } from "../common/dom.js";
import { follow } from "../table/live.js";
import { drawingOf } from "../table/games.js";
import { gameName, ordinal, phaseName, ranked } from "../table/seats.js";
import { connect } from "../common/socket.js";
import { stage } from "../table/stage.js";
import { linkedPlayer, setUpFinder, watchPlayers } from "./players.js";

const LIVE = "live"; // relative, so that a proxy can serve the page from any folder
const TROUBLE = {
  server: ["Offline", "The connection has dropped. Trying again…"],
  broker: ["Offline", "The MQTT broker cannot be reached. Trying again…"],
  gateway: ["Quiet", "This table's gateway has gone quiet. This is the last that it reported."],
  absent: ["Waiting", ""],
  ended: ["Quiet", "This replay has ended."],
  unheard: ["Quiet", "The gateway is listening, but has not heard this table's dealer yet."],
  table: ["Quiet", "This table has gone quiet: its dealer is off or out of range. This is the last that was heard."],
};
const TWO_ROOMS = "Two rooms are using this site and table number, and this is one of them. Give the other its own --site or --table.";

const health = { server: true, broker: true, quiet: null, replay: false, twoRooms: false };
let feed;

function setBadge(badge, trouble, replay) {
  setText(badge, replay ? "Replay" : TROUBLE[trouble]?.[0] ?? "Live");
  badge.className = `badge ${replay ? "replay" : trouble ? "" : "live"}`;
}

function report(change) {
  Object.assign(health, change);
  const trouble = !health.server ? "server" : !health.broker ? "broker" : health.quiet;
  setBadge(byId("badge"), trouble, health.replay);
  setText(byId("notice"), TROUBLE[trouble]?.[1] ?? (health.twoRooms ? TWO_ROOMS : ""));
  byId("main").classList.toggle("stale", Boolean(trouble));
}

const connection = {
  connection: (server) => report({ server }),
  broker: ({ connected }) => report({ broker: connected }),
};

function setTitle(title) {
  setText(byId("title"), title);
  document.title = `${title} · bittable`;
}

function tableLink({ id }) {
  const [title, badge, game, detail] = ["h2", "span", "p.game", "p"].map((selector) => html(selector));
  const link = html("a", { href: `#/${encodeURI(id)}` }, title, badge, game, detail);
  return {
    element: html("li", {}, link),
    update(table) {
      link.dataset.game = table.game;
      link.classList.toggle("stale", Boolean(table.quiet));
      setText(title, table.title);
      setBadge(badge, table.quiet, table.replay);
      setText(game, gameName(table));
      const round = table.round ? [`Round ${table.round}`] : [];
      setText(detail, [plural(table.players, "player"), ...round, phaseName(table)].join(" · "));
    },
  };
}

const showLinks = keyedList(byId("tables"), ({ id }) => id, tableLink);

function listTables() {
  setTitle("Tables");
  return connect(LIVE, {
    ...connection,
    tables({ tables }) {
      const heard = tables.filter(({ quiet }) => !quiet);
      // Someone who asked for no table in particular is taken to the only one.
      if (!location.hash && heard.length === 1) return location.replace(`#/${encodeURI(heard[0].id)}`);
      byId("tables").hidden = !tables.length;
      byId("find").hidden = !tables.some(({ named }) => named);
      showMissing(tables.length ? "" : "No table heard yet");
      showLinks(tables);
    },
  });
}

function silence({ quiet, replay, phase }) {
  if (quiet && replay) return "ended";
  return quiet === "table" && !phase ? "unheard" : quiet;
}

function showMissing(what, expected = "It appears here as soon as a gateway hears its dealer.") {
  byId("empty").hidden = !what;
  setText(byId("missing"), what);
  setText(byId("expected"), expected);
}

function standingOf(state, { seat, name, present }) {
  const { place, score } = ranked(state).find((row) => row.seat === seat);
  const standing = place ? [`${ordinal(place)} of ${state.seats.length}`] : [];
  if (place && score !== null) standing.push(drawingOf(state.game).podium(score));
  return [name, present ? `seat ${seat}` : "away", ...standing].join(" · ");
}

function showTable(id, player = null) {
  const table = stage();
  table.element.hidden = true;
  byId("main").append(table.element);
  byId("unfollow").href = `#/${encodeURI(id)}`;
  const following = follow(id, (pageState) => {
    const { state } = pageState;
    const namesakes = state && player ? state.seats.filter(({ name, seat }) => name === player.name && (player.byBoard || seat === player.seat)) : [];
    const followed = namesakes.find(({ present }) => present) ?? namesakes[0];
    table.element.hidden = !state;
    byId("following").hidden = !followed;
    showMissing(state ? "" : `Nothing has been heard from ${id}`);
    setTitle(state?.title ?? "No such table yet");
    report({ quiet: state ? silence(state) : "absent", replay: state?.replay, twoRooms: state?.two_rooms });
    if (!state) return;
    byId("find").hidden = !state.seats.some(({ name }) => name);
    if (followed) setText(byId("followed"), standingOf(state, followed));
    table.update({ ...pageState, followed: followed?.seat });
  }, connection, LIVE);
  return {
    close() {
      following.close();
      table.element.remove();
      byId("following").hidden = true;
    },
  };
}

/** Shows whichever table the player is at, today or another day. */
function followPlayer(link) {
  const { name } = link;
  let shown;
  let table;
  const players = watchPlayers(LIVE, (all) => {
    const player = linkedPlayer(all, link);
    if (player) link = { name: player.name, table: player.table, seat: player.byBoard ? 0 : player.seat };
    const now = player && JSON.stringify(link);
    if (now === shown) return;
    table?.close();
    shown = now;
    table = player && showTable(player.table, player);
    if (player) return;
    byId("find").hidden = false;
    setTitle(name);
    report({ quiet: "absent", replay: false, twoRooms: false });
    showMissing(`${name} has not been found at a table`, "This page shows their game as soon as they join one.");
  }, connection);
  return {
    close() {
      players.close();
      table?.close();
    },
  };
}

function wantedTable(path) {
  try {
    return decodeURI(path);
  } catch {
    return "";
  }
}

function route() {
  const [path, query] = location.hash.slice(2).split("?");
  const asked = new URLSearchParams(query);
  const [id, player] = [wantedTable(path), asked.get("player")];
  feed?.close();
  Object.assign(health, { quiet: null, replay: false, twoRooms: false });
  byId("tables").hidden = byId("empty").hidden = true;
  byId("all").hidden = !id;
  feed = !id ? listTables() : player ? followPlayer({ name: player, table: id, seat: Number(asked.get("seat")) }) : showTable(id);
}

setUpFinder(LIVE);
addEventListener("hashchange", route);
route();
