// Run a class: the choices before it starts, and what is saved of earlier lessons.

import { byId, html, onSubmit, refill, setShown, setText } from "../common/dom.js";
import { brokerAddress } from "./broker.js";
import { classNamed, findClass, isAtHand } from "./classes.js";
import { canKeepFiles } from "./disk.js";
import { chooseGames, chosenGames, gameChoice } from "./games.js";
import { keyControl, makeSureKeyIsKept, requireKey } from "./key.js";
import { runLesson } from "./lesson.js";
import { drawSaved } from "./saved_lists.js";
import { choosePort, serialTrouble } from "./serial.js";
import { tableOptions } from "./setup.js";
import { attempt, fillForm, readForm, recall, showScreen } from "./shell.js";

const FIELDS = ["name", "table", "dealer", "lock", "publish", "broker", "user", "site"];
const form = byId("class-form");
let classes = [];
let isSavedClass = false;

function showTrouble(reason) {
  setText("no-serial-reason", reason);
  setShown("no-serial", reason);
}

const describe = ({ table, lock }) => `table ${table} ${lock ? "with" : "without"} the lock`;

/** A saved class brings its own table and lock, but its boards may have been set up again since. */
function drawDifference() {
  const setup = recall("setup");
  const { table, lock } = readForm(form, ["table", "lock"]);
  byId("class-differs").hidden = !isSavedClass || !setup || (setup.table === table && setup.lock === lock);
  if (setup) setText("class-differs-text", `This class has ${describe({ table, lock })}, but Set up has ${describe(setup)}. Choose what the boards have now.`);
}

function useSetup() {
  const { table = 1, lock = false } = recall("setup") ?? {};
  fillForm(form, { table, lock });
  drawChoices();
}

function drawChoices() {
  drawDifference();
  const { lock, publish, broker, dealer } = form.elements;
  setShown("class-key", lock.checked);
  byId("class-broker").hidden = byId("class-broker").disabled = !publish.checked;
  byId("class-games").hidden = dealer.value !== "laptop";
  broker.required = publish.checked;
}

const typedName = () => form.elements.name.value.trim();

function whereabouts(known) {
  if (!known) return `A class that is new here.${canKeepFiles() ? " You will be asked for its file." : ""}`;
  const asking = isAtHand(known) ? "" : " You will be asked to open that file.";
  return `${known.name} carries on, from ${known.file ?? "this browser"}.${asking} For a new class, type another name.`;
}

function fillFromClass() {
  const known = findClass(classes, typedName());
  const { games, ...rest } = known?.choices ?? {};
  isSavedClass = Boolean(known);
  setText("class-place", typedName() ? whereabouts(known) : "");
  fillForm(form, rest);
  chooseGames(games);
  drawChoices();
}

/** Its file may have come from another laptop. */
function fillFromFile({ name, boards }) {
  fillForm(form, { name });
  fillFromClass();
  if (boards) fillForm(form, { table: boards.table, lock: boards.lock, dealer: boards.laptop_deals ? "laptop" : "board" });
  drawChoices();
}

function takeClasses(known) {
  classes = known;
  refill("class-names", classes.map(({ name }) => html("option", { value: name })));
  setText("class-place", whereabouts(findClass(classes, typedName())));
}

const drawList = () => drawSaved("saved-classes", { onDraw: takeClasses, onOpen: form.hidden ? undefined : fillFromFile, form });

async function start(visit) {
  const { name, ...choices } = { ...readForm(form, FIELDS), games: chosenGames() };
  const key = choices.lock ? requireKey() : "";
  if (choices.publish) choices.broker = brokerAddress(choices.broker);
  else choices.broker = ""; // it has not been checked, and might hold a password
  showTrouble("");
  const expected = findClass(classes, name);
  const opened = await classNamed(name);
  if (!opened) return;
  const isStranger = "boards" in opened && !(expected?.choices && expected.name === opened.name);
  // The list of ports needs a recent click, which choosing a file may have outlasted.
  if (isStranger || navigator.userActivation?.isActive === false) {
    await drawList();
    if (isStranger) fillFromFile(opened);
    return setText("class-place", `${opened.name} is ready. Check the choices, and connect the bridge.`);
  }
  let port;
  try {
    port = await choosePort();
  } catch (error) {
    if (!error.isBlocked) throw error;
    showTrouble(error.message);
    return byId("no-serial").scrollIntoView({ block: "nearest" });
  }
  if (key) makeSureKeyIsKept();
  await runLesson(visit, port, opened, choices, { key, password: form.elements.password.value });
}

export async function openClass(visit) {
  showScreen("class", "Run a class");
  showTrouble(serialTrouble());
  form.hidden = Boolean(serialTrouble());
  onSubmit(form, attempt(() => start(visit)));
  fillForm(form, { name: recall("class") ?? "My class" });
  useSetup();
  visit.onLeave(() => chooseGames());
  await drawList();
  if (!visit.isOver) fillFromClass();
}

form.elements.name.oninput = fillFromClass;
form.elements.table.append(...tableOptions());
gameChoice("class-games");
form.onchange = drawChoices;
byId("class-use-setup").onclick = useSetup;
keyControl("class-key");
