// Run a class: the choices before it starts, and what is saved of earlier lessons.

import { byId, html, setText } from "../common/dom.js";
import { brokerAddress } from "./broker.js";
import { chooseGames, chosenGames, gameChoice } from "./games.js";
import { keyControl, keyDigits } from "./key.js";
import { runLesson } from "./lesson.js";
import { chooseLogs } from "./logs.js";
import { drawSaved } from "./saved_lists.js";
import { choosePort, serialTrouble } from "./serial.js";
import { tableOptions } from "./setup.js";
import { fillForm, onSubmit, readForm, recall, remember, showScreen } from "./shell.js";

const FIELDS = ["name", "table", "dealer", "lock", "publish", "broker", "user", "site"];
const form = byId("class-form");
let isSavedClass = false;

function showTrouble(reason) {
  setText(byId("no-serial-reason"), reason);
  byId("no-serial").hidden = !reason;
}

const describe = ({ table, lock }) => `table ${table} ${lock ? "with" : "without"} the lock`;

/** A saved class brings its own table and lock, but its boards may have been set up again since. */
function drawDifference() {
  const setup = recall("setup");
  const { table, lock } = readForm(form, ["table", "lock"]);
  byId("class-differs").hidden = !isSavedClass || !setup || (setup.table === table && setup.lock === lock);
  if (setup) setText(byId("class-differs-text"), `This class has ${describe({ table, lock })}, but Set up has ${describe(setup)}. Choose what the boards have now.`);
}

function useSetup() {
  const { table = 1, lock = false } = recall("setup") ?? {};
  fillForm(form, { table, lock });
  drawChoices();
}

function drawChoices() {
  drawDifference();
  const { lock, publish, broker, dealer } = form.elements;
  byId("class-key").hidden = !lock.checked;
  byId("class-broker").hidden = byId("class-broker").disabled = !publish.checked;
  byId("class-games").hidden = dealer.value !== "laptop";
  broker.required = publish.checked;
}

async function start(visit) {
  const { name, ...choices } = { ...readForm(form, FIELDS), games: chosenGames() };
  if (choices.lock && !keyDigits()) throw new Error("Load the key file that these boards were set up with");
  if (choices.publish) choices.broker = brokerAddress(choices.broker);
  else choices.broker = ""; // it has not been checked, and might hold a password
  showTrouble("");
  let port;
  try {
    port = await choosePort();
  } catch (error) {
    if (!error.isBlocked) throw error;
    showTrouble(error.message);
    return byId("no-serial").scrollIntoView({ block: "nearest" });
  }
  remember("class", name);
  await runLesson(visit, port, name, choices, { key: choices.lock ? keyDigits() : "", password: form.elements.password.value });
}

export async function openClass(visit) {
  showScreen("class", "Run a class");
  showTrouble(serialTrouble());
  form.hidden = Boolean(serialTrouble());
  onSubmit(form, () => start(visit));
  fillForm(form, { name: recall("class") ?? "My class" });
  useSetup();
  const classes = await drawSaved(byId("saved-classes"), chooseLogs);
  byId("class-names").replaceChildren(...classes.map(({ name }) => html("option", { value: name })));
  form.elements.name.oninput = () => {
    const saved = classes.find(({ name }) => name === form.elements.name.value.trim());
    const { games, ...rest } = saved?.choices ?? {};
    isSavedClass = Boolean(saved);
    fillForm(form, rest);
    if (games) chooseGames(games);
    drawChoices();
  };
  form.elements.name.oninput();
}

form.elements.table.append(...tableOptions());
gameChoice(byId("class-games"));
form.onchange = drawChoices;
byId("class-use-setup").onclick = useSetup;
keyControl(byId("class-key"));
