// The console's part in a quiz: the file of questions, asking aloud and marking, and the sheet.

import { byId, html, range, redraw, setText } from "../common/dom.js";
import { allowFileDrops, claimDrop, onChosenFile } from "../common/files.js";
import { tallyBoard } from "../table/tally.js";

export function quizPanel(send, preview) {
  const board = tallyBoard();
  const button = (label, command) => html("button.button.main", { type: "button", onclick: () => send(command) }, label);
  const load = (file) => file && preview.open("questions", file);

  // A mark is shown to the class at once, so it takes two steps: choose, and then confirm.
  let chosen, round;
  const choice = (label, right) => html("button.button.choice", { type: "button", value: right, onclick: () => choose(right) }, label);
  const confirm = html("button.button.main", { type: "button", onclick() {
    send({ do: "mark", right: chosen });
    choose(null);
  } }, "Confirm the mark");

  function choose(right) {
    chosen = right;
    confirm.disabled = right === null;
    for (const each of byId("steps").querySelectorAll(".choice")) each.ariaPressed = String(Number(each.value) === right);
  }

  byId("asking").append(board.element);
  for (const each of byId("quiz").querySelectorAll("[data-do]")) {
    each.onclick = () => send({ do: each.dataset.do });
  }
  byId("sheet").onclick = () => send({ do: "download", what: "answers" });
  byId("edit-questions").onclick = () => preview.open("questions");
  onChosenFile(byId("open-questions"), byId("questions-file"), load);
  addEventListener("questions", ({ detail }) => load(detail)); // from the app, around this page
  allowFileDrops(window);
  addEventListener("drop", (event) => load(claimDrop(event)));

  function update({ quiz, dealer, has_bets }, table) {
    board.update(table);
    byId("quiz").hidden = byId("sheet").hidden = !quiz;
    byId("sheet").classList.toggle("main", !has_bets);
    byId("asking").hidden = !table.tally && !quiz?.ask.length;
    if (!quiz) return;
    const { name, questions, summary, done, running, ask, mark } = quiz;
    const begun = done > 0 && !running;
    const place = done < questions ? `going on from ${done + 1}` : "all asked, so Start shows the podium";
    setText(byId("questions"), questions
      ? `${name}: ${summary}${begun ? `; ${place}` : ""}`
      : `Ask aloud${dealer ? ", or drop a file of questions on this page" : ""}.`);
    setText(byId("edit-questions"), questions ? "Look over them" : "Type a quiz");
    byId("sample").hidden = !dealer || questions > 0;
    byId("no-questions").hidden = !dealer || !questions;
    byId("first-question").hidden = !begun;
    for (const id of ["open-questions", "sample", "no-questions"]) byId(id).disabled = running;
    if (!mark || table.round !== round) choose(null);
    round = table.round;
    redraw(byId("steps"), { ask, mark }, () => [
      ...ask.map((answers) => button(`Ask with ${answers} answers`, { do: "ask", answers })),
      ...range(mark).map((index) => choice(`${index + 1} is right`, index + 1)),
      mark > 0 && choice("It was a vote", 0),
      mark > 0 && confirm,
    ]);
  }

  return { update };
}
