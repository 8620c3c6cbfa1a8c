// A question's or an answer's words: a program keeps its lines and indents, and all of it is fitted in.

import { html } from "../common/dom.js";

const LIKE_CODE = /^\s|[=;{}[\]<>]|\w\(/;
const SMALLEST = 0.3;

export const rightAnswers = ({ right, also_right: also = [] }) => (right ? [right, ...also] : []);

export function worded(text) {
  const lines = text.split("\n");
  const isProse = (line) => line.endsWith("?") || (!LIKE_CODE.test(line) && /^\p{Lu}\S*( \S+){2}/u.test(line));
  const first = lines.findIndex((line) => !isProse(line));
  const last = lines.findLastIndex((line) => !isProse(line));
  if (lines.length < 2 || first < 0 || !lines.some((line) => LIKE_CODE.test(line))) return [html("span.plain", { dir: "auto" }, text)];
  return [lines.slice(0, first), lines.slice(first, last + 1), lines.slice(last + 1)].map((part, index) =>
    part.length > 0 && html(index === 1 ? "code.program" : "span.plain", { dir: index === 1 ? "ltr" : "auto" }, part.join("\n").replace(/^\n+|\n+$/g, "")));
}

export const pictured = ({ picture }) => Boolean(picture) && html("img.picture", { src: picture, alt: "The question's picture" });

/** Lowers the element's --fit until nothing in it overflows. Returns the function that does so again. */
export function fitted(element, smallest = SMALLEST) {
  const overflows = (each) => each.scrollHeight > each.clientHeight + 1 || each.scrollWidth > each.clientWidth + 1;
  function fit() {
    for (let scale = 1; scale >= smallest; scale *= 0.93) {
      element.style.setProperty("--fit", scale);
      if (![element, ...element.querySelectorAll(".program")].some(overflows)) break;
    }
  }
  new ResizeObserver(fit).observe(element);
  return fit;
}
