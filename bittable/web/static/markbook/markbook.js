// The markbook: every child's marks, the term, one game's questions, and the teacher's corrections.

import { ask } from "../common/dialogs.js";
import { byId, html, markPlace, onSubmit, redraw, setShown, setText } from "../common/dom.js";
import { openSession, send, toast } from "../common/session.js";
import { termChart } from "./term_chart.js";

let book = { columns: [], rows: [] };
let shown = 0; // the game that is on show

const day = ({ started }) => new Date(started).toLocaleDateString([], { day: "numeric", month: "short" });
const fullName = ({ name, surname, label }) => (surname ? `${name} ${surname}` : label);
const option = (value, text) => html("option", { value }, text);

openSession("/markbook/socket", {
  connection: (isUp) => isUp && shown && send({ do: "show", game: shown }),
  markbook(message) {
    book = message;
    setText("notice", book.trouble && `The class is not being saved: ${book.trouble}.`);
    const isNew = !book.columns.some(({ id }) => id === shown);
    show(isNew ? book.columns.at(-1)?.id ?? 0 : shown);
    if (isNew) byId("scroller").scrollLeft = byId("scroller").scrollWidth;
  },
  game: drawGame,
  refused: ({ reason }) => toast(reason),
}, "class");

function show(game) {
  shown = game;
  send({ do: "show", game });
  setText("title", book.name ? `${book.name} · Markbook` : "Markbook");
  setText("help", book.columns.length
    ? "A blank is an absence. Click a game to see or correct its rounds, or a child to rename them or move their results."
    : "There are no marks yet. Each quiz or game that the class plays will be a column here.");
  drawMarks();
  drawTerm();
}

function mean(index) {
  const marks = book.rows.filter((row) => !row.is_bot && row.marks[index] !== null).map((row) => row.marks[index]);
  return marks.length ? marks.reduce((sum, mark) => sum + mark) / marks.length : null;
}

function drawMarks() {
  const { columns, rows } = book;
  const cell = (index, text) => html(columns[index].id === shown ? "td.chosen" : "td", text ?? "");
  setShown("scroller", rows.length);
  redraw("marks", { columns, rows, shown }, () => [
    html("thead", html("tr", html("th", { scope: "col" }, "Child"), columns.map((column) => html("th", { scope: "col" },
      html("button", { title: column.title, "data-key": `game ${column.id}`, "aria-pressed": String(column.id === shown), onclick: () => show(column.id) },
        day(column), html("b", { dir: "auto" }, column.title), column.out_of === null ? "points" : `out of ${column.out_of}`))))),
    html("tbody", rows.map((row) => html("tr",
      html("th", { scope: "row" }, html("button", { dir: "auto", "data-key": `child ${row.pupil}`, onclick: ({ target }) => openChild(row, target) }, fullName(row))),
      row.marks.map((mark, index) => cell(index, mark))))),
    columns.length > 0 && html("tfoot", html("tr", html("th", { scope: "row" }, "Mean"), columns.map((_, index) => cell(index, mean(index)?.toFixed(1))))),
  ]);
}

function drawTerm() {
  const marked = [...book.columns.entries()].filter(([index, column]) => column.out_of && mean(index) !== null);
  const chosen = byId("followed").value;
  setShown("term-panel", marked.length);
  if (!marked.length) return;
  const names = book.rows.map((row) => [row.pupil, fullName(row)]);
  redraw("followed", names, () => [option("", "The class alone"), ...names.map((each) => option(...each))]);
  byId("followed").value = names.some(([pupil]) => String(pupil) === chosen) ? chosen : "";
  const child = book.rows.find(({ pupil }) => String(pupil) === chosen);
  const shares = (markAt) => marked.map(([index, column]) => (markAt(index) === null ? null : markAt(index) / column.out_of));
  const lines = [{ kind: "class", name: "Class mean", shares: shares(mean) }];
  if (child) lines.push({ kind: "child", name: child.label, shares: shares((index) => child.marks[index]) });
  const dates = marked.map(([, column]) => day(column));
  redraw("term", { dates, lines }, () => termChart(dates, lines));
}

function drawRound({ id, number, text, answers, right, played, won, is_void: isVoid, is_corrected: isCorrected }) {
  function setRight({ target }) {
    const boxes = [...target.closest("li").querySelectorAll(".answer :checked")];
    send({ do: "right", round: id, right: boxes.map(({ value }) => Number(value)) });
  }
  const result = !answers.length ? `${won} of ${played} won` : right.length ? `${won} of ${played} right` : "a vote";
  return html(isVoid ? "li.void" : "li",
    html("header",
      html("h3", { dir: "auto" }, text ? `${number}. ${text}` : `${answers.length ? "Question" : "Round"} ${number}`),
      html("span.soft", result + (isCorrected ? ", corrected" : "")),
      html("label", html("input", { type: "checkbox", checked: isVoid, "data-key": `void ${id}`, onchange: ({ target }) => send({ do: "void", round: id, void: target.checked }) }), "Void")),
    answers.map((answer, index) => html("label.answer", { "--share": `${(100 * answer.picks) / (played || 1)}%` },
      html("input", { type: "checkbox", value: index + 1, checked: right.includes(index + 1), "data-key": `right ${id} ${index}`, onchange: setRight }),
      html("span", { dir: "auto" }, answer.text || `Answer ${index + 1}`), html("b", answer.picks))));
}

function drawGame({ id, rounds }) {
  const column = book.columns.find((each) => each.id === id);
  setShown("game-panel", column);
  if (!column) return;
  const isQuiz = rounds.some(({ answers }) => answers.length);
  setText("game-title", `${day(column)} · ${column.title}`);
  setText("game-help", `${isQuiz ? "The ticked answers are right: change a tick to mark the question again. " : ""}A void round counts for nobody.`);
  setShown("answers", isQuiz);
  redraw("rounds", rounds, () => rounds.map(drawRound));
}

function openChild(row, opener) {
  const { pupil, marks } = row;
  const dialog = byId("child-dialog");
  const refocus = markPlace("marks", opener); // a lesson's results may redraw the table meanwhile
  const sendFrom = (form, command) => onSubmit(form, () => {
    send({ pupil, ...command() });
    dialog.close();
  });
  const played = book.columns.filter((_, index) => marks[index] !== null);
  const others = book.rows.filter((other) => other !== row);
  setText("child-title", fullName(row));
  [byId("name").value, byId("surname").value] = [row.name, row.surname];
  byId("move-form").hidden = !played.length || !others.length;
  byId("move-game").replaceChildren(...played.toReversed().map((game) => option(game.id, `${day(game)}, ${game.title}`)), option("", "every game"));
  if (played.some(({ id }) => id === shown)) byId("move-game").value = shown;
  byId("move-to").replaceChildren(option("", "Choose a child"), ...others.map((other) => option(other.pupil, fullName(other))));
  sendFrom("rename-form", () => ({ do: "rename", name: byId("name").value, surname: byId("surname").value }));
  sendFrom("move-form", () => ({ do: "move", to: Number(byId("move-to").value), game: Number(byId("move-game").value) || null }));
  byId("ask-delete").onclick = async () => {
    const detail = "Their name and all their results leave the class file. This cannot be undone. Files that you have downloaded are not changed.";
    if (await ask(`Delete all of ${fullName(row)}'s data?`, detail, "Delete", { isDangerous: true })) send({ do: "delete", pupil });
    refocus();
  };
  dialog.onclose = refocus;
  dialog.showModal();
}

byId("followed").onchange = drawTerm;
