// The workbench: it runs cases through the API, and keeps each one's latest result in the page.
/* global OUTCOMES, PROBLEMS, difference, fill, list, make, one, pane, unpack */

/** @typedef {{id: string, suite: string, kind: string, description: string, tags: string[], disputed: boolean, evidence: string}} Test */

const button = (/** @type {string} */ id) => one(`#${id}`, HTMLButtonElement);
const progress = one("#progress", HTMLProgressElement);
const editor = one("#document textarea", HTMLTextAreaElement);
const syntax = one("#document select", HTMLSelectElement);

const bench = {
  /** @type {Map<string, Row[]>} For each id, a row per engine. */
  results: new Map(),
  /** @type {Set<string>} */
  ticked: new Set(),
  /** @type {unknown} The record of the last run. */
  record: null,
  isRunning: false,
  /** The number by which the server knows the present run. */
  run: 0,
};

/** @param {string} words */
function say(words) {
  one("#status", HTMLElement).textContent = words;
}

/** @param {string} path @param {unknown} [body] @param {string} [accept] */
async function request(path, body, accept = "application/json") {
  const post = body === undefined ? {} : { method: "POST", body: JSON.stringify(body) };
  const response = await fetch(path, { headers: { accept }, ...post });
  if (!response.ok) throw new Error((await response.json()).error);
  return response;
}

/** @param {() => Promise<unknown>} action An action whose error is shown in the bar. */
function reporting(action) {
  return () => action().catch((error) => say(`Error: ${error.message}`));
}

/** @param {Row[]} rows */
function idsOf(rows) {
  return [...new Set(rows.map((row) => row.id))];
}

function failures() {
  return idsOf(list.rows.filter((row) => PROBLEMS.includes(row.outcome)));
}

function showButtons() {
  /** @type {[string, string, number][]} */
  const runs = [
    ["run-shown", "listed", idsOf(list.shown).length],
    ["run-chosen", "ticked", bench.ticked.size],
    ["run-failed", "that failed", failures().length],
  ];
  for (const [id, which, count] of runs) {
    button(id).textContent = `Run ${count} ${which}`;
    button(id).disabled = bench.isRunning || count === 0;
  }
  button("stop").disabled = !bench.run;
  button("save").disabled = !bench.record;
  progress.hidden = !bench.isRunning;
}

/** Lists the cases as they now are, since a suite may have been edited too. */
async function refresh() {
  /** @type {{tests: Test[]}} */
  const { tests } = await (await request("/tests")).json();
  /** @param {Test} test @returns {Row} */
  const unrun = ({ id, kind, description, tags, disputed, evidence }) => ({
    id,
    engine: "",
    outcome: "not run",
    tags: tags.join("\n"),
    description,
    evidence,
    about: `${kind} case`,
    disputed: disputed ? "yes" : "",
  });
  const rows = tests.flatMap((test) => bench.results.get(test.id) ?? [unrun(test)]);
  list.show(rows.sort((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome)));
  const chosen = syntax.value;
  fill(syntax, ...[...new Set(tests.map((test) => test.suite))].map((id) => new Option(id, id, false, id === chosen)));
}

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let start = "";
  for (let chunk; (chunk = (await reader?.read())?.value); ) {
    const parts = chunk.split("\n");
    parts[0] = start + parts[0];
    start = parts.pop() ?? "";
    yield* parts.map((line) => JSON.parse(line));
  }
}

/** @param {string[]} tests */
async function run(tests) {
  if (bench.isRunning) return;
  bench.isRunning = true;
  progress.removeAttribute("value");
  say("Starting…");
  showButtons();
  try {
    for await (const event of lines(await request("/tests/run", { tests }, "application/x-ndjson"))) {
      if (event.error) throw new Error(event.error);
      if (event.record) return await finish(event);
      [bench.run, progress.max, progress.value] = [event.run, event.planned || 1, event.done];
      button("stop").disabled = false;
      say(`${event.done} of ${event.planned}`);
    }
    throw new Error("the server ended the run");
  } finally {
    [bench.isRunning, bench.run] = [false, 0];
    showButtons();
  }
}

