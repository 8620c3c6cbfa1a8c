// A question, its answers, and once it has closed a bar for each.

import { html, plural, range, redraw } from "../common/dom.js";
import { fitted, pictured, rightAnswers, worded } from "./wording.js";

function answerRow({ tally, question }, index) {
  const { counts, right } = tally;
  const isRight = rightAnswers(tally).includes(index + 1);
  const count = counts?.[index];
  return html("li", { "data-mark": right && (isRight ? "right" : "other"), "--share": counts ? count / Math.max(1, ...counts) : 0 },
    html("b.key", index + 1),
    html("span.words", worded(question?.answers[index] ?? "")),
    isRight && html("b.tick", { role: "img", "aria-label": "right" }, "✓"),
    counts && html("b.count", { "aria-label": plural(count, "pick") }, count));
}

function prompt({ tally, phase }) {
  if (phase === "playing") return `Pick an answer from 1 to ${tally.options}`;
  if (phase === "dealer") return "Which is right?";
  return tally.right ? `The right answer is ${rightAnswers(tally).join(" or ")}` : "How the class voted";
}

export function tallyBoard() {
  const element = html(".tally");
  const fit = fitted(element);
  function update({ tally, question = null, phase }) {
    element.hidden = !tally;
    const isNew = redraw(element, { tally, question, phase }, (shown) => tally && [
      html("p.question", worded(question?.text ?? prompt(shown))),
      question && pictured(question),
      html("ol.answers", range(tally.options).map((index) => answerRow(shown, index))),
    ]);
    if (isNew) fit();
  }
  return { element, update };
}
