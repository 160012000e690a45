// N3.js as a parser of four RDF syntaxes.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Rejected, serve } from "../../adapters/node/cxtm-adapter.mjs";

const load = createRequire(import.meta.url);
const { Parser, Writer } = load("n3");

/** @param {import("../../adapters/node/cxtm-adapter.mjs").Case} input */
function parse({ syntax, path, base }) {
  const text = readFileSync(path, "utf8");
  let quads;
  try {
    quads = new Parser({ format: syntax, baseIRI: base }).parse(text);
  } catch (error) {
    // The library marks its own errors with the place in the text.
    throw error instanceof Error && "context" in error ? new Rejected(error.message) : error;
  }
  return new Writer({ format: "n-quads" }).quadsToString(quads);
}

await serve(parse, {
  name: "N3.js",
  version: load("n3/package.json").version,
  syntaxes: ["turtle", "trig", "n-triples", "n-quads"],
  emits: "rdf",
});
