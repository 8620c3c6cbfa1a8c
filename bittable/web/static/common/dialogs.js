// Dialogs. A button opens the one that its `data-opens` names, or with `data-close` closes its own.

import { button, byId, html } from "./dom.js";

let asking = Promise.resolve();

/** Resolves to the key of one of `choices`, or to "". It is not `confirm`, which would hold up the app's bridge. */
export const choose = (question, detail, choices, { no = "Cancel", isDangerous = false } = {}) => (asking = asking.then(() => {
  const buttons = Object.entries({ "": no, ...choices }).map(([value, label]) => button(label, () => dialog.close(value), "", { autofocus: !value }));
  const dialog = html("dialog", { id: "choice", "aria-labelledby": "choice-title" },
    html("h2", { id: "choice-title" }, question), html("p.soft", detail), html(".pair", buttons));
  buttons.at(-1).classList.add(isDangerous ? "danger" : "main");
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue))).finally(() => dialog.remove());
}));

export const ask = async (question, detail, yes, options) => Boolean(await choose(question, detail, { yes }, options));

for (const each of document.querySelectorAll("[data-opens], [data-close]")) {
  each.addEventListener("click", () => (each.dataset.opens ? byId(each.dataset.opens).showModal() : each.closest("dialog").close()));
}
