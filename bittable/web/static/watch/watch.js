// The spectator page. "#/" lists the tables, and "#/site/3" shows one.

import { byId, html, keyedList, plural, setText } from "../common/dom.js";
import { follow } from "../table/live.js";
import { gameName, phaseName } from "../table/seats.js";
import { connect } from "../common/socket.js";
import { stage } from "../table/stage.js";

const LIVE = "live"; // relative, so that a proxy can serve the page from any folder
const TROUBLE = {
  server: ["Offline", "The connection has dropped. Trying again…"],
  broker: ["Offline", "The MQTT broker cannot be reached. Trying again…"],
  gateway: ["Quiet", "This table's gateway has gone quiet. This is the last that it reported."],
  ended: ["Quiet", "This replay has ended."],
  unheard: ["Quiet", "The gateway is listening, but has not heard this table's dealer yet."],
  table: ["Quiet", "This table has gone quiet: its dealer is off or out of range. This is the last that was heard."],
};

const health = { server: true, broker: true, quiet: null, replay: false };
let feed;
let shown;

function setBadge(badge, trouble, replay) {
  setText(badge, replay ? "Replay" : TROUBLE[trouble]?.[0] ?? "Live");
  badge.className = `badge ${replay ? "replay" : trouble ? "" : "live"}`;
}

function report(change) {
  Object.assign(health, change);
  const trouble = !health.server ? "server" : !health.broker ? "broker" : health.quiet;
  setBadge(byId("badge"), trouble, health.replay);
  setText(byId("notice"), TROUBLE[trouble]?.[1] ?? "");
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
      byId("empty").hidden = tables.length > 0;
      showLinks(tables);
    },
  });
}

function silence({ quiet, replay, phase }) {
  if (quiet && replay) return "ended";
  return quiet === "table" && !phase ? "unheard" : quiet;
}

function showTable(id) {
  const table = stage();
  shown = table.element;
  shown.hidden = true;
  byId("main").append(shown);
  return follow(id, (pageState) => {
    const { state } = pageState;
    table.element.hidden = !state;
    byId("empty").hidden = Boolean(state);
    if (!state) return;
    setTitle(state.title);
    report({ quiet: silence(state), replay: state.replay });
    table.update(pageState);
  }, connection, LIVE);
}

function wantedTable() {
  try {
    return decodeURI(location.hash.slice(2));
  } catch {
    return "";
  }
}

function route() {
  const id = wantedTable();
  feed?.close();
  shown?.remove();
  Object.assign(health, { quiet: null, replay: false });
  byId("tables").hidden = byId("empty").hidden = true;
  byId("all").hidden = !id;
  feed = id ? showTable(id) : listTables();
}

addEventListener("hashchange", route);
route();
