// Pictures of the hardware that can be pressed: a micro:bit, a keypad and an OLED module.

import { html, range, svg } from "../common/dom.js";

const KEYPAD = "123A456B789C*0#D";
const KEY_NAMES = { "*": "star", "#": "hash" };
const RINGS = [["0", 16], ["1", 70], ["2", 130], ["3V", 190], ["GND", 244]];
const OLED_WIDTH = 128;
const OLED_HEIGHT = 64;

/** A button that reports going down and coming up, by mouse, finger or Space. */
function pressable(selector, key, label, press, ...children) {
  let down = false;
  let lastUsed = -Infinity;
  const set = (wanted) => {
    lastUsed = performance.now();
    if (down !== wanted) press(key, (down = wanted));
  };
  const byKey = (wanted) => (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    set(wanted);
  };
  return html(selector, {
    "aria-label": label,
    "data-key": key,
    onpointerdown(event) {
      if (event.button !== 0) return;
      event.currentTarget.setPointerCapture(event.pointerId);
      set(true);
    },
    onlostpointercapture: () => set(false),
    oncontextmenu: (event) => event.preventDefault(),
    onkeydown: byKey(true),
    onkeyup: byKey(false),
    onblur: () => set(false),
    onclick(event) {
      // Screen readers and voice control click without pressing.
      if (event.detail === 0 && performance.now() - lastUsed > 100) [true, false].forEach(set);
    },
  }, ...children);
}

function edgeConnector() {
  const fingers = [[29, 4], [86, 5], [146, 5], [205, 4]].flatMap(([x, count]) =>
    range(count).map((index) =>
      svg("rect.gold", { x: x + index * (count > 4 ? 5.9 : 6.9), y: 180, width: 4.4, height: 30 })));
  const rings = RINGS.flatMap(([name, x]) => [
    svg("path.gold", { d: `M${x - 11.5} 210v-34a13.5 13.5 0 1 1 23 0v34h-6a5.5 4 0 0 0 -11 0z` }),
    svg("circle.hole", { cx: x, cy: 169, r: 8.5 }),
    svg("text.pin", { x, y: 198, "font-size": name.length > 2 ? 9 : 12 }, name),
  ]);
  return [...fingers, ...rings];
}

function pushButton(x) {
  return [
    svg("rect.switch", { x: x - 16, y: 85, width: 32, height: 32, rx: 3 }),
    ...[-11, 11].flatMap((dx) =>
      [90, 112].map((cy) => svg("circle.rivet", { cx: x + dx, cy, r: 2.2 }))),
  ];
}

/** Five rows of five levels, as in "09090:...". Returns the shapes and the way to light them. */
function ledGrid(place) {
  const grid = (selector) => range(25).map((index) => svg(selector, place(index % 5, Math.floor(index / 5))));
  const lights = grid("rect.led");
  return {
    shapes: [...grid("rect.led-off"), svg("g.glow", lights)],
    show(picture) {
      const levels = picture.replaceAll(":", "");
      lights.forEach((light, index) => {
        const level = Number(levels[index] ?? 0);
        light.setAttribute("opacity", (level / 9).toFixed(2));
      });
    },
  };
}

export function ledSign(picture) {
  const grid = ledGrid((x, y) => ({ x: 5 + x * 8.5, y: 5 + y * 8.5, width: 6, height: 6, rx: 1.5 }));
  grid.show(picture);
  return svg("svg.led-sign", { viewBox: "0 0 50 50", "aria-hidden": "true" }, grid.shapes);
}

/** Without `press`, the board is only to look at. */
export function microbit(press) {
  const grid = ledGrid((x, y) => ({ x: 85.5 + x * 20, y: 54 + y * 20, width: 9, height: 13, rx: 2 }));
  const picture = svg("svg", { viewBox: "0 0 260 210", role: "img", "aria-label": "LEDs" },
    svg("path.pcb", { d: "M16 0h228a16 16 0 0 1 16 16v188a6 6 0 0 1 -6 6H6a6 6 0 0 1 -6 -6V16A16 16 0 0 1 16 0z" }),
    svg("path.trim", { d: "M0 62V16A16 16 0 0 1 16 0h46zM42 0v42L84 0zM80 0v22L102 0z" }),
    svg("rect.logo", { x: 111, y: 17, width: 38, height: 21, rx: 10.5 }),
    [121.5, 138.5].map((cx) => svg("circle.gold", { cx, cy: 27.5, r: 2.8 })),
    svg("circle.hole", { cx: 176, cy: 40, r: 2 }),
    svg("path.trim", { d: "M20 146h26v-26zM240 56h-26v26z" }),
    svg("text.letter", { x: 39, y: 143.5 }, "A"),
    svg("text.letter", { x: 221, y: 68 }, "B"),
    pushButton(30), pushButton(230), edgeConnector(), grid.shapes,
    !press && [30, 230].map((cx) => svg("circle.cap", { cx, cy: 101, r: 10 })));
  const element = html(".microbit", picture, press && [
    pressable("button.push.a", "button_a", "Button A", press),
    pressable("button.push.b", "button_b", "Button B", press),
    pressable("button.touch", "logo", "Logo", press),
  ]);
  let showing;
  return {
    element,
    show(leds, meaning) {
      picture.setAttribute("aria-label", `LEDs: ${meaning}`);
      if (leds === showing) return;
      element.dataset.leds = showing = leds;
      grid.show(leds);
    },
  };
}

export function keypad(press) {
  return html(".keypad", { role: "group", "aria-label": "Keypad" }, [...KEYPAD].map((key) =>
    pressable(/\d/.test(key) ? "button.digit" : "button", key, `Key ${KEY_NAMES[key] ?? key}`, press, key)));
}

export function oled() {
  const canvas = html("canvas", { width: OLED_WIDTH, height: OLED_HEIGHT, role: "img" });
  const context = canvas.getContext("2d");
  const image = context.createImageData(OLED_WIDTH, OLED_HEIGHT);
  const lit = [190, 235, 255, 255];
  let showing;
  return {
    element: html(".oled",
      html(".pins", { "aria-hidden": "true" }, ["GND", "VCC", "SCL", "SDA"].map((pin) => html("span", pin))),
      html(".glass", canvas)),
    /** `pixels` is base 64: row by row, a bit each, the leftmost highest. */
    show(pixels, meaning) {
      canvas.setAttribute("aria-label", `Dealer's screen: ${meaning}`);
      if (pixels === showing) return;
      showing = pixels;
      const bytes = atob(pixels);
      image.data.fill(0);
      for (let pixel = 0; pixel < OLED_WIDTH * OLED_HEIGHT; pixel++) {
        if (bytes.charCodeAt(pixel >> 3) & (128 >> (pixel & 7))) image.data.set(lit, 4 * pixel);
      }
      context.putImageData(image, 0, 0);
    },
  };
}
