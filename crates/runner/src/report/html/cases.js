// The list of cases, whose view is kept in the address.
/* global OUTCOMES, PROBLEMS, body, fill, headline, isExcused, keepClearOf, make, one, prose, tagsOf */

const PAGE_SIZE = 100;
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

/** @param {string} key @param {string} value A part of the address, in the words of the form. */
function termOf(key, value) {
  const statuses = [...one("#filter [name=status]", HTMLSelectElement).options];
  const status = key === "status" && statuses.find((option) => option.value === value);
  return `${key === "q" ? "search" : key}: ${status ? status.text.toLowerCase() : value}`;
}

/** @param {Row} row */
function keyOf(row) {
  return `${row.engine} ${row.id}`;
}

/** @param {Row} row @param {Row} other The cause is not shown, and depends on the other rows. */
function looksAlike(row, other) {
  return Object.keys(row).every((field) => field === "cause" || row[field] === other[field]);
}

const list = {
  form: one("#filter", HTMLFormElement),
  /** @type {Row[]} */
  rows: [],
  /** @type {Row[]} Those that the filter lets through, on all pages. */
  shown: [],
  /** @type {Map<HTMLElement, Row>} The elements on this page of the list. */
  elements: new Map(),
  /** @type {string[]} The outcomes that the filter lets through. */
  wanted: [],
  /** @type {WeakMap<Row, string>} */
  texts: new WeakMap(),
  hasEngines: false,
  measureFilter: keepClearOf(one("#filter", HTMLFormElement), "--filter-height"),
  /** @type {(row: Row, element: HTMLElement) => HTMLElement} A page may put controls around a case. */
  decorate: (_, element) => element,
  /** @type {(row: Row, body: HTMLElement) => void} */
  opened: () => {},
  drawn: () => {},

  /** @param {Row[]} rows */
  show(rows) {
    this.take(rows);
    this.draw();
  },

  /**
   * Shows new results in the places of the old, even where the filter would now drop or move them.
   * @param {Row[]} rows
   */
  showInPlace(rows) {
    this.take(rows);
    /** @type {Map<string, Row[]>} */
    const byId = new Map(rows.map((row) => [row.id, []]));
    for (const row of rows) byId.get(row.id)?.push(row);
    /** @param {Row} old A case that has not been run has one row for all engines. */
    const successors = (old) => {
      const engine = old.engine || this.view().get("engine");
      return (byId.get(old.id) ?? []).filter((row) => !engine || FILTERS.engine(row, engine));
    };
    this.shown = this.shown.flatMap(successors);
    for (const [element, old] of [...this.elements]) {
      const fresh = successors(old);
      if (fresh.length === 1 && looksAlike(fresh[0], old)) continue;
      const isOpen = element.matches("[open], :has(> [open])");
      this.elements.delete(element);
      element.replaceWith(...fresh.map((row) => this.element(row, isOpen)));
      if (fresh.length > 0 && this.view().get("open") === keyOf(old)) this.amend({ open: keyOf(fresh[0]) });
    }
    // A first failure or a last pass changes the default outcomes, which must not change the next page.
    const matching = this.matching(this.view());
    if (this.outcomesFor(matching).join() !== this.wanted.join()) this.amend({ outcome: this.wanted.join() });
    this.describe(matching);
  },

  /** @param {Row[]} rows */
  take(rows) {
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

  /** @param {Record<string, string | null>} changes */
  amend(changes) {
    history.replaceState(null, "", this.address(changes));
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

  /** @param {Row[]} matching Problems come first, unless the reader is looking for something. */
  outcomesFor(matching) {
    const view = this.view();
    const startsWithProblems = !view.has("q") && !view.has("case") && matching.some((row) => PROBLEMS.includes(row.outcome));
    return view.get("outcome")?.split(",") ?? (startsWithProblems ? PROBLEMS : OUTCOMES);
  },

  paging() {
    const pages = Math.max(1, Math.ceil(this.shown.length / PAGE_SIZE));
    return { pages, page: Math.min(pages, Math.max(1, Math.floor(Number(this.view().get("page"))) || 1)) };
  },

  draw() {
    const view = this.view();
    const matching = this.matching(view);
    this.wanted = this.outcomesFor(matching);
    this.shown = matching.filter((row) => this.wanted.includes(row.outcome));
    const { page } = this.paging();
    const rows = this.shown.slice((page - 1) * PAGE_SIZE, page * PAGE_SIZE);
    this.elements.clear();
    fill(one("#rows", HTMLElement), ...rows.map((row) => this.element(row, view.has("case") || view.get("open") === keyOf(row))));
    one("#cases", HTMLElement).classList.toggle("chosen", [...view.keys()].some((key) => key !== "open" && key !== "cases"));
    this.describe(matching);
  },

  /** @param {Row[]} matching Sets the filter's fields, the count and the links to other pages. */
  describe(matching) {
    const view = this.view();
    for (const field of this.form.elements) {
      if (field instanceof HTMLInputElement && field.name === "outcome") {
        const count = matching.filter((row) => row.outcome === field.value).length;
        field.checked = this.wanted.includes(field.value);
        if (field.nextSibling) field.nextSibling.textContent = ` ${count} ${field.value}`;
      } else if (field instanceof HTMLSelectElement || field instanceof HTMLInputElement) {
        field.value = view.get(field.name) ?? "";
      }
    }
    const terms = [...view].filter(([key]) => key === "q" || Object.hasOwn(FILTERS, key)).map(([key, value]) => termOf(key, value));
    if (this.wanted.length < OUTCOMES.length) terms.push(`outcome: ${this.wanted.join(", ") || "none"}`);
    const passing = new Set(matching.filter((row) => this.wanted.includes(row.outcome)));
    const outdated = this.shown.filter((row) => !passing.has(row)).length;
    const others = matching.length - passing.size;
    const { page, pages } = this.paging();
    /** @param {string} words @param {Record<string, string | null>} changes */
    const link = (words, changes) => make("a", { href: this.address(changes) }, words);
    /** @param {string} key A filter that the form has no field for. */
    const clear = (key) => view.has(key) && link(`Clear the ${key}`, { [key]: null, page: "1" });
    fill(
      one("#count", HTMLElement),
      prose(`${this.shown.length} of ${this.rows.length}${terms.length ? `, filtered by ${terms.join("; ")}` : ""}. `),
      pages > 1 && `This is page ${page} of ${pages}. `,
      others > 0 && link(`${others} more with another outcome`, { outcome: OUTCOMES.join(), page: null }),
      clear("cause"),
      clear("case"),
      outdated > 0 && link(`Hide ${outdated} no longer matching`, { page: String(page) }),
    );
    /** @param {number} to @param {string} words */
    const turn = (to, words) => to >= 1 && to <= pages && link(words, { page: String(to), open: null });
    fill(one("#pages", HTMLElement), turn(page - 1, "Previous page"), turn(page + 1, "Next page"));
    this.drawn();
  },

  /** @param {Row} row @param {boolean} open */
  element(row, open) {
    const summary = headline(row, this.hasEngines);
    const details = make("details", { className: "case", open }, summary);
    const addBody = () => details.children.length > 1 || this.opened(row, details.appendChild(body(row)));
    if (open) addBody();
    summary.addEventListener("click", () => {
      addBody();
      this.amend({ open: details.open ? null : keyOf(row) });
    });
    const element = this.decorate(row, details);
    this.elements.set(element, row);
    return element;
  },

  /** Scrolls to what the address names, once the list has been drawn. */
  reveal() {
    this.measureFilter();
    const section = document.getElementById(location.hash.slice(1)) ?? one("#cases", HTMLElement);
    if (location.hash) (document.querySelector(".case[open]") ?? section).scrollIntoView();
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
addEventListener("popstate", () => {
  list.draw();
  document.querySelector(".case[open] > summary")?.scrollIntoView({ block: "nearest" });
});
// A browser does not scroll to a focused element that is in the window, even if a bar covers it.
document.addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && target.matches(":focus-visible:not(section, .bar-over *)")) target.scrollIntoView({ block: "nearest" });
});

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
