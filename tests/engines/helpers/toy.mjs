// Does what each input says, to try every answer that the Node.js helper can give.

import console from "node:console";
import { readFile } from "node:fs/promises";
import process from "node:process";

import { Rejected, Unsupported, serve } from "../../../adapters/node/cxtm-adapter.mjs";

async function read(input) {
  const order = (await readFile(input.path, "utf8")).trim();
  console.log("noise on standard output");
  if (order === "reject") throw new Rejected('"café"\n\\ \ud800', "model");
  if (order === "decline") throw new Unsupported("not this one");
  if (order === "throw") throw new RangeError("thrown");
  if (order === "exit") process.exit(65);
  if (order === "named") return input.inputs.lib[0].base + (await readFile(input.inputs.path[0].path, "utf8"));
  return `${order}\n`;
}

await serve(read, { name: "toy", version: "1", syntaxes: ["toy"] });
