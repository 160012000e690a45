// Asking the server, which gives its engines one run or document at a time.
/* exported lines */
/* global fill, one, prose */

const NO_SERVER = `The server does not answer. Start \`cxtm serve web\` again with the same options and \`--port ${location.port}\`. This page keeps your work`;

/** @param {string} words */
function say(words) {
  fill(one("#status", HTMLElement), prose(words));
}

/** @param {unknown} error */
function wordsFor(error) {
  if (error instanceof DOMException && error.name === "AbortError") return "Stopped.";
  return `Error: ${error instanceof Error ? error.message : error}`;
}

/** @param {() => Promise<unknown>} action An action whose error is shown in the bar. */
function reporting(action) {
  return () => action().catch((error) => say(wordsFor(error)));
}

/**
 * Browsers report a lost connection as a `TypeError`, in words that say nothing to a user.
 * @param {unknown} error
 * @returns {never}
 */
function explainLostConnection(error) {
  throw error instanceof TypeError ? new Error(NO_SERVER) : error;
}

/** @param {string} path @param {{body?: unknown, accept?: string, signal?: AbortSignal}} [options] */
async function request(path, { body, accept = "application/json", signal } = {}) {
  const post = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, { headers: { accept }, signal, ...post }).catch(explainLostConnection);
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** @param {Parameters<typeof request>} parameters */
async function ask(...parameters) {
  return (await request(...parameters)).json().catch(explainLostConnection);
}

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let start = "";
  for (let chunk; (chunk = (await reader?.read().catch(explainLostConnection))?.value); ) {
    const parts = chunk.split("\n");
    parts[0] = start + parts[0];
    start = parts.pop() ?? "";
    yield* parts.map((line) => JSON.parse(line));
  }
}

/** The run or the document that this page has under way. */
const activity = {
  isBusy: false,
  /** @type {(() => unknown) | null} What the Stop buttons do. */
  stop: null,
  changed: () => {},

  /**
   * Stop closes the connection of `work`, at which the server ends its engines.
   * @param {string} words What the bar says meanwhile.
   * @param {(signal: AbortSignal) => Promise<void>} work
   */
  async during(words, work) {
    const controller = new AbortController();
    this.set(true, () => controller.abort());
    try {
      say(words);
      const [other] = (await ask("/runs", { signal: controller.signal })).runs;
      if (other) say(`Waiting for the ${other.work} that another page or program has given the engine.`);
      await work(controller.signal);
    } finally {
      this.set(false, null);
    }
  },

  /** @param {boolean} isBusy @param {(() => unknown) | null} stop */
  set(isBusy, stop) {
    this.isBusy = isBusy;
    this.stop = stop;
    for (const button of document.querySelectorAll(".stop")) button.toggleAttribute("disabled", !stop);
    this.changed();
  },
};

for (const button of document.querySelectorAll(".stop")) {
  button.addEventListener("click", reporting(async () => activity.stop?.()));
}
