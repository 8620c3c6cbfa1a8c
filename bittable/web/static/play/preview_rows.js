// One row of the preview: a child, or a question with its answers and marks, its time and its picture.

import { button, html, range } from "../common/dom.js";

const ANSWERS = 4;
const PICTURE_PIXELS = 1024;
const LONGEST_PICTURE = 200_000; // characters; each phone is sent it
const LABELS = { name: "Name", surname: "Surname", id: "School's id", seat: "Seat", table: "Table", board: "Board", site: "Site" };

export const newChild = (other = { name: "" }) => Object.fromEntries(Object.keys(other).map((field) => [field, ""]));

export function childRow({ row, fields }, changed) {
  return html(".child", Object.entries(LABELS).filter(([field]) => field in fields).map(([field, label]) => html("input", {
    type: "text", dir: "auto", value: fields[field], placeholder: label, title: label, "aria-label": `${label} in row ${row}`,
    oninput({ target }) {
      fields[field] = target.value;
      changed();
    },
  })));
}

export const newQuestion = () => ({ text: "", answers: [], right: [], seconds: 0, picture: "" });

/** A `data:` URL that is small enough. A diagram stays a PNG, and a photograph becomes a JPEG. */
async function pictureOf(file) {
  const image = await createImageBitmap(file);
  for (let scale = Math.min(1, PICTURE_PIXELS / Math.max(image.width, image.height)); ; scale *= 0.8) {
    const [width, height] = [image.width, image.height].map((side) => Math.ceil(side * scale));
    const canvas = html("canvas", { width, height });
    const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "white" });
    pen.fillRect(0, 0, width, height);
    pen.drawImage(image, 0, 0, width, height);
    const small = ["png", "jpeg"].map((type) => canvas.toDataURL(`image/${type}`, 0.8)).find(({ length }) => length <= LONGEST_PICTURE);
    if (small) return small;
  }
}

function textBox(value, label, placeholder, oninput) {
  const box = html("textarea", { dir: "auto", "aria-label": label, placeholder }, value);
  const fit = () => {
    box.rows = box.value.split("\n").length;
    box.classList.toggle("code", box.rows > 1);
  };
  box.oninput = () => {
    fit();
    oninput();
  };
  fit();
  return box;
}

export function questionRow({ row, fields }, changed) {
  /** An empty box is no answer, so the others close up. */
  function edited() {
    const filled = answers.filter(({ box }) => box.value.trim());
    fields.text = text.value;
    fields.answers = filled.map(({ box }) => box.value);
    fields.right = filled.flatMap(({ tick }, index) => (tick.checked ? [index + 1] : []));
    fields.seconds = Math.round(Number(seconds.value));
    draw();
    changed();
  }

  async function takePicture(file, event) {
    if (!file) return;
    event.preventDefault();
    try {
      fields.picture = await pictureOf(file);
      edited();
    } catch {
      changed(true, `${file.name} is not a picture that can be read: use PNG or JPEG`);
    }
    chooser.value = "";
  }

  function draw() {
    picture.hidden = remove.hidden = !fields.picture.startsWith("data:image/");
    if (!picture.hidden) picture.src = fields.picture;
    kind.textContent = ["A vote: no answer is ticked", ""][fields.right.length] ?? "Any ticked answer scores";
  }

  const text = textBox(fields.text, `Question in row ${row}`, "The question", edited);
  const answers = range(Math.max(ANSWERS, fields.answers.length)).map((index) => ({
    tick: html("input", { type: "checkbox", checked: fields.right.includes(index + 1), title: "This answer is right", "aria-label": `Answer ${index + 1} in row ${row} is right`, onchange: edited }),
    box: textBox(fields.answers[index] ?? "", `Answer ${index + 1} in row ${row}`, `Answer ${index + 1}`, edited),
  }));
  const seconds = html("input", { type: "number", min: 5, max: 600, value: fields.seconds || "", placeholder: "usual", oninput: edited });
  const chooser = html("input", { type: "file", accept: "image/*", hidden: true, onchange: (event) => takePicture(chooser.files[0], event) });
  const [picture, kind] = [html("img", { alt: "The question's picture" }), html("span.soft")];
  const choose = button("Choose a picture", () => chooser.click(), ".small", { title: "Or paste one into the question" });
  const remove = button("Remove the picture", () => {
    fields.picture = "";
    edited();
    choose.focus();
  }, ".small");
  draw();
  return html(".asked", { onpaste: (event) => event.clipboardData.getData("text") || takePicture(event.clipboardData.files[0], event), ondrop: (event) => takePicture(event.dataTransfer.files[0], event) },
    text, picture,
    html(".choices", answers.map(({ tick, box }) => html(".choice", tick, box))),
    html(".extras", html("label", "Seconds", seconds), chooser, choose, remove, kind));
}
