// Parses URLs with Node.js's own URL class, for the preset url.

import process from "node:process";
import { URL } from "node:url";
import { Rejected, serve } from "../../adapters/node/cxtm-adapter.mjs";

/** @param {import("../../adapters/node/cxtm-adapter.mjs").Case} question */
function read(question) {
  const [input, base] = [question.json("input"), question.json("base") ?? undefined];
  let url;
  try {
    url = new URL(input, base);
  } catch (error) {
    throw error instanceof TypeError ? new Rejected(error.message) : error;
  }
  const { href, origin, protocol, username, password, host, hostname, port, pathname, search, hash } = url;
  const components = { href, origin, protocol, username, password, host, hostname, port, pathname, search, hash };
  return { ...components, searchParams: url.searchParams.toString() };
}

await serve(read, { name: "Node.js", version: process.versions.node, syntaxes: ["url"], emits: "json" });
