// How a phone joins: the QR code, the address and the code.

import { html, redraw, setShown } from "../common/dom.js";

export function drawInvitation(element, joining) {
  setShown(element, joining.open);
  redraw(element, joining, ({ qr, address, code, shared }) => [
    shared && html("img", { src: qr, alt: "QR code for joining" }),
    html("div",
      html("p", shared ? "Join on a phone at" : "Join on this computer at"),
      html("p.address", address),
      html("p", shared ? "with the code " : "Other devices need the code ", html("b.join-code", code))),
  ]);
}
