// The test runner's end of the protocol of `cxtm judge`, which makes every decision.

import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { URL, fileURLToPath } from "node:url";

import { answer, caseOf } from "./cxtm-adapter.mjs";

/**
 * @typedef {{tests: {name: string}[], warnings: string[]}} Listing
 * @typedef {{result: string, reason: string, explanation: string, response?: string}} Result
 */

/** One process of the kit. It ends when this one does, and never keeps it running. */
export class Judge {
  #read;
  #process;
  #lines;
  /** Why the process has ended, once it has. @type {Promise<string>} */
  #ending;
  /** Tests may run at once, but the kit takes one order at a time. @type {Promise<unknown>} */
  #queue = Promise.resolve();

  /**
   * @param {import("./index.mjs").Read} read
   * @param {string[]} words The arguments of the command.
   */
  constructor(read, words) {
    this.#read = read;
    const isWindows = process.platform === "win32";
    const packed = fileURLToPath(new URL(isWindows ? "cxtm.exe" : "cxtm", import.meta.url));
    // In a group of its own it outlives Ctrl-C, and removes its files when its input ends.
    const child = spawn(existsSync(packed) ? packed : "cxtm", ["judge", ...words], { detached: !isWindows });
    let errors = "";
    child.stderr.setEncoding("utf8").on("data", (text) => (errors += text));
    // If the kit has ended, it has said why.
    child.stdin.on("error", () => {});
    this.#ending = new Promise((resolve) => {
      child.on("error", (error) => resolve(`cxtm cannot be started: ${error.message}`));
      child.on("close", () => resolve(errors.trim() || "cxtm ended without an answer"));
    });
    this.#lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    this.#process = child;
  }

  /**
   * @param {import("./index.mjs").Engine} engine
   * @returns {Promise<Listing>}
   */
  start(engine) {
    return this.#exchange({ protocol: 1, ...engine });
  }

  /**
   * The result of an order, and what the engine threw if the case crashed.
   * @param {object} order
   * @param {AbortSignal} [signal] Tells that the test runner has given up on the test.
   * @returns {Promise<{result: Result, crash?: unknown}>}
   */
  carryOut(order, signal) {
    const done = this.#queue.then(() => this.#converse(order, signal));
    this.#queue = done.catch(() => {});
    return done;
  }

  /**
   * @param {object} order
   * @param {AbortSignal} [signal]
   */
  async #converse(order, signal) {
    let firstCrash;
    let message = await this.#exchange(order);
    while (!("result" in message)) {
      process.on("exit", failTheRun);
      const { reply, crash } = await answer((input) => unlessAborted(() => this.#read(input), signal), caseOf(message), message.id);
      process.off("exit", failTheRun);
      firstCrash ??= crash;
      message = await this.#exchange(reply);
    }
    return { result: message, crash: message.response === "crashed" ? firstCrash : undefined };
  }

  /** @param {object} message */
  async #exchange(message) {
    this.#keepRunning(true);
    this.#process.stdin.write(`${JSON.stringify(message)}\n`);
    const { value, done } = await this.#lines.next();
    if (done) throw new Error(await this.#ending);
    this.#keepRunning(false);
    return JSON.parse(value);
  }

  /** @param {boolean} isWaiting */
  #keepRunning(isWaiting) {
    const { stdin, stdout, stderr } = this.#process;
    for (const handle of /** @type {any[]} */ ([this.#process, stdin, stdout, stderr])) {
      if (isWaiting) handle.ref();
      else handle.unref();
    }
  }
}

/** If `read` calls `process.exit(0)`, node:test would pass the run with the tests that it has seen so far. */
function failTheRun() {
  process.stderr.write("cxtm: the process ended before `read` had answered\n");
  process.exitCode ||= 1;
}

/**
 * A `read` that never settles must not hold up the tests after its own.
 * @param {() => unknown} read
 * @param {AbortSignal} [signal]
 */
async function unlessAborted(read, signal) {
  signal?.throwIfAborted();
  let abort = () => {};
  const aborted = new Promise((_, reject) => (abort = () => reject(signal?.reason)));
  signal?.addEventListener("abort", abort);
  try {
    return await Promise.race([read(), aborted]);
  } finally {
    signal?.removeEventListener("abort", abort);
  }
}
