// The spectator page. "#/" lists the tables, and "#/site/3" shows one. "?player=NAME" follows a player.

import "../common/dialogs.js";
import { byId, html, keyedList, onSubmit, plural, rescueFocus, setShown, setText } from "../common/dom.js";
import { restartNews } from "../table/felt.js";
import { follow } from "../table/live.js";
import { drawingOf } from "../table/games.js";
import { gameName, ordinal, phaseName } from "../table/seats.js";
import { connect } from "../common/socket.js";
import { stage } from "../table/stage.js";
import { LIVE, linkedPlayer, termsOf, watchPlayers } from "./players.js";

const TROUBLE = {
  server: ["Offline", "The connection has dropped. Trying again…"],
  broker: ["Offline", "The MQTT broker cannot be reached. Trying again…"],
  gateway: ["Quiet", "This table's gateway has gone quiet. This is the last that it reported."],
  outdated: ["Waiting", "The broker is back, and has no news of this table yet. This is the last that was heard."],
  absent: ["Waiting", ""],
  ended: ["Quiet", "This replay has ended."],
  unheard: ["Quiet", "The gateway is listening, but has not heard this table's dealer yet."],
  table: ["Quiet", "This table has gone quiet: its dealer is off or out of range. This is the last that was heard."],
};
const TWO_ROOMS = "Two rooms are using this site and table number, and this is one of them. Give the other its own --site or --table.";

const UNKNOWN = "It is not known who is playing";

const health = { server: true, broker: true, quiet: null, replay: false, news: "" };
let feed;
let onHealth = null;

const outage = () => (!health.server ? "server" : !health.broker ? "broker" : null);

function setBadge(badge, trouble, replay) {
  setText(badge, replay ? "Replay" : TROUBLE[trouble]?.[0] ?? "Live");
  badge.className = `badge ${replay ? "replay" : trouble ? "" : "live"}`;
}

function report(change) {
  Object.assign(health, change);
  const trouble = outage() ?? health.quiet;
  setBadge(byId("badge"), trouble, health.replay);
  setText("notice", TROUBLE[trouble]?.[1] ?? health.news);
  byId("main").classList.toggle("stale", Boolean(trouble));
  onHealth?.();
}

/** A visitor who is sent only seat numbers can show that they belong to the class. */
function offerNames({ hidden, takes_code: takesCode }) {
  const hadFocus = document.activeElement === byId("show-names");
  setShown("show-names", hidden);
  if (hadFocus) rescueFocus(document.querySelector(".brand"));
  setShown("code-form", takesCode);
  byId("ask-for-link").hidden = takesCode;
}

async function sendCode() {
  const { refusal } = await fetch("code", { method: "POST", body: byId("code").value, signal: AbortSignal.timeout(10000) })
    .then((response) => response.json())
    .catch(() => ({ refusal: "The table cannot be reached. Try again." }));
  setText("refusal", refusal ?? "");
  if (refusal) return;
  byId("code").value = "";
  byId("names").close();
  route(); // the right code gets the browser a cookie, which only a new connection brings along
}

const connection = {
  connection: (server) => report({ server }),
  broker: ({ connected }) => report({ broker: connected }),
  names: offerNames,
};

function setTitle(title) {
  setText("title", title);
  document.title = `${title} · bittable`;
}

function tableLink({ id }) {
  const [title, badge, game, detail] = ["h2", "span", "p.game", "p"].map((selector) => html(selector));
  const link = html("a", { href: `#/${encodeURI(id)}` }, title, badge, game, detail);
  return {
    element: html("li", link),
    update(table) {
      link.dataset.game = table.game;
      const trouble = (table.own && health.server ? null : outage()) ?? table.quiet;
      link.classList.toggle("stale", Boolean(trouble));
      setText(title, table.title);
      setBadge(badge, trouble, table.replay);
      setText(game, gameName(table));
      const round = table.game_round ? [`Round ${table.game_round}`] : [];
      setText(detail, [plural(table.players, "player"), ...round, phaseName(table)].join(" · "));
    },
  };
}

