// The console's list of players: name, what each is doing, signal and score.

import { ask } from "../common/dialogs.js";
import { byId, html, keyedList, setText } from "../common/dom.js";
import { send } from "../common/session.js";
import { ems, seatColour, seatName } from "../table/seats.js";

const CROWD = 24; // more do not fit below a question at their usual size
const KINDS = { board: "micro:bit", phone: "phone", bot: "bot", player: "this computer" };
const SIGNALS = { weak: "weak signal", gone: "no signal" };

async function removeSeat(seat) {
  const detail = "The player leaves the table and its standings at once. Their results stay in the markbook, with any hand in play, which ends as if time had run out.";
  if (await ask(`Remove ${seatName(seat)}?`, detail, "Remove", { isDangerous: true })) send({ do: "remove", board: seat.board });
}

const show = keyedList("players", ({ seat, board }) => `${seat} ${board}`, (first) => {
  let latest = first;
  const name = html("input.name", {
    maxlength: 40, list: "children", autocomplete: "off", placeholder: `Seat ${first.seat}`, "aria-label": `Name of seat ${first.seat}`, disabled: !first.board,
    onfocus: () => name.select(),
    onchange: () => send({ do: "rename", board: first.board, name: name.value }),
    onkeydown({ key }) {
      if (key === "Escape") name.value = latest.name ?? "";
      if (key === "Enter" || key === "Escape") name.blur();
    },
  });
  const [doing, score] = [html("span.doing"), html("b.score")];
  const remove = html("button.remove", { disabled: !first.board, onclick: () => removeSeat(latest) }, "×");
  const row = html("li", { "data-seat": first.seat },
    html("span.chip", { "--seat": seatColour(first.seat) }, first.seat), name, remove, doing, score);
  return {
    element: row,
    update(seat) {
      latest = seat;
      if (document.activeElement !== name) name.value = seat.name ?? "";
      name.style.setProperty("--ems", ems(seatName(seat)));
      remove.ariaLabel = remove.title = `Remove ${seatName(seat)}`;
      row.dataset.signal = seat.signal;
      row.classList.toggle("deciding", seat.deciding);
      const activity = seat.deciding ? "deciding" : seat.sitting_out && "sitting out";
      setText(doing, [SIGNALS[seat.signal], activity].filter(Boolean).join(", ") || KINDS[seat.kind]);
      setText(score, seat.score ?? "");
    },
  };
});

export function drawPlayers(seats) {
  byId("players").classList.toggle("crowd", seats.length > CROWD);
  show(seats);
}
