// Builds and updates elements. Text only ever goes in as text: nothing here parses markup.

const SVG = "http://www.w3.org/2000/svg";

const present = (children) => children.flat().filter((child) => child !== false && child != null);

const maker = (create) => (selector, ...children) => {
  const [tag, ...classes] = selector.split(".");
  const element = create(tag || "div");
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  if (classes.length) element.setAttribute("class", classes.join(" "));
  if (tag === "button") element.type = "button";
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
};

/** html("p.note", { title: "x" }, "text", child). The attributes can be left out. */
export const html = maker((tag) => document.createElement(tag));
export const svg = maker((tag) => document.createElementNS(SVG, tag));
export const button = (label, onclick, classes = "", attributes = {}) => html(`button.button${classes}`, { onclick, ...attributes }, label);

/** Each function here that changes an element takes the element or its id. */
export const byId = (id) => (typeof id === "string" ? document.getElementById(id) : id);

/** Leaves unchanged text alone, so that a live region does not speak again. */
export function setText(element, text) {
  if (byId(element).textContent !== String(text)) byId(element).textContent = text;
}

export const setShown = (element, isShown) => (byId(element).hidden = !isShown);

export const onSubmit = (form, act) => (byId(form).onsubmit = (event) => {
  event.preventDefault();
  act(event);
});

/** If no usable control has the focus, the first of `heirs` that can take it does. */
export function rescueFocus(...heirs) {
  for (const heir of heirs) {
    const held = document.activeElement;
    if (held !== document.body && !held.disabled && held.getClientRects().length) return;
    byId(heir)?.focus({ preventScroll: true });
  }
}

/** Returns the function that gives the focus to the control with the same `data-key` as `held`, or else to the one now in its place. */
export function markPlace(element, held) {
  const keyed = () => [...byId(element).querySelectorAll("[data-key]")];
  const index = Math.max(0, keyed().indexOf(held));
  return () => {
    const now = keyed();
    rescueFocus(now.find(({ dataset }) => dataset.key === held.dataset.key), now[index], now.at(-1));
  };
}

/** Replaces the children. If one had the focus, it goes to a new one that has a `data-key`. */
export function refill(element, ...children) {
  const refocus = byId(element).contains(document.activeElement) && markPlace(element, document.activeElement);
  byId(element).replaceChildren(...present(children));
  if (refocus) refocus();
}

const drawn = new WeakMap();

/** Replaces the children only when `data` has changed, which keeps focus and animations. Returns whether it did. */
export function redraw(element, data, draw) {
  const signature = JSON.stringify(data);
  if (drawn.get(byId(element)) === signature) return false;
  drawn.set(byId(element), signature);
  refill(element, draw(data));
  return true;
}

/** Keeps one part, { element, update }, for each item. Returns the function that takes the items. */
export function keyedList(element, keyOf, makePart) {
  const parent = byId(element);
  let parts = new Map();
  return (items, ...context) => {
    const kept = new Map(items.map((item, index) => {
      const key = keyOf(item, index);
      return [key, parts.get(key) ?? makePart(item, index)];
    }));
    for (const [key, part] of parts) if (!kept.has(key)) part.element.remove();
    parts = kept;
    items.forEach((item, index) => {
      const part = parts.get(keyOf(item, index));
      part.update?.(item, ...context);
      const occupant = parent.children[index];
      if (occupant !== part.element) parent.insertBefore(part.element, occupant ?? null);
    });
  };
}

/** Gathers any number of calls into one, at the next repaint. */
export function oncePerFrame(draw) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      draw();
    });
  };
}

export const rem = () => parseFloat(getComputedStyle(document.documentElement).fontSize);
export const range = (count) => Array.from({ length: count }, (_, index) => index);
export const plural = (count, noun, nouns = `${noun}s`) => `${count} ${count === 1 ? noun : nouns}`;
export const signed = (number) => (number > 0 ? `+${number}` : String(number).replace("-", "−"));

/** Gives a message a capital and a full stop. One that starts with the name of a file, or with ours, keeps that as it is. */
export const sentence = (text) =>
  (/^([\w-]+\.\w|bittable)/.test(text) ? text : text.replace(/^./, (first) => first.toUpperCase())).replace(/([^.?!])$/, "$1.");

export function clock(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const two = (number) => String(number).padStart(2, "0");
  const minutes = Math.floor(whole / 60);
  const start = minutes < 60 ? minutes : `${Math.floor(minutes / 60)}:${two(minutes % 60)}`;
  return `${start}:${two(whole % 60)}`;
}
