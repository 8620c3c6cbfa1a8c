// node compile.js TOOLS < PROJECT.mkcd: compiles with the worker that MakeCode's editor uses, and
// prints the hex and the blocks as JSON. TOOLS holds the files that compiler.py unpacks.
const fs = require("fs");
const vm = require("vm");

const read = (name) => fs.readFileSync(`${process.argv[2]}/${name}`, "utf8");
const print = console.log;
console.log = console.error;
globalThis.self = globalThis;
vm.runInThisContext(read("pxtworker.js"));
pxt.setupSimpleCompile();
pxt.setAppTarget(JSON.parse(read("target.json")));
pxt.lzmaCompressAsync = async () => null; // of the source, which the editor puts in each hex
// Only a runtime that ships with the target can be had, so a project that needs C++ fails here.
pxt.SimpleHost.prototype.getHexInfoAsync = async ({sha}) => ({hex: read(`${sha}.hex`).split(/\r?\n/)});

function checked(result) {
  if (!result.success) throw new Error(result.diagnostics.map(pxtc.getDiagnosticString).join(""));
  return result.outfiles;
}

async function main() {
  const files = JSON.parse(JSON.parse(fs.readFileSync(0, "utf8")).source);
  const options = await pxt.simpleGetCompileOptionsAsync({...files}, {native: true});
  const hex = checked(pxtc.compile(options))["binary.hex"];
  Object.assign(options, {ast: true, alwaysDecompileOnStart: true});
  const blocks = checked(pxtc.decompile(pxtc.getTSProgram(options), options, "main.ts"));
  // Each block's id is drawn at random, and the editor supplies any that is missing.
  print(JSON.stringify({hex, blocks: blocks["main.blocks"].replace(/(<block) id="[^"]*"/g, "$1")}));
}

main().catch((error) => {
  console.error(error);
  process.exitCode = 1;
});
