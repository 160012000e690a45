// Connects an engine to cxtm. Until you change `read`, cxtm's own reader stands in.

import { spawnSync } from "node:child_process";
import process from "node:process";

import { Rejected, serve } from "./cxtm-adapter.mjs";

const syntaxes = ["ctm", "xtm1", "xtm2", "xtm21", "ltm", "jtm", "jtm11", "tmxml"];

/** @param {import("./cxtm-adapter.mjs").Case} input */
function read(input) {
  // Replace this body: parse the file input.path with input.base as its base locator, and return
  // the map. Turn your parser's own errors, and no others, into Rejected. It may be async.
  const words = ["canon", "--syntax", input.syntax, input.path];
  const result = spawnSync(String(process.env.STAND_IN), words, { maxBuffer: Infinity });
  if (result.status === 65) throw new Rejected(result.stderr.toString());
  if (result.status !== 0) throw result.error ?? new Error(result.stderr.toString());
  return result.stdout;
}

// With emits: "jtm" or "xtm", `read` returns a dump and cxtm writes the canonical form.
await serve(read, { name: "stand-in", version: "0.0.0", syntaxes, emits: "cxtm" });
