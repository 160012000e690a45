// The engine's end of cxtm's JSON-lines protocol, version 1.
// Copy this file beside your adapter. It needs only Node.js 18 or later.

import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { TextDecoder, inspect } from "node:util";

/** By this an error is recognized, even if it comes from another copy of this file. */
const STATUS = Symbol.for("cxtm.status");

/**
 * One case: its suite's syntax, the path of its first input, and the IRI to read that under.
 * `inputs` has the named inputs, as in `inputs.schema[0].path`. The methods give the content of the
 * input with a name, or else of the first. `text` throws a TypeError if it is not UTF-8.
 * @typedef {{path: string, base: string}} Input
 * @typedef {object} Case
 * @property {string} syntax
 * @property {string} path
 * @property {string} base
 * @property {Record<string, Input[]>} inputs
 * @property {(name?: string) => Uint8Array} bytes
 * @property {(name?: string) => string} text
 * @property {(name?: string) => any} json
 */

/**
 * Gives the output as text or bytes, or any other value to have it written as JSON. It may be async.
 * @typedef {(input: Case) => unknown} Read
 */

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

  [STATUS] = "rejected";
}

/** Throw this when the engine does not read the input's syntax. */
export class Unsupported extends Error {
  [STATUS] = "unsupported";
}

/**
 * Answers cases until cxtm closes standard input. Whatever the engine prints from now on goes to
 * standard error. By default it is asked about every syntax, and emits what the preset says.
 * @param {Read} read
 * @param {{name?: string, version?: string, syntaxes?: string[], emits?: string}} [engine]
 */
export async function serve(read, engine) {
  const write = process.stdout.write.bind(process.stdout);
  process.stdout.write = process.stderr.write.bind(process.stderr);
  /** @param {object} message */
  const send = (message) => write(`${JSON.stringify(message)}\n`);

  send({ protocol: 1, ...engine });
  for await (const line of createInterface({ input: process.stdin })) {
    const { reply, crash } = await answer(read, JSON.parse(line));
    if (reply.status === "crashed") process.stderr.write(`${crash instanceof Error ? crash.stack : crash}\n`);
    send(reply);
  }
}

/**
 * The reply to one of the kit's requests, and what was thrown if it is a crash.
 * @param {Read} read
 * @param {{id: number, syntax: string, path: string, base: string, inputs?: string}} request
 */
export async function answer(read, { id, syntax, path, base, inputs: index }) {
  const inputs = index ? JSON.parse(readFileSync(index, "utf8")) : { input: [{ path, base }] };
  try {
    const output = bytesOf(await read(caseOf(syntax, { path, base }, inputs)));
    return { reply: { id, status: "accepted", outputBase64: output?.toString("base64") } };
  } catch (/** @type {any} */ error) {
    const status = error?.[STATUS];
    if (status) return { reply: { id, status, error: wellFormed(error.message), check: error.check } };
    return { reply: { id, status: "crashed", error: wellFormed(String(error)) }, crash: error };
  }
}

/**
 * @param {string} syntax
 * @param {Input} first
 * @param {Record<string, Input[]>} inputs
 * @returns {Case}
 */
function caseOf(syntax, first, inputs) {
  /** @param {string} [name] */
  function bytes(name) {
    if (name === undefined) return readFileSync(first.path);
    if (Object.hasOwn(inputs, name)) return readFileSync(inputs[name][0].path);
    throw new Error(`the case has no input "${name}", only ${Object.keys(inputs).join(", ")}`);
  }
  /** @param {string} [name] */
  const text = (name) => new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes(name));
  return { syntax, ...first, inputs, bytes, text, json: (name) => JSON.parse(text(name)) };
}

/** @param {unknown} output */
function bytesOf(output) {
  if (output === undefined) return undefined;
  if (ArrayBuffer.isView(output)) return Buffer.from(output.buffer, output.byteOffset, output.byteLength);
  if (output instanceof ArrayBuffer) return Buffer.from(output);
  const text = typeof output === "string" ? output : jsonOf(output);
  // Node.js would write U+FFFD for half of a surrogate pair, and that may be just what the case
  // expects. So the engine gets no such help: the half becomes a byte that is never in UTF-8.
  const pieces = text.split(/\p{Surrogate}/u).flatMap((piece) => [Buffer.of(0xff), Buffer.from(piece, "utf8")]);
  return Buffer.concat(pieces.slice(1));
}

/**
 * `JSON.stringify` writes null or {} for what JSON cannot hold, which could match a case by luck.
 * Such a value is written as Node.js shows it, for the kit to refuse if the output counts.
 * @param {unknown} output
 */
function jsonOf(output) {
  let isFaithful = true;
  const json = JSON.stringify(output, function (_, value) {
    if (typeof value === "number" && !Number.isFinite(value)) isFaithful = false;
    if (typeof value === "function" || typeof value === "symbol") isFaithful = false;
    if (value === undefined && Array.isArray(this)) isFaithful = false;
    if ([Map, Set, Promise, Error].some((kind) => value instanceof kind)) isFaithful = false;
    return value;
  });
  return isFaithful ? json : inspect(output, { depth: null });
}

/**
 * A message may quote half of a surrogate pair, which is not text.
 * @param {string} text
 */
function wellFormed(text) {
  return Buffer.from(text, "utf8").toString("utf8");
}
