// The list of cases, whose view is kept in the address. Text is only ever added as text.
/* exported list, unpack */
"use strict";

/** @typedef {Record<string, string>} Row */
/** @typedef {Node | string | false} Child */

const PAGE_SIZE = 100;
const OUTCOMES = ["failed", "cantTell", "untested", "passed", "not run"];
const PROBLEMS = OUTCOMES.slice(0, 2);
const SEARCHED = ["id", "tags", "description", "message", "evidence", "known", "note", "input", "detail", "stderr"];
/** @type {Record<string, (row: Row) => boolean>} */
const STATUSES = {
  counts: (row) => !isExcused(row),
  excused: isExcused,
  disputed: (row) => Boolean(row.disputed),
  known: (row) => Boolean(row.known),
};
/** @type {Record<string, (row: Row, value: string) => boolean>} */
const FILTERS = {
  engine: (row, value) => !row.engine || row.engine === value,
  suite: (row, value) => row.id.startsWith(`${value}/`),
  tag: (row, value) => tagsOf(row).includes(value),
  status: (row, value) => Object.hasOwn(STATUSES, value) && STATUSES[value](row),
  cause: (row, value) => row.cause === value,
  case: (row, value) => row.id === value,
};

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function one(selector, type) {
  const found = document.querySelector(selector);
  if (found instanceof type) return found;
  throw new Error(`the page lacks ${selector}`);
}

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} name
 * @param {Partial<HTMLElementTagNameMap[NoInfer<K>]>} properties
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
function make(name, properties, ...children) {
  return fill(Object.assign(document.createElement(name), properties), ...children);
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Child[]} children
 */
function fill(element, ...children) {
  element.replaceChildren(...children.flatMap((child) => child || []));
  return element;
}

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
  return Boolean(text) && make("div", {}, make("h3", {}, title), make("pre", { className: "input", tabIndex: 0 }, text));
}

/** @param {string} text An explanation, or a diff whose lines are then coloured. */
function listing(text) {
  /** @param {string} line */
  const kind = (line) => (/^(--- |\+\+\+ |@)/.test(line) ? "hunk" : { "-": "removed", "+": "added" }[line[0]]);
  const lines = text.trimEnd().split("\n");
  const span = (/** @type {string} */ line) => make("span", { className: `line ${(text.startsWith("--- ") && kind(line)) || ""}` }, `${line}\n`);
  return make("pre", {}, ...lines.map(span));
}

/** @param {Row} row */
function difference({ detail, diff }) {
  const bytes = Boolean(diff) && make("details", { className: "diff" }, make("summary", {}, "Byte diff"), listing(diff));
  return Boolean(detail) && make("div", {}, make("h3", {}, "What is wrong"), listing(detail), bytes);
}

/** @param {Row} row */
function body(row) {
  /** @param {string} label @param {string} text */
  const line = (label, text) => Boolean(text) && make("p", {}, Boolean(label) && make("b", {}, `${label}: `), text);
  const word = /^[\w./-]+$/.test(row.id) ? row.id : `'${row.id.replaceAll("'", "'\\''")}'`;
  const included = Object.entries(JSON.parse(row.included || "{}")).map(([name, text]) => pane(`Included: ${name}`, text));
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
    make("div", { className: "panes" }, pane("Input", row.input), ...included, difference(row)),
    pane("Standard error", row.stderr),
    pane("To repeat it", row.before && `cxtm ${row.before} ${word} ${row.after}`.trimEnd()),
  );
}

