// A question, its answers, and once it has closed a bar for each.

import { html, plural, range, redraw } from "../common/dom.js";

const LONG_QUESTION = 110;
const LONG_ANSWER = 36;

function answerRow({ tally: { counts, right }, question }, index) {
  const isRight = right === index + 1;
  const count = counts?.[index];
  return html("li", { "data-mark": right && (isRight ? "right" : "other"), "--share": counts ? count / Math.max(1, ...counts) : 0 },
    html("b.key", {}, index + 1),
    html("span.words", {}, question?.answers[index] ?? ""),
    isRight && html("b.tick", { role: "img", "aria-label": "right" }, "✓"),
    counts && html("b.count", { "aria-label": plural(count, "pick") }, count));
}

function prompt({ tally, phase }) {
  if (phase === "playing") return `Pick an answer from 1 to ${tally.options}`;
  if (phase === "dealer") return "Which is right?";
  return tally.right ? `The right answer is ${tally.right}` : "How the class voted";
}

export function tallyBoard() {
  const element = html(".tally");
  function update({ tally, question = null, phase }) {
    element.hidden = !tally;
    element.classList.toggle("wordy", Boolean(question) &&
      (question.text.length > LONG_QUESTION || question.answers.some(({ length }) => length > LONG_ANSWER)));
    redraw(element, { tally, question, phase }, (shown) => tally && [
      html("p.question", { dir: "auto" }, question?.text ?? prompt(shown)),
      html("ol.answers", {}, range(tally.options).map((index) => answerRow(shown, index))),
    ]);
  }
  return { element, update };
}
