// The engine's end of cxtm's JSON-lines protocol, version 1.
// Copy this file beside your adapter. It needs only Node.js 18 or later.

import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";

/**
 * One input: its suite's syntax, its path, and the IRI to read it under. `inputs` has the
 * named inputs, as in `inputs.schema[0].path`.
 * @typedef {{path: string, base: string}} Input
 * @typedef {{syntax: string, path: string, base: string, inputs: Record<string, Input[]>}} Case
 */

/** @typedef {(input: Case) => string | Uint8Array | Promise<string | Uint8Array>} Read */

/** Throw this when the input is invalid. Any other error is a crash. */
export class Rejected extends Error {
  /**
   * @param {string} message
   * @param {string} [check] The check that refused the input, such as "syntax" or "model".
   */
  constructor(message, check) {
    super(message);
    this.check = check;
  }
}

/** Throw this when the engine does not read the input's syntax. */
export class Unsupported extends Error {}

/**
 * Answers cases until cxtm closes standard input. Whatever the engine prints from now on goes to
 * standard error.
 * @param {Read} read Gives what `emits` says.
 * @param {{name: string, version: string, syntaxes: string[], emits?: "cxtm" | "jtm" | "xtm" | "json" | "text" | "rdf"}} engine
 */
export async function serve(read, engine) {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  /** @param {object} message */
  const send = (message) => write(`${JSON.stringify(message)}\n`);

  send({ protocol: 1, emits: "cxtm", ...engine });
  for await (const line of createInterface({ input: process.stdin })) {
    const { id, syntax, path, base, inputs: index } = JSON.parse(line);
    const inputs = index ? JSON.parse(readFileSync(index, "utf8")) : { input: [{ path, base }] };
    send({ id, ...(await answer(read, { syntax, path, base, inputs })) });
  }
}

/**
 * @param {Read} read
 * @param {Case} input
 */
async function answer(read, input) {
  try {
    const output = await read(input);
    const bytes = typeof output === "string" ? Buffer.from(output, "utf8") : Buffer.from(output);
    return { status: "accepted", outputBase64: bytes.toString("base64") };
  } catch (error) {
    if (error instanceof Rejected) {
      return { status: "rejected", error: wellFormed(error.message), check: error.check };
    }
    if (error instanceof Unsupported) {
      return { status: "unsupported", error: wellFormed(error.message) };
    }
    process.stderr.write(`${error instanceof Error ? error.stack : error}\n`);
    return { status: "crashed", error: wellFormed(String(error)) };
  }
}

/**
 * A message may quote half of a surrogate pair, which is not text.
 * @param {string} text
 */
function wellFormed(text) {
  return Buffer.from(text, "utf8").toString("utf8");
}
