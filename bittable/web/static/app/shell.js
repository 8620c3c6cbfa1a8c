// What every screen shares: the bar, messages and remembered choices.

import { memory } from "../common/browser.js";
import { button, byId, refill, sentence, setShown, setText } from "../common/dom.js";

export function complain(error) {
  setText("problem-text", error ? sentence(error.message ?? error) : "");
  setShown("problem", error);
}

/** Wraps a handler, so that a failure is shown and its button cannot be pressed twice. */
export const attempt = (work) => async (event) => {
  const pressed = event?.submitter ?? event?.currentTarget;
  if (pressed?.ariaBusy) return;
  complain(null);
  if (pressed) pressed.ariaBusy = "true";
  try {
    await work(event);
  } catch (error) {
    complain(error);
  } finally {
    if (pressed) pressed.ariaBusy = null;
  }
};

export const tool = (label, work, classes = "") => button(label, attempt(work), `.small${classes}`);

export const setTools = (...tools) => refill("tools", ...tools);

export function showScreen(id, title) {
  for (const screen of document.querySelectorAll(".screen")) screen.hidden = screen.id !== `${id}-screen`;
  document.body.dataset.screen = id;
  setText("where", title);
  document.title = title ? `${title} · bittable` : "bittable";
  scrollTo(0, 0);
}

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
