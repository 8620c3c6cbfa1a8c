// One seat on a phone: big buttons for the move at hand, or the drawn micro:bit.

import { memory } from "../common/browser.js";
import "../common/dialogs.js";
import { byId, html, keyedList, plural, redraw, setShown, setText } from "../common/dom.js";
import { openSession, send } from "../common/session.js";
import { hand } from "../table/cards.js";
import { drawingOf } from "../table/games.js";
import { followOwnTable } from "../table/live.js";
import { gameName, nameTag, ordinal, phaseName, roundName, turnClock } from "../table/seats.js";
import { fitted, pictured, rightAnswers, worded } from "../table/wording.js";
import { boardSlot, showHint } from "./board_slot.js";
import { pressKey, useKeyboard } from "./keyboard.js";
import { moveButtons } from "./moves.js";

const SMALLEST_QUESTION = 0.66; // of its usual size; below that, it scrolls

const page = Math.random().toString(36).slice(2);

let own = null;
let table = null;
let justOpened = true;
let drawn = memory.get("view") === "microbit";

followOwnTable(({ state }) => {
  table = state;
  draw();
}, `${location.pathname}/live`);
openSession(`${location.pathname}/boards`, {
  connection(up) {
    if (!up) return;
    send({ do: "hold", page, insist: justOpened });
    justOpened = false;
  },
  seat(message) {
    for (const status of ["held", "elsewhere", "gone"]) byId(status).hidden = status !== message.status;
    own = message.status === "held" ? message : null;
    if (!own) byId("menu").close();
    draw();
  },
});
useKeyboard(() => ({ player: own?.board.id }));
const showMoves = moveButtons(byId("moves"), (key) => [true, false].forEach((down) => pressKey(own.board.id, key, down)));
const showBoard = keyedList("slots", ({ id }) => id, ({ id }) => boardSlot({ id, role: "player" }));

const fitQuestion = fitted(byId("question"), SMALLEST_QUESTION);

function heldCards(element, label) {
  const [cards, sum] = [hand(), html("span.total")];
  element.append(html("span", label), cards.element, sum);
  return (names = [], total = null) => {
    element.hidden = !names.length;
    cards.update(names);
    setText(sum, total ?? "");
  };
}
const showOwnHand = heldCards(byId("own-hand"), "You");
const showDealersHand = heldCards(byId("dealer-hand"), "Dealer");

function guessRow({ turn, guess, bulls, cows }) {
  return html("li", html("small", turn), html("b.code", guess),
    html("span", { "aria-label": `${plural(bulls, "bull")}, ${plural(cows, "cow")}` },
      html("span.bulls", `${bulls}B`), ` ${cows}C`));
}

/** A quiz's, or else what a game's captions make of one. */
function questionAt({ question, captions }) {
  if (question || !captions) return question;
  return { text: captions.reveal || captions.prompt, answers: captions.labels.length ? captions.labels : null };
}

function drawTable() {
  const row = table.seats.find(({ seat }) => seat === own.board.seat);
  const drawing = drawingOf(table.game);
  const inRound = table.game_round && !["lobby", "waiting", "podium"].includes(table.phase);
  byId("not-me").hidden = table.phase !== "lobby";
  byId("own").dataset.game = table.game;
  setText("points", row ? drawing.figure(own.score ?? 0) : "");
  setText("unit", row ? (Math.abs(own.score) === 1 ? drawing.unit : drawing.standings) : "");
  setText("round", gameName(table) + (inRound ? ` · ${roundName(table)}` : ""));
  setText("place", row?.place ? `${ordinal(row.place)} of ${table.seats.length}` : "");
  setText("timer", turnClock(table));
  showDealersHand(table.dealer.cards, table.dealer.total);
  const { tally } = table;
  const question = questionAt(table);
  const isNew = redraw("question", [question, tally?.right], () => question && [
    ...rightAnswers(tally ?? {}).map((right) => html("b", "✓", worded(question.answers[right - 1]))),
    ...worded(question.text),
    pictured(question),
  ]);
  if (isNew) fitQuestion();
  setText("idle", question || own.cards || own.guesses?.length ? "" : own.move === "guess" ? "? ".repeat(own.options).trim() : phaseName(table));
}

function draw() {
  if (!own) return;
  const { board, name, hint, guesses = [] } = own;
  redraw("who", [board.seat, name], () => (board.seat ? nameTag({ seat: board.seat, name }) : name ?? "Your seat"));
  showHint(drawn || !hint.situation ? hint.text : hint.situation);
  showOwnHand(own.cards, own.total);
  setShown("guesses", guesses.length);
  redraw("guesses", guesses, () => guesses.toReversed().map(guessRow));
  showMoves(own, table?.phase === "playing" ? questionAt(table)?.answers : null);
  showBoard([board], { selected: board.id, suggested: hint.keys });
  setShown("answer", own.called);
  setText("answer", `I am ${own.called}`);
  byId("moves").hidden = drawn;
  setShown("slots", drawn);
  byId("give-up").hidden = own.move !== "guess";
  byId("power").hidden = !drawn && board.powered;
  setText("power", board.powered ? "Cut my board's power" : "Power on");
  setText("swap", drawn ? "Use big buttons" : "Use the micro:bit");
  if (table) drawTable();
}

const token = location.pathname.split("/").at(-1);
byId("another").hash = `not=${token}`;
byId("someone-else").hash = byId("not-me").hash = `seat=${token}`;
byId("answer").onclick = () => send({ do: "answer", name: own.called });
byId("take-back").onclick = () => send({ do: "hold", page, insist: true });
byId("power").onclick = () => send({ do: "power", on: !own.board.powered });
byId("swap").onclick = () => {
  drawn = !drawn;
  memory.set("view", drawn ? "microbit" : "buttons");
  draw();
};
