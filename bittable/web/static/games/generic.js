// Any other game on the felt: its captions, each seat's pick, and who won.

import { html, plural, redraw, setText, signed } from "../common/dom.js";
import { idle, place } from "../table/places.js";
import { seatName } from "../table/seats.js";

const NAMED_WINNERS = 4;
const PICK_STATES = { playing: ["deciding", "Deciding"], answered: ["done", "Picked"] };
const OUTCOMES = { won: ["won", "Won"], lost: ["lost", "Lost"] };

function pickStatus(seat) {
  const { result } = seat;
  if (result?.points === undefined) return PICK_STATES[seat.state] ?? idle(seat);
  if (result.choice === null) return ["done", "No pick"];
  const [mood, word] = OUTCOMES[result.outcome] ?? PICK_STATES.answered;
  return [mood, result.points ? `${word} ${signed(result.points)}` : word];
}

function pickPlace() {
  const pick = html("p.pick");
  return place(pick, pickStatus, ({ result }, { labels }) => {
    const text = String(labels[result?.choice - 1] ?? result?.choice ?? "");
    pick.style.setProperty("--letters", text.length);
    setText(pick, text);
  });
}

function captionBoard() {
  const element = html(".captions");
  const update = ({ captions }) => redraw(element, captions ?? null, () => captions && [
    html("p", captions.prompt, captions.reveal && html("b", captions.reveal)),
    !captions.reveal && html("ol", captions.labels.map((label, index) => html("li", html("b", index + 1), label))),
  ]);
  return { element, update };
}

function context({ phase, seats, captions, private: isPrivate }) {
  const winners = seats.filter(({ result }) => result?.outcome === "won");
  const who = winners.length > NAMED_WINNERS ? plural(winners.length, "player") : winners.map(seatName).join(", ");
  return { labels: captions?.labels ?? [], news: phase === "results" && !isPrivate && `${who || "Nobody"} won` };
}

export const generic = {
  place: pickPlace, centre: captionBoard, context, doing: "deciding", standings: "points", unit: "point", figure: String, podium: (score) => plural(score, "point"),
};
