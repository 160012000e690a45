// The engine's end of cxtm's JSON-lines protocol, version 1.
// Copy this file beside your adapter. It needs only Node.js 18 or later.

import { Buffer } from "node:buffer";
import { readFileSync, readSync, writeSync } from "node:fs";
import process from "node:process";
import { setImmediate } from "node:timers/promises";
import { TextDecoder, inspect } from "node:util";

/** By this an error is recognized, even if it comes from another copy of this file. */
const STATUS = Symbol.for("cxtm.status");
const UTF8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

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

/**
 * @typedef {{id: number, syntax: string, path: string, base: string, inputs?: string}} Request
 * @typedef {{id: number, syntax: string, base?: string, first: string, texts: Record<string, string>, bytes?: Record<string, string>}} InlineRequest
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
  const log = process.stderr.write.bind(process.stderr);
  process.stdout.write = log;
  const kit = new Kit();
  kit.send({ protocol: 1, inline: true, ...engine });
  for (let request; (request = kit.nextRequest()); ) {
    const isInline = !("path" in request);
    const { reply, crash } = await answer(read, isInline ? inlineCase(request, kit) : caseOf(request), request.id);
    if (reply.status === "crashed") log(`${crash instanceof Error ? crash.stack : crash}\n`);
    // A promise that the engine has left rejected ends the process now, and not under the next case.
    await setImmediate();
    await new Promise((written) => log(isInline ? `\x1ecxtm ${request.id}\n` : "", written));
    kit.send(reply);
    // After a crash, skip the waiting requests, since the kit sends them to a fresh process.
    if (reply.status === "crashed" && isInline) while (kit.nextRequest());
  }
}

/** The pipes to cxtm. They are used without `await`, since `case.path` has to wait for the kit. */
class Kit {
  #unread = Buffer.alloc(0);
  #chunk = Buffer.alloc(1 << 16);
  /** @type {object[]} */
  #later = [];
  /** @type {number | undefined} The id of the request that is being answered. */
  #current;

  /** @param {object} message */
  send(message) {
    const line = Buffer.from(`${JSON.stringify(message)}\n`);
    for (let done = 0; done < line.length; ) done += whenReady(() => writeSync(1, line, done));
  }

  /** @returns {any} The next request, or undefined after the last. */
  nextRequest() {
    const request = this.#later.shift() ?? this.#receive();
    this.#current = request?.id;
    return request;
  }

  /**
   * Asks for the request with paths, and keeps any that arrive before it.
   * @param {number} id
   * @returns {Request}
   */
  filesOf(id) {
    if (id !== this.#current) throw new Error("a case's files last only until `read` returns");
    this.send({ id, status: "needsPath" });
    for (;;) {
      const message = this.#receive();
      if (message.id === id) return message;
      this.#later.push(message);
    }
  }

  #receive() {
    let end;
    while ((end = this.#unread.indexOf("\n")) < 0) {
      const length = whenReady(() => readSync(0, this.#chunk));
      if (length === 0) return undefined;
      this.#unread = Buffer.concat([this.#unread, this.#chunk.subarray(0, length)]);
    }
    const line = this.#unread.toString("utf8", 0, end);
    this.#unread = this.#unread.subarray(end + 1);
    return JSON.parse(line);
  }
}

/**
 * Retries until the pipe is ready, since Node.js makes it non-blocking once any code has touched its stream.
 * @param {() => number} transfer Gives the number of bytes that it has read or written.
 */
function whenReady(transfer) {
  for (;;) {
    try {
      return transfer();
    } catch (/** @type {any} */ error) {
      // On Windows, the end of a pipe is an error.
      if (error.code === "EOF") return 0;
      if (error.code !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 0.2);
    }
  }
}

/**
 * The reply to the request with this id, and what was thrown if it is a crash.
 * @param {Read} read
 * @param {Case} input
 * @param {number} id
 */
export async function answer(read, input, id) {
  try {
    const output = bytesOf(await read(input));
    return { reply: { id, status: "accepted", outputBase64: output?.toString("base64") } };
  } catch (/** @type {any} */ error) {
    const status = error?.[STATUS];
    if (status) return { reply: { id, status, error: wellFormed(error.message), check: error.check } };
    return { reply: { id, status: "crashed", error: wellFormed(String(error)) }, crash: error };
  }
}

/**
 * @param {Request} request
 * @returns {Case}
 */
export function caseOf({ syntax, path, base, inputs: index }) {
  const inputs = index ? JSON.parse(readFileSync(index, "utf8")) : { input: [{ path, base }] };
  /** @param {string} [name] */
  function bytes(name) {
    if (name === undefined) return readFileSync(path);
    if (Object.hasOwn(inputs, name)) return readFileSync(inputs[name][0].path);
    throw new Error(`the case has no input "${name}", only ${Object.keys(inputs).join(", ")}`);
  }
  return { syntax, path, base, inputs, ...readers(bytes) };
}

/**
 * A case whose inputs came in the request. Its files are written once they are wanted.
 * @param {InlineRequest} request
 * @param {Kit} kit
 * @returns {Case}
 */
function inlineCase({ id, syntax, base, first, texts, bytes: encoded = {} }, kit) {
  /** @type {Case | undefined} */
  let written;
  const withFiles = () => (written ??= caseOf(kit.filesOf(id)));
  /** @param {string} [name] */
  function bytes(name) {
    const key = name ?? first;
    if (Object.hasOwn(texts, key)) return Buffer.from(texts[key], "utf8");
    if (Object.hasOwn(encoded, key)) return Buffer.from(encoded[key], "base64");
    return withFiles().bytes(name);
  }
  /** @type {Partial<Case>} The members that need no file, and any that the engine has assigned. */
  const known = { base };
  return {
    syntax,
    get path() {
      return known.path ?? withFiles().path;
    },
    set path(path) {
      known.path = path;
    },
    get base() {
      return known.base ?? withFiles().base;
    },
    set base(base) {
      known.base = base;
    },
    get inputs() {
      return known.inputs ?? withFiles().inputs;
    },
    set inputs(inputs) {
      known.inputs = inputs;
    },
    ...readers(bytes),
  };
}

/** @param {(name?: string) => Uint8Array} bytes */
function readers(bytes) {
  /** @param {string} [name] */
  const text = (name) => UTF8.decode(bytes(name));
  return { bytes, text, json: (/** @type {string=} */ name) => JSON.parse(text(name)) };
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
