// One case: its row of data, its line in the list, and what opens below that line.
/* exported OUTCOMES, body, headline, unpack */
/* global make, marked, prose */

/** @typedef {Record<string, string>} Row */

const OUTCOMES = ["failed", "cantTell", "untested", "passed", "not run"];
const PROBLEMS = OUTCOMES.slice(0, 2);

/**
 * @param {{fields: string[], texts: string[], rows: number[][]}} table
 * @returns {Row[]}
 */
function unpack({ fields, texts, rows }) {
  const blank = Object.fromEntries(fields.map((field) => [field, ""]));
  return rows.map((places) => {
    const row = { ...blank };
    places.forEach((place, index) => (row[fields[index]] = texts[place]));
    return row;
  });
}

/** @param {Row} row */
function isExcused(row) {
  return Boolean(row.disputed || (row.known && row.outcome === "failed"));
}

/** @param {Row} row */
function tagsOf(row) {
  return row.tags ? row.tags.split("\n") : [];
}

/** @param {string} title @param {string} text */
function pane(title, text) {
  return Boolean(text) && make("div", {}, make("h3", {}, title), make("pre", { className: "input", tabIndex: 0 }, marked(text)));
}

/** @param {string} text A diff, whose lines are then coloured, or any other text. @param {(line: string) => Child} [format] */
function listing(text, format = (line) => line) {
  /** @param {string} line */
  const kind = (line) => (/^(--- |\+\+\+ |@)/.test(line) ? "hunk" : { "-": "removed", "+": "added" }[line[0]]);
  const lines = text.trimEnd().split("\n");
  const span = (/** @type {string} */ line) => make("span", { className: `line ${(text.startsWith("--- ") && kind(line)) || ""}` }, format(line), "\n");
  return make("pre", {}, ...lines.map(span));
}

/** @param {Row} row Only beside a byte diff is the detail in the kit's words. Otherwise it quotes a file or an engine. */
function difference({ detail, diff }) {
  const bytes = Boolean(diff) && make("details", { className: "diff" }, make("summary", {}, "Byte diff"), listing(diff));
  return Boolean(detail) && make("div", {}, make("h3", {}, "What is wrong"), listing(detail, diff ? prose : undefined), bytes);
}

/** @param {string} input @param {Record<string, string>} included */
function inputPanes(input, included) {
  return [pane("Input", input), ...Object.entries(included).map(([name, text]) => pane(`Included: ${name}`, text))];
}

/** @param {string} command */
function repetition(command) {
  const text = make("pre", { className: "input" }, command);
  const button = make("button", { className: "copy", type: "button", ariaLive: "polite" }, "Copy");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(command);
      button.textContent = "Copied";
    } catch {
      // A page that is served without TLS may not write to the clipboard.
      getSelection()?.selectAllChildren(text);
      button.textContent = "Press Ctrl+C";
    }
  });
  button.addEventListener("blur", () => (button.textContent = "Copy"));
  return make("div", {}, make("h3", {}, "To repeat it"), make("div", { className: "command" }, text, button));
}

/** @param {Row} row @param {boolean} namesEngine */
function headline(row, namesEngine) {
  /** @param {string} words @param {string} className */
  const chip = (words, className) => make("span", { className: `chip ${className}` }, words);
  const what = make(
    "span",
    { className: "what" },
    make("code", { className: "id" }, row.id),
    namesEngine && Boolean(row.engine) && chip(row.engine, ""),
    Boolean(row.disputed) && chip("disputed", "excuse"),
    Boolean(row.known) && chip("known failure", "excuse"),
    make("span", { className: "message" }, prose(row.message || row.description)),
  );
  const style = isExcused(row) && PROBLEMS.includes(row.outcome) ? "excused" : row.outcome;
  return make("summary", {}, make("span", { className: `outcome ${style}` }, row.outcome), what);
}

/** @param {Row} row */
function body(row) {
  /** @param {string} label @param {string} text */
  const line = (label, text) => Boolean(text) && make("p", {}, Boolean(label) && make("b", {}, `${label}: `), prose(text));
  const word = /^[\w./-]+$/.test(row.id) ? row.id : `'${row.id.replaceAll("'", "'\\''")}'`;
  const address = `#${new URLSearchParams({ ...(row.engine && { engine: row.engine }), case: row.id })}`;
  return make(
    "div",
    { className: "body" },
    line("", row.description),
    line("Known failure", row.known),
    line("Evidence", row.evidence),
    line("Note", row.note),
    make(
      "p",
      { className: "quiet" },
      ...tagsOf(row).map((tag) => make("a", { className: "chip", href: `#${new URLSearchParams({ tag })}` }, tag)),
      `${[row.about, row.time].filter(Boolean).join(" in ")} · `,
      make("a", { className: "address", href: address }, "Link to this case"),
    ),
    line("", row.cut && "The page has no room for the details of this case. The command below shows them."),
    make("div", { className: "panes" }, ...inputPanes(row.input, JSON.parse(row.included || "{}")), difference(row)),
    pane("Standard error", row.stderr),
    Boolean(row.before) && repetition(`cxtm ${row.before} ${word} ${row.after}`.trimEnd()),
  );
}
