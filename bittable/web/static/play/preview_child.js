// One child of a class list, in the preview.

import { html } from "../common/dom.js";

const LABELS = { name: "Name", surname: "Surname", id: "School's id", seat: "Seat", table: "Table", board: "Board", site: "Site" };

export const newChild = (other = { name: "" }) => Object.fromEntries(Object.keys(other).map((field) => [field, ""]));

export function childRow({ row, fields }, changed) {
  return html(".child", {}, Object.entries(LABELS).filter(([field]) => field in fields).map(([field, label]) => html("input", {
    type: "text", dir: "auto", value: fields[field], placeholder: label, title: label, "aria-label": `${label} in row ${row}`,
    oninput({ target }) {
      fields[field] = target.value;
      changed();
    },
  })));
}