const showLinks = keyedList("tables", ({ id }) => id, tableLink);

function listTables() {
  let listed = null;
  onHealth = () => {
    if (!listed && !outage()) return;
    if (listed?.length) showMissing("");
    else if (outage()) showMissing(UNKNOWN, "The tables appear here when the connection is back.");
    else showMissing("No table heard yet");
    showLinks(listed ?? []);
  };
  setTitle("Tables");
  return connect(LIVE, connection, {
    tables({ tables }) {
      const heard = tables.filter(({ quiet }) => !quiet);
      // Someone who asked for no table in particular is taken to the only one.
      if (!location.hash && heard.length === 1) return location.replace(`#/${encodeURI(heard[0].id)}`);
      setShown("tables", tables.length);
      setShown("find", tables.some(({ named }) => named));
      listed = tables;
      onHealth();
    },
  });
}

function silence({ quiet, replay, phase }) {
  if (quiet && replay) return "ended";
  return quiet === "table" && !phase ? "unheard" : quiet;
}

function showMissing(what, expected = "It appears here as soon as a gateway hears its dealer.") {
  setShown("empty", what);
  setText("missing", what);
  setText("expected", expected);
}

function standingOf(state, { seat, name, present, place, score }) {
  const standing = place ? [`${ordinal(place)} of ${state.seats.length}`] : [];
  if (place && score !== null) standing.push(drawingOf(state.game).podium(score));
  return [name, present ? `seat ${seat}` : "away", ...standing].join(" · ");
}

function showTable(id, player = null) {
  const table = stage();
  table.element.hidden = true;
  byId("main").append(table.element);
  byId("unfollow").href = `#/${encodeURI(id)}`;
  const following = follow(LIVE, id, (pageState) => {
    const { state } = pageState;
    const followed = player && state?.seats.find(({ name, seat }) => name === player.name && seat === player.seat);
    table.element.hidden = !state;
    setShown("following", followed);
    onHealth = () => {
      if (state) showMissing("");
      else if (outage()) showMissing(UNKNOWN, `${id} appears here when the connection is back.`);
      else showMissing(`Nothing has been heard from ${id}`);
      setTitle(state?.title ?? (outage() ? id : "No such table yet"));
    };
    const news = state?.two_rooms ? TWO_ROOMS : state?.restart ? restartNews(state.restart) : "";
    report({ quiet: state ? silence(state) : "absent", replay: state?.replay, news });
    if (!state) return;
    setShown("find", state.seats.some(({ name }) => name));
    if (followed) setText("followed", standingOf(state, followed));
    table.update({ ...pageState, state: state.restart ? { ...state, lost: [] } : state, followed: followed?.seat });
  }, connection);
  return {
    close() {
      onHealth = null;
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
  const players = watchPlayers((all, areHidden, doubt) => {
    const player = linkedPlayer(all, link);
    if (player) link = { name: player.name, table: player.table, terms: player.terms, isExact: true };
    const now = JSON.stringify(player ? [link, player.seat] : [areHidden, doubt]);
    if (now === shown) return;
    table?.close();
    shown = now;
    table = player && showTable(player.table, player);
    if (player) return;
    byId("find").hidden = areHidden;
    setTitle(name);
    report({ quiet: "absent", replay: false, news: "" });
    if (areHidden) showMissing("Names are only for the class", "Press Show names to follow this player.");
    else if (doubt) showMissing(`It is not known where ${name} is`, doubt);
    else showMissing(`${name} has not been found at a table`, "This page shows their game as soon as they join one.");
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
  onHealth = null;
  Object.assign(health, { quiet: null, replay: false, news: "" });
  byId("tables").hidden = byId("empty").hidden = true;
  setShown("all", id);
  feed = !id ? listTables() : player ? followPlayer({ name: player, table: id, terms: termsOf(asked) }) : showTable(id);
}

onSubmit("code-form", sendCode);
addEventListener("hashchange", route);
route();
