// What every screen shares: the bar, questions, messages and remembered choices.

import { byId, html, sentence, setText } from "../common/dom.js";
import { memory } from "../play/session.js";

export function complain(error) {
  setText(byId("problem-text"), error ? sentence(error.message ?? error) : "");
  byId("problem").hidden = !error;
}

/** Wraps a handler, so that a failure is shown and its button cannot be pressed twice. */
export const attempt = (work) => async (event) => {
  const button = event?.submitter ?? event?.currentTarget;
  if (button?.ariaBusy) return;
  complain(null);
  if (button) button.ariaBusy = "true";
  try {
    await work(event);
  } catch (error) {
    complain(error);
  } finally {
    if (button) button.ariaBusy = null;
  }
};

export function onSubmit(form, work) {
  form.onsubmit = (event) => {
    event.preventDefault();
    attempt(work)(event);
  };
}

export const button = (label, work, more = "") => html(`button.button${more}`, { type: "button", onclick: attempt(work) }, label);

export const setTools = (...tools) => byId("tools").replaceChildren(...tools.filter(Boolean));

export function showScreen(id, title) {
  for (const screen of document.querySelectorAll(".screen")) screen.hidden = screen.id !== `${id}-screen`;
  document.body.dataset.screen = id;
  setText(byId("where"), title);
  document.title = title ? `${title} · bittable` : "bittable";
  scrollTo(0, 0);
}

let asking = Promise.resolve();

/** Resolves to the key of one of `choices`, or to "". It is not `confirm`, which would hold up the bridge's bytes. */
export const choose = (question, detail, choices, no = "Cancel") => (asking = asking.then(() => {
  const dialog = byId("question");
  const buttons = Object.entries({ "": no, ...choices }).map(([value, label]) =>
    html("button.button", { autofocus: !value, onclick: () => dialog.close(value) }, label));
  buttons.at(-1).classList.add("main");
  setText(byId("question-title"), question);
  setText(byId("question-detail"), detail);
  byId("question-choices").replaceChildren(...buttons);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue)));
}));

export const ask = async (question, detail, yes, no) => Boolean(await choose(question, detail, { yes }, no));

byId("problem-close").onclick = () => complain(null);

export function recall(name) {
  try {
    return JSON.parse(memory.get(`app.${name}`));
  } catch {
    return null;
  }
}

export const remember = (name, value) => memory.set(`app.${name}`, JSON.stringify(value));

/** A form's named fields: a number, a tick or text for each. */
export function readForm(form, names) {
  const read = ({ type, checked, value, dataset = {} }) => (type === "checkbox" ? checked : type === "number" || "number" in dataset ? Number(value) : value.trim());
  return Object.fromEntries(names.map((name) => [name, read(form.elements[name])]));
}

export function fillForm(form, values) {
  for (const [name, value] of Object.entries(values ?? {})) {
    const field = form.elements[name];
    if (field) field[field.type === "checkbox" ? "checked" : "value"] = value;
  }
}
