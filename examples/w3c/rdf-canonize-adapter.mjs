// rdf-canonize as an implementation of RDFC-1.0.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Rejected, serve } from "../../adapters/node/cxtm-adapter.mjs";

const load = createRequire(import.meta.url);
const { canonize } = load("rdf-canonize");

/** @param {import("../../adapters/node/cxtm-adapter.mjs").Case} input */
async function read({ syntax, path, inputs }) {
  const canonicalIdMap = new Map();
  try {
    const quads = await canonize(readFileSync(path, "utf8"), {
      algorithm: "RDFC-1.0",
      inputFormat: "application/n-quads",
      messageDigestAlgorithm: readFileSync(inputs.hashAlgorithm[0].path, "utf8"),
      maxWorkFactor: 3,
      canonicalIdMap,
    });
    return syntax === "rdfc10" ? quads : JSON.stringify(Object.fromEntries(canonicalIdMap));
  } catch (error) {
    const isPoison = error instanceof Error && error.message.includes("Maximum deep iterations");
    throw isPoison ? new Rejected(error.message) : error;
  }
}

await serve(read, {
  name: "rdf-canonize",
  version: load("rdf-canonize/package.json").version,
  syntaxes: ["rdfc10", "rdfc10-map"],
  emits: "rdf",
});
