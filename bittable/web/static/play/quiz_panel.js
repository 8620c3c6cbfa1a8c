// The console's part in a quiz: the file of questions, asking aloud and marking, and the sheet.

import { button, byId, range, redraw, setShown, setText } from "../common/dom.js";
import { allowFileDrops, claimDrop, onChosenFiles } from "../common/files.js";
import { send } from "../common/session.js";
import { tallyBoard } from "../table/tally.js";
import { openPreview } from "./preview.js";

const board = tallyBoard();
const load = (file) => file && openPreview("questions", file);

// A mark is shown to the class at once, so it takes two steps: choose, and then confirm.
let chosen, round;
const choice = (label, right) => button(label, () => choose(right), ".choice", { value: right });
const confirm = button("Confirm the mark", () => {
  send({ do: "mark", right: chosen });
  choose(null);
}, ".main");

function choose(right) {
  chosen = right;
  confirm.disabled = right === null;
  for (const each of byId("steps").querySelectorAll(".choice")) each.ariaPressed = String(Number(each.value) === right);
}

byId("asking").append(board.element);
byId("edit-questions").onclick = () => openPreview("questions");
onChosenFiles("open-questions", "questions-file", load);
addEventListener("questions", ({ detail }) => load(detail)); // from the app, around this page
allowFileDrops(window);
addEventListener("drop", (event) => load(claimDrop(event)));

export function drawQuiz({ quiz, dealer, has_bets }, table) {
  board.update(table);
  byId("quiz").hidden = byId("sheet").hidden = !quiz;
  byId("sheet").classList.toggle("main", !has_bets);
  byId("asking").hidden = !table.tally && !quiz?.ask.length;
  if (!quiz) return;
  const { name, questions, summary, done, running, ask, mark } = quiz;
  const begun = done > 0 && !running;
  const place = done < questions ? `going on from ${done + 1}` : "all asked, so Start shows the podium";
  setText("questions", questions
    ? `${name}: ${summary}${begun ? `; ${place}` : ""}`
    : `Ask aloud${dealer ? ", or drop a file of questions on this page" : ""}.`);
  setText("edit-questions", questions ? "Look over them" : "Type a quiz");
  byId("sample").hidden = !dealer || questions > 0;
  byId("no-questions").hidden = !dealer || !questions;
  setShown("first-question", begun);
  for (const id of ["open-questions", "sample", "no-questions"]) byId(id).disabled = running;
  if (!mark || table.round !== round) choose(null);
  round = table.round;
  redraw("steps", { ask, mark }, () => [
    ...ask.map((answers) => button(`Ask with ${answers} answers`, () => send({ do: "ask", answers }), ".main")),
    ...range(mark).map((index) => choice(`${index + 1} is right`, index + 1)),
    mark > 0 && choice("It was a vote", 0),
    mark > 0 && confirm,
  ]);
}