const list = {
  form: one("#filter", HTMLFormElement),
  /** @type {Row[]} */
  rows: [],
  /** @type {Row[]} Those that the filter lets through, on all pages. */
  shown: [],
  /** @type {WeakMap<Row, string>} */
  texts: new WeakMap(),
  hasEngines: false,
  /** @type {(row: Row, element: HTMLElement) => HTMLElement} A page may put controls around a case. */
  decorate: (_, element) => element,
  /** @type {(row: Row, body: HTMLElement) => void} */
  opened: () => {},
  drawn: () => {},

  /** @param {Row[]} rows */
  show(rows) {
    this.rows = rows;
    /** @param {(row: Row) => string} field */
    const distinct = (field) => [...new Set(rows.map(field))];
    const choices = {
      engine: distinct((row) => row.engine),
      suite: distinct((row) => row.id.split("/", 1)[0]).sort(),
      tag: [...new Set(distinct((row) => row.tags).flatMap((tags) => tags.split("\n")))].sort(),
    };
    for (const [name, values] of Object.entries(choices)) {
      const select = one(`#filter [name=${name}]`, HTMLSelectElement);
      fill(select, select.options[0], ...values.filter(Boolean).map((value) => new Option(value, value)));
      select.hidden = select.length < (name === "tag" ? 2 : 3);
    }
    this.hasEngines = choices.engine.filter(Boolean).length > 1;
    const present = OUTCOMES.filter((outcome) => outcome !== "not run" || rows.some((row) => row.outcome === outcome));
    const box = (/** @type {string} */ value) =>
      make("label", { className: value }, make("input", { type: "checkbox", name: "outcome", value }), make("span", {}));
    fill(one("#outcomes", HTMLElement), ...present.map(box));
    this.form.hidden = false;
    this.draw();
  },

  view: () => new URLSearchParams(location.hash.slice(1)),

  /** @param {Record<string, string | null>} changes `null` removes a part of the address. */
  address(changes) {
    const view = this.view();
    for (const [key, value] of Object.entries(changes)) {
      if (value === null) view.delete(key);
      else view.set(key, value);
    }
    return `#${view}`;
  },

  /** @param {URLSearchParams} view */
  matching(view) {
    const filters = [...view].filter(([key]) => Object.hasOwn(FILTERS, key));
    const words = (view.get("q") ?? "").toLowerCase().split(/\s+/).filter(Boolean);
    /** @param {Row} row */
    const text = (row) => {
      const known = this.texts.get(row) ?? SEARCHED.map((field) => row[field]).join("\n").toLowerCase();
      this.texts.set(row, known);
      return known;
    };
    return this.rows.filter((row) => filters.every(([key, value]) => FILTERS[key](row, value)) && words.every((word) => text(row).includes(word)));
  },

  draw() {
    const view = this.view();
    const matching = this.matching(view);
    const counts = Object.fromEntries(OUTCOMES.map((outcome) => [outcome, 0]));
    for (const row of matching) counts[row.outcome]++;
    // Problems come first, unless the reader is looking for something.
    const startsWithProblems = !view.has("q") && !view.has("case") && counts.failed + counts.cantTell > 0;
    const wanted = view.get("outcome")?.split(",") ?? (startsWithProblems ? PROBLEMS : OUTCOMES);
    this.shown = matching.filter((row) => wanted.includes(row.outcome));

    for (const field of this.form.elements) {
      if (field instanceof HTMLInputElement && field.name === "outcome") {
        field.checked = wanted.includes(field.value);
        if (field.nextSibling) field.nextSibling.textContent = ` ${counts[field.value]} ${field.value}`;
      } else if (field instanceof HTMLSelectElement || field instanceof HTMLInputElement) {
        field.value = view.get(field.name) ?? "";
      }
    }
    const pages = Math.max(1, Math.ceil(this.shown.length / PAGE_SIZE));
    const page = Math.min(pages, Math.max(1, Math.floor(Number(view.get("page"))) || 1));
    const rows = this.shown.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
    const terms = [...view].filter(([key]) => key === "q" || Object.hasOwn(FILTERS, key)).map(([key, value]) => `${key === "q" ? "search" : key}: ${value}`);
    if (wanted.length < OUTCOMES.length) terms.push(`outcome: ${wanted.join(", ") || "none"}`);
    const others = matching.length - this.shown.length;
    const everything = this.address({ outcome: OUTCOMES.join(), page: null });
    fill(
      one("#count", HTMLElement),
      `${this.shown.length} of ${this.rows.length}${terms.length ? `, filtered by ${terms.join("; ")}` : ""}. `,
      pages > 1 && `This is page ${page} of ${pages}. `,
      others > 0 && make("a", { href: everything }, `${others} more with another outcome`),
    );
    const isOpen = (/** @type {Row} */ row) => view.has("case") || view.get("open") === `${row.engine} ${row.id}`;
    fill(one("#rows", HTMLElement), ...rows.map((row) => this.decorate(row, this.element(row, isOpen(row)))));
    /** @param {number} to @param {string} words */
    const turn = (to, words) => to >= 1 && to <= pages && make("a", { href: this.address({ page: String(to), open: null }) }, words);
    fill(one("#pages", HTMLElement), turn(page - 1, "Previous page"), turn(page + 1, "Next page"));
    one("#cases", HTMLElement).classList.toggle("chosen", [...view.keys()].some((key) => key !== "open" && key !== "cases"));
    this.drawn();
  },

  /** @param {Row} row @param {boolean} open */
  element(row, open) {
    /** @param {string} words @param {string} className */
    const chip = (words, className) => make("span", { className: `chip ${className}` }, words);
    const what = make(
      "span",
      { className: "what" },
      make("code", { className: "id" }, row.id),
      this.hasEngines && Boolean(row.engine) && chip(row.engine, ""),
      Boolean(row.disputed) && chip("disputed", "excuse"),
      Boolean(row.known) && chip("known failure", "excuse"),
      make("span", { className: "message" }, row.message || row.description),
    );
    const style = isExcused(row) && PROBLEMS.includes(row.outcome) ? "excused" : row.outcome;
    const summary = make("summary", {}, make("span", { className: `outcome ${style}` }, row.outcome), what);
    const details = make("details", { className: "case", open }, summary);
    const addBody = () => details.children.length > 1 || this.opened(row, details.appendChild(body(row)));
    if (open) addBody();
    summary.addEventListener("click", () => {
      addBody();
      history.replaceState(null, "", this.address({ open: details.open ? null : `${row.engine} ${row.id}` }));
    });
    return details;
  },
};

