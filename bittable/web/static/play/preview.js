// The preview: a quiz or a class list as it was read, for the teacher to correct before it is used.

import { button, byId, html, plural, refill, sentence, setShown, setText } from "../common/dom.js";
import { claimDrop } from "../common/files.js";
import { listen, send } from "../common/session.js";
import { childRow, newChild, newQuestion, questionRow } from "./preview_rows.js";

const MOST_FILE_MEGABYTES = 10;
const ROWS_AT_ONCE = 100;
const KINDS = {
  questions: { draw: questionRow, blank: newQuestion, count: (n) => plural(n, "question"), add: "Add a question" },
  names: { draw: childRow, blank: newChild, count: (n) => plural(n, "child", "children"), add: "Add a child" },
};

const dialog = byId("preview");
const step = (fields) => send({ do: "preview", ...fields });
let kind, file, onUsed, shown, isChanged;
let reading = { items: [] };
const ticked = () => reading.items.filter((item) => item.isUsed);
const isDoubtful = (item) => item.fault || item.notes.length;

const base64Of = (file) => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve(reader.result.split(",")[1] ?? "");
  reader.onerror = reject;
  reader.readAsDataURL(file);
});

/** `chosen` is a File. Without one, it shows the questions that are loaded. */
export async function openPreview(newKind, chosen, whenUsed = () => {}) {
  if (dialog.open && !mayClose()) return;
  [kind, onUsed, file, isChanged] = [newKind, whenUsed, null, false];
  dialog.dataset.kind = kind;
  byId("preview-name").value = chosen?.name ?? "";
  byId("preview-doubtful").checked = false;
  byId("preview-columns").open = false;
  setText("preview-add", KINDS[kind].add);
  take({ headings: [], meanings: [], items: [], notes: ["Reading…"] });
  if (!dialog.open) dialog.showModal();
  if (chosen?.size > MOST_FILE_MEGABYTES << 20) return answer({ fault: `${chosen.name}: it is over ${MOST_FILE_MEGABYTES} MB` });
  try {
    file = chosen && { name: chosen.name, base64: await base64Of(chosen) };
  } catch {
    return answer({ fault: `${chosen.name} cannot be read` });
  }
  step({ read: kind, ...file });
}

function take(latest) {
  const edited = new Map(reading.items.filter((item) => file && item.isEdited).map((item) => [item.row, item]));
  const items = latest.items.map((item) => edited.get(item.row) ?? { ...item, isUsed: !item.fault });
  reading = { ...latest, items: [...items, ...[...edited.values()].filter((item) => !items.includes(item))] };
  shown = ROWS_AT_ONCE;
  byId("preview-shuffle").checked = Boolean(latest.shuffle);
  if (latest.name) byId("preview-name").value = latest.name;
  setText("preview-fault", "");
  drawColumns();
  drawRows();
}

function answer({ reading: latest, fault = "", faults = {}, is_used: isUsed, is_saved: isSaved }) {
  if (isUsed) {
    dialog.close();
    return onUsed();
  }
  if (isSaved) isChanged = false;
  if (latest) {
    take(latest);
    if (!file && !latest.items.length) add();
    return;
  }
  setText("preview-fault", fault && sentence(fault));
  if (!reading.items.length) byId("preview-notes").replaceChildren();
  const bad = reading.items.filter((item) => item.row in faults);
  if (!bad.length) return;
  for (const item of bad) item.fault = faults[item.row];
  shown = Math.max(shown, reading.items.indexOf(bad[0]) + 1);
  drawRows();
  const first = byId(`preview-row-${bad[0].row}`);
  first.querySelector("input").focus({ preventScroll: true });
  first.scrollIntoView({ block: "center" });
}

