// A test for each case, in node:test or vitest.

import process from "node:process";
import { URL, fileURLToPath } from "node:url";

import { Judge } from "./judge.mjs";

/** The test that writes the reports may have to ask every case, so it gets the longest time-out there is. */
const WHOLE_RUN = { name: "reports", options: { timeout: 2 ** 31 - 1 } };

/** @type {typeof import("./index.mjs").suite} */
export async function suite(test, read, options = {}) {
  const { name, version, syntaxes, emits, ...ofCheck } = options;
  const judge = new Judge(read, wordsFor(ofCheck));
  const { tests, warnings } = await judge.start({ name, version, syntaxes, emits });
  for (const warning of warnings) process.stderr.write(`cxtm: warning: ${warning}\n`);

  const afterAll = await hookOf(test);
  afterAll(async () => {
    const review = await judge.carryOut({ do: "review" });
    // Node.js 24 shows a hook that fails outside any `describe`, and yet exits with 0.
    if (review.result.result === "fail") process.exitCode = 1;
    show(review);
  });
  for (const { name } of tests) {
    test(name, name === WHOLE_RUN.name ? WHOLE_RUN.options : {}, async (/** @type {Context} */ context) => {
      show(await judge.carryOut({ do: "test", name }, context.signal), context);
    });
  }
}

/** @typedef {{signal?: AbortSignal, skip(reason: string): void, todo?(reason: string): void}} Context */

/**
 * @param {{result: import("./judge.mjs").Result, crash?: unknown}} judged
 * @param {Context} [context]
 */
function show({ result: { result, reason, explanation }, crash }, context) {
  if (result === "pass") return;
  if (result === "excused" && context?.todo) return context.todo(reason);
  if (context && (result === "excused" || result === "skip")) return context.skip(reason);
  const failure = new Error(explanation, crash === undefined ? {} : { cause: crash });
  // The frames of this file would only hide the engine's, which the cause has.
  failure.stack = `${failure.name}: ${explanation}`;
  throw failure;
}

/**
 * What registers a function to be called after the tests.
 * @param {any} test
 * @returns {Promise<(hook: () => Promise<void>) => void>}
 */
async function hookOf(test) {
  const runner = process.env.VITEST ? "vitest" : "node:test";
  if (test.after) return test.after;
  const hooks = await import(/* @vite-ignore */ runner);
  return hooks.afterAll ?? hooks.after;
}

/** @param {import("./index.mjs").Options} options */
function wordsFor({ suites = [], ...options }) {
  const words = [];
  for (const [key, value] of Object.entries(options)) {
    const flag = `--${key.replace(/[A-Z]/g, "-$&").replaceAll("_", "-").toLowerCase()}`;
    if (value === undefined || value === null || value === false) continue;
    if (value === true) words.push(flag);
    else words.push(...valuesOf(value).map((word) => `${flag}=${word}`));
  }
  return [...words, "--", ...valuesOf(suites)];
}

/**
 * @param {unknown} value
 * @returns {string[]}
 */
function valuesOf(value) {
  if (value instanceof URL) return [fileURLToPath(value)];
  if (Array.isArray(value)) return value.flatMap(valuesOf);
  if (typeof value !== "object" || value === null) return [String(value)];
  return Object.entries(value).map(([key, item]) => `${key}=${valuesOf(item)}`);
}
