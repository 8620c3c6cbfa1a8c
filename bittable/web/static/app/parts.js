// What bittable/app/bundle.py puts in the page: a few facts, and the large parts that follow them.

import { byId } from "../common/dom.js";

export const facts = JSON.parse(byId("facts").textContent);

// The first screen works while the browser is still reading the rest of the file.
const wholeFile = new Promise((resolve) => {
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", resolve);
  else resolve();
});

export async function packedPart(name) {
  await wholeFile;
  if (!byId("end-of-parts")) throw new Error("This copy of bittable.html is cut short. Copy or download it again.");
  return byId(`part:${name}`).textContent;
}

export async function partText(name) {
  const { body } = await fetch(`data:application/gzip;base64,${await packedPart(name)}`);
  return new Response(body.pipeThrough(new DecompressionStream("gzip"))).text();
}

export const partAsScript = async (name) => `data:text/javascript,${encodeURIComponent(await partText(name))}`;
