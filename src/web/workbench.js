// The workbench: it runs cases through the API, and keeps each one's latest result in the page.
/* global OUTCOMES, PROBLEMS, activity, ask, difference, editor, fill, inputPanes, keepClearOf, lines, list, make, one, reporting, request, say, showCodeIn, unpack */

/** @typedef {{id: string, suite: string, kind: string, description: string, tags: string[], disputed: boolean, evidence: string}} Test */

const button = (/** @type {string} */ id) => one(`#${id}`, HTMLButtonElement);
const progress = one("#progress", HTMLProgressElement);

const bench = {
  /** @type {unknown} The latest result of each case. The summary, the list and Save all come from it. */
  record: null,
  /** @type {Set<string>} */
  ticked: new Set(),
};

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
    button(id).disabled = activity.isBusy || count === 0;
  }
  // A disabled button would lose the focus, which is the keyboard's place in the list.
  for (const again of document.querySelectorAll(".again")) again.ariaDisabled = String(activity.isBusy);
  button("read").disabled = activity.isBusy || !editor.draft;
  button("save").disabled = !bench.record;
  progress.hidden = !activity.isBusy;
  if (!activity.isBusy) progress.removeAttribute("value");
}

/**
 * The rows of the results, and one for each other case that the suites now have.
 * @param {Row[]} results
 * @param {Test[]} tests
 */
function allRows(results, tests) {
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
  const known = new Set(idsOf(results));
  const rows = [...results, ...tests.filter((test) => !known.has(test.id)).map(unrun)];
  return rows.sort((a, b) => OUTCOMES.indexOf(a.outcome) - OUTCOMES.indexOf(b.outcome));
}

/** @param {Test[]} tests */
function suitesOf(tests) {
  return [...new Set(tests.map((test) => test.suite))];
}

/** @param {string[]} ids @param {(summary: string, rows: Row[]) => void} showResults */
async function run(ids, showResults) {
  if (activity.isBusy) return;
  await activity.during("Starting…", async (signal) => {
    const later = await recordOfRun(ids, signal);
    activity.set(true, null);
    // The cases are listed anew, since a suite may have been edited too.
    const [{ record, view, words }, { tests }] = await Promise.all([ask("/results", { body: { earlier: bench.record, later } }), ask("/tests")]);
    await editor.offer(suitesOf(tests));
    bench.record = record;
    showResults(view.summary, allRows(unpack(view.cases), tests));
    say(words);
  });
}

/** @param {string} html The server has escaped this, with the templates of the report. */
function showSummary(html) {
  one("#summary", HTMLElement).innerHTML = html;
  showCodeIn("#summary .message");
}

/** @param {string[]} tests @param {AbortSignal} signal */
async function recordOfRun(tests, signal) {
  for await (const event of lines(await request("/tests/run", { body: { tests }, accept: "application/x-ndjson", signal }))) {
    if (event.error) throw new Error(event.error);
    if (event.record) return event.record;
    // Stopped in this way, a run still gives what it has found.
    activity.set(true, () => request(`/runs/${event.run}/stop`, { body: {} }));
    progress.max = event.planned || 1;
    progress.value = event.done;
    say(`${event.done} of ${event.planned}`);
  }
  throw new Error("the server ended the run");
}

/** @param {string[]} ids */
function runMany(ids) {
  return run(ids, (summary, rows) => {
    if (list.view().get("outcome") === "not run") list.amend({ outcome: null });
    showSummary(summary);
    list.show(rows);
    document.querySelector(".case[open]")?.scrollIntoView({ block: "nearest" });
  });
}

/** @param {Row} row The case stays where it is in the list and in the window, though the summary above it grows. */
function runOne({ id, engine }) {
  const element = () => [...list.elements].find(([, row]) => row.id === id && (!engine || row.engine === engine))?.[0];
  return run([id], (summary, rows) => {
    const top = element()?.getBoundingClientRect().top;
    const hadFocus = element()?.contains(document.activeElement);
    showSummary(summary);
    list.showInPlace(rows);
    const after = element();
    if (!after || top === undefined) return;
    if (hadFocus) after.querySelector("button")?.focus({ preventScroll: true });
    scrollBy(0, after.getBoundingClientRect().top - top);
  });
}

async function save() {
  const [option] = one("#format", HTMLSelectElement).selectedOptions;
  const report = await (await request("/reports", { body: bench.record, accept: option.value })).blob();
  const link = make("a", { href: URL.createObjectURL(report), download: option.dataset.file });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function start() {
  const { tests } = await ask("/tests");
  list.show(allRows([], tests));
  await editor.offer(suitesOf(tests));
  list.reveal();
}

list.drawn = activity.changed = showButtons;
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
  const showInput = async () => {
    const { input, included } = await ask(`/tests/${encodeURIComponent(row.id)}`);
    fill(body.querySelector(".panes") ?? body, ...inputPanes(input, included), difference(row));
  };
  const again = make("button", { className: "again", ariaDisabled: String(activity.isBusy), onclick: reporting(() => runOne(row)) }, "Run this case");
  const edit = make("button", { className: "edit", onclick: () => editor.open(row.id).then(() => editor.focus()) }, "Edit a copy");
  body.prepend(make("div", { className: "controls" }, again, edit));
  if (!row.input) reporting(showInput)();
};

button("run-shown").onclick = reporting(() => runMany(idsOf(list.shown)));
button("run-chosen").onclick = reporting(() => runMany([...bench.ticked]));
button("run-failed").onclick = reporting(() => runMany(failures()));
button("save").onclick = reporting(save);
list.form.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && button("run-shown").click());
keepClearOf(one("#run-bar", HTMLElement), "--run-bar-height");
reporting(start)();