list.form.addEventListener("input", ({ target }) => {
  if (!(target instanceof HTMLInputElement || target instanceof HTMLSelectElement)) return;
  const value = target.name === "outcome" ? new FormData(list.form).getAll("outcome").join() : target.value || null;
  const address = list.address({ [target.name]: value, page: null, open: null, case: null });
  // A search is one step in the history, however many letters it has.
  if (target.name === "q" && list.view().has("q")) history.replaceState(null, "", address);
  else history.pushState(null, "", address);
  list.draw();
});
list.form.addEventListener("submit", (event) => event.preventDefault());
list.form.addEventListener("reset", (event) => {
  event.preventDefault();
  history.pushState(null, "", `#${new URLSearchParams({ outcome: OUTCOMES.join() })}`);
  list.draw();
});
addEventListener("popstate", () => list.draw());
addEventListener("load", () => location.hash && (document.querySelector(".case[open]") ?? one("#cases", HTMLElement)).scrollIntoView());

document.addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[href^='#']");
  if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (link.hash.includes("=")) {
    history.pushState(null, "", link.hash);
    list.draw();
  }
  const target = one(link.hash.includes("=") ? "#cases" : link.hash, HTMLElement);
  target.focus({ preventScroll: true });
  target.scrollIntoView();
});

document.addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.matches("textarea, [type=search]");
  if (event.key === "/" && !isTyping && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    one("[name=q]", HTMLElement).focus();
  }
});

{
  const button = one("#theme", HTMLButtonElement);
  const prefersDark = matchMedia("(prefers-color-scheme: dark)");
  const { dataset } = document.documentElement;
  const show = () => (button.ariaPressed = String(dataset.theme ? dataset.theme === "dark" : prefersDark.matches));
  prefersDark.addEventListener("change", show);
  button.addEventListener("click", () => {
    dataset.theme = button.ariaPressed === "true" ? "light" : "dark";
    show();
  });
  button.hidden = false;
  show();
}
