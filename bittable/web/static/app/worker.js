// Starts Pyodide from the app's own parts, and passes messages to bittable/app/worker/calls.py.

const NOWHERE = "app://parts/"; // Pyodide asks for its files under this, and `fetch` below answers
const GIVEN_FILES = "/given";
const TYPES = { wasm: "application/wasm", json: "application/json" };

const realFetch = fetch.bind(self);
let pyodide;
let calls;
let timer;

async function unpacked(name, base64) {
  const { body } = await realFetch(`data:application/gzip;base64,${base64}`);
  const bytes = await new Response(body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  return new Response(bytes, { headers: { "Content-Type": TYPES[name.split(".").pop()] ?? "text/plain" } });
}

function post(text, attached) {
  const bytes = attached?.toJs();
  postMessage({ text, bytes }, bytes ? [bytes.buffer] : []);
}

async function start(parts) {
  const files = new Map(Object.entries(parts).map(([name, base64]) => [name, unpacked(name, base64)]));
  const load = async (name) => import(`data:text/javascript,${encodeURIComponent(await (await files.get(name)).text())}`);
  self.fetch = (address) => files.get(String(address).split("/").pop());
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all(["pyodide.mjs", "pyodide.asm.mjs"].map(load));
  pyodide = await loadPyodide({ indexURL: NOWHERE, createPyodideModule });
  const packages = pyodide.runPython("import site; site.getsitepackages()[0]");
  pyodide.unpackArchive(await (await files.get("python.zip")).arrayBuffer(), "zip", { extractDir: packages });
  pyodide.FS.writeFile(`${packages}/hex-files.json`, new Uint8Array(await (await files.get("hex-files.json")).arrayBuffer()), { canOwn: true });
  pyodide.FS.mkdir(GIVEN_FILES);
  pyodide.FS.chdir(GIVEN_FILES);
  // A file that the user opens must never be imported, whatever its name.
  pyodide.runPython("import sys; sys.path[:] = filter(None, sys.path); sys.dont_write_bytecode = True");
  const made = pyodide.pyimport("bittable.app.worker.calls").Calls(post);
  calls = { receive: made.receive.copy(), tick: made.tick.copy() };
}

function crash(error, id) {
  post(JSON.stringify(["crash", { id, text: String(error?.message ?? error) }]));
}

/** A browser slows the timers of a hidden page, but not those of its Worker. */
function tick() {
  timer = null;
  try {
    const began = performance.now();
    const wait = calls.tick();
    if (wait) timer = setTimeout(tick, Math.max(began + wait - performance.now(), 1));
  } catch (error) {
    crash(error);
  }
}

function receive({ id, text, files }) {
  try {
    if (files.length) {
      for (const old of pyodide.FS.readdir(GIVEN_FILES).slice(2)) pyodide.FS.unlink(`${GIVEN_FILES}/${old}`);
      for (const { fileName, bytes } of files) pyodide.FS.writeFile(`${GIVEN_FILES}/${fileName}`, new Uint8Array(bytes), { canOwn: true });
    }
    calls.receive(text);
    timer ??= setTimeout(tick);
  } catch (error) {
    crash(error, id);
  }
}

onmessage = ({ data: parts }) => {
  const started = start(parts);
  onmessage = ({ data }) => started.then(() => receive(data), (error) => crash(error, data.id));
};