function drawColumns() {
  const { headings, meanings, choices, notes, doubt } = reading;
  const reread = () => step({ read: kind, ...file, meanings: selects.map(({ value }) => value) });
  const selects = meanings.map((meaning, at) => html("select", { "data-key": at, onchange: reread },
    Object.entries(choices).map(([value, words]) => html("option", { value, selected: value === meaning }, words))));
  refill("preview-meanings",
    selects.map((select, at) => html("label", html("b", { dir: "auto" }, headings[at] || `Column ${at + 1}`), select)),
    doubt ? button("These are right", reread, ".main") : "");
  setShown("preview-columns", meanings.length);
  byId("preview-columns").open ||= Boolean(doubt) || (reading.items.length > 0 && !ticked().length);
  byId("preview-notes").replaceChildren(...[doubt && `Check what each column means, below. In the file, ${doubt}`, ...notes]
    .filter(Boolean).map((note) => html("p", sentence(note))));
}

function drawCount() {
  const [used, all, doubtful] = [ticked().length, reading.items.length, reading.items.filter(isDoubtful).length];
  setText("preview-count", KINDS[kind].count(used) + (used < all ? `, and ${all - used} left out` : ""));
  setText("preview-doubts", `Show only the ${plural(doubtful, "row")} with a note`);
  byId("preview-doubtful").parentElement.hidden = !doubtful && !byId("preview-doubtful").checked;
  byId("preview-use").disabled = byId("preview-save").disabled = !used || Boolean(reading.doubt);
}

function drawRow(item) {
  const note = html("p.warning");
  const use = html("input", { type: "checkbox", "aria-label": `Use row ${item.row}`, onchange: () => changed(use.checked) });
  const row = html("li", { id: `preview-row-${item.row}` }, html("label.use", use, item.row));
  function drawState() {
    use.checked = item.isUsed;
    row.classList.toggle("left-out", !item.isUsed);
    setText(note, [item.fault, ...item.notes].filter(Boolean).map(sentence).join(" "));
  }
  /** A row that the teacher has changed or ticked is theirs, and is checked again when it is used. */
  function changed(isUsed = true, fault = "") {
    Object.assign(item, { isUsed, isEdited: true, fault: isUsed ? fault : item.fault });
    isChanged = true;
    drawState();
    drawCount();
  }
  row.append(KINDS[kind].draw(item, changed), note);
  drawState();
  return row;
}

function drawRows() {
  const items = byId("preview-doubtful").checked ? reading.items.filter(isDoubtful) : reading.items;
  byId("preview-rows").replaceChildren(...items.slice(0, shown).map(drawRow));
  byId("preview-more").hidden = items.length <= shown;
  drawCount();
}

function add() {
  const row = Math.max(0, ...reading.items.map((item) => item.row)) + 1;
  const item = { row, fields: KINDS[kind].blank(reading.items[0]?.fields), notes: [], fault: "", isUsed: true, isEdited: true, isAdded: true };
  reading.items.push(item);
  byId("preview-rows").appendChild(drawRow(item)).querySelector("textarea, [type=text]").focus();
  drawCount();
}

function finish(how) {
  const isBlank = ({ isAdded, fields }) => isAdded && !(fields.text || fields.name || fields.answers?.length);
  const rows = Object.fromEntries(ticked().filter((item) => !isBlank(item)).map(({ row, fields }) => [row, fields]));
  step({ [how]: kind, name: byId("preview-name").value.trim(), rows, shuffle: byId("preview-shuffle").checked, keep_ids: byId("preview-ids").checked });
}

const mayClose = () => !isChanged || confirm("Throw away your changes?");
listen({ preview: answer });
dialog.oncancel = (event) => {
  if (event.target === dialog && !mayClose()) event.preventDefault();
};
dialog.addEventListener("drop", claimDrop);
addEventListener("beforeunload", (event) => dialog.open && isChanged && event.preventDefault());
byId("preview-cancel").onclick = () => mayClose() && dialog.close();
byId("preview-doubtful").onchange = drawRows;
byId("preview-add").onclick = add;
byId("preview-use").onclick = () => finish("use");
byId("preview-save").onclick = () => finish("save");
byId("preview-more").onclick = () => {
  const before = byId("preview-rows").children.length;
  shown += ROWS_AT_ONCE;
  drawRows();
  byId("preview-rows").children[before]?.querySelector("input").focus();
};