/** @param {{record: unknown, words: string, view: {summary: string, cases: Parameters<typeof unpack>[0]}}} result */
async function finish({ record, words, view }) {
  bench.record = record;
  // The causes are those of the last run alone.
  for (const row of list.rows) row.cause = "";
  const rows = unpack(view.cases);
  for (const row of rows) bench.results.set(row.id, []);
  for (const row of rows) bench.results.get(row.id)?.push(row);
  // The server has escaped this, with the templates of the report.
  one("#summary", HTMLElement).innerHTML = view.summary;
  const only = idsOf(rows).length === 1 ? `${rows[0].engine} ${rows[0].id}` : null;
  const showsNotRun = list.view().get("outcome") === "not run";
  history.replaceState(null, "", list.address({ open: only, ...(showsNotRun && { outcome: null }) }));
  await refresh();
  document.querySelector(".case[open]")?.scrollIntoView({ block: "nearest" });
  say(words);
}

async function save() {
  const [option] = one("#format", HTMLSelectElement).selectedOptions;
  const report = await (await request("/reports", bench.record, option.value)).blob();
  const link = make("a", { href: URL.createObjectURL(report), download: option.dataset.file });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function read() {
  const place = fill(one("#readings", HTMLElement), "Reading…");
  /** @param {Row} reading */
  const card = (reading) =>
    make(
      "div",
      { className: "card" },
      make("p", {}, make("b", {}, reading.engine), " ", make("span", { className: reading.outcome }, reading.words)),
      Boolean(reading.message) && make("p", {}, reading.message),
      difference(reading),
      pane("Result", reading.output),
      pane("Standard error", reading.stderr),
    );
  try {
    const { readings } = await (await request("/documents", { suite: syntax.value, text: editor.value })).json();
    fill(place, ...readings.map(card));
  } catch (error) {
    fill(place, make("p", { className: "failed" }, error instanceof Error && error.message));
  }
}

list.drawn = showButtons;
/** @param {Row} row @param {HTMLElement} element */
list.decorate = (row, element) => {
  const box = make("input", { type: "checkbox", checked: bench.ticked.has(row.id), ariaLabel: `Choose ${row.id}`, value: row.id });
  box.addEventListener("change", () => {
    if (box.checked) bench.ticked.add(row.id);
    else bench.ticked.delete(row.id);
    for (const other of document.querySelectorAll(".choice > input")) {
      if (other instanceof HTMLInputElement) other.checked = bench.ticked.has(other.value);
    }
    showButtons();
  });
  return make("div", { className: "choice" }, box, element);
};
/** @param {Row} row @param {HTMLElement} body */
list.opened = (row, body) => {
  const fetchTest = async () => (await request(`/tests/${encodeURIComponent(row.id)}`)).json();
  const edit = async () => {
    const test = await fetchTest();
    if (test.text === null) throw new Error("this input is too long to edit, or is not UTF-8");
    [syntax.value, editor.value] = [test.suite, test.text];
    editor.focus();
  };
  const showInput = async () => {
    const { input, included } = await fetchTest();
    const files = Object.entries(included).map(([name, text]) => pane(`Included: ${name}`, text));
    fill(body.querySelector(".panes") ?? body, pane("Input", input), ...files, difference(row));
  };
  const again = make("button", { className: "again", onclick: reporting(() => run([row.id])) }, "Run this case");
  body.prepend(make("div", { className: "controls" }, again, make("button", { className: "edit", onclick: reporting(edit) }, "Edit a copy")));
  if (!row.input) reporting(showInput)();
};

button("run-shown").onclick = reporting(() => run(idsOf(list.shown)));
button("run-chosen").onclick = reporting(() => run([...bench.ticked]));
button("run-failed").onclick = reporting(() => run(failures()));
button("stop").onclick = reporting(() => request(`/runs/${bench.run}/stop`, {}));
button("save").onclick = reporting(save);
one("#document", HTMLFormElement).addEventListener("submit", (event) => {
  event.preventDefault();
  read();
});
editor.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && read());
reporting(refresh)();
