// Try a document: an editor with a box for each input, and what the engines make of its text.
/* exported editor */
/* global activity, ask, contentOf, difference, fill, make, one, pane, prose, say, spellPasted, spelled, wordsFor */

/** @typedef {{name: string, file: string, base: string | null, content: Content, example: string}} Input */
/** @typedef {{suite: string, test: string | null, inputs: Input[]}} Draft A new document, or a copy of the case `test`. */

const editor = {
  form: one("#document", HTMLFormElement),
  suite: one("#document select", HTMLSelectElement),
  readings: one("#readings", HTMLElement),
  /** @type {Draft | null} */
  draft: null,
  /** @type {{draft: Draft, texts: string[]}[]} What the user had written when something replaced it. */
  replaced: [],
  /** How many documents have been asked for. Answers may come in any order, and only the last one's is shown. */
  asked: 0,

  texts() {
    return [...this.form.querySelectorAll("textarea")].map((box) => box.value);
  },

  /** @param {string[]} suites */
  async offer(suites) {
    fill(this.suite, ...suites.map((id) => new Option(id, id, false, id === this.draft?.suite)));
    if (!this.draft) await this.open(this.suite.value);
  },

  /**
   * @param {string} id A suite, for a new document, or the case to copy.
   * @param {{keepsText?: boolean}} [options] Whether the first input stays as it is.
   */
  async open(id, { keepsText = false } = {}) {
    const turn = ++this.asked;
    try {
      /** @type {Draft} */
      const draft = await ask(`/documents/${encodeURIComponent(id)}`);
      if (turn !== this.asked) return;
      const texts = draft.inputs.map((input) => spelled(input.content));
      if (keepsText) texts[0] = this.texts()[0] ?? "";
      this.rememberUnless(texts);
      this.show(draft, texts);
    } catch (error) {
      if (turn !== this.asked) return;
      this.suite.value = this.draft?.suite ?? this.suite.value;
      this.showError(error);
    }
  },

  /** @param {string[]} next Keeps the present texts for Undo, unless `next` has all that the user wrote. */
  rememberUnless(next) {
    const { draft } = this;
    if (!draft) return;
    const texts = this.texts();
    const written = texts.filter((text, position) => text && text !== spelled(draft.inputs[position].content));
    if (written.some((text) => !next.includes(text))) this.replaced.push({ draft, texts });
  },

  /** Text that was written since is remembered in its turn, so that Undo destroys nothing either. */
  undo() {
    const last = this.replaced.pop();
    if (!last) return;
    this.rememberUnless(last.texts);
    this.show(last.draft, last.texts);
    this.focus();
  },

  /** @param {Draft} draft @param {string[]} texts */
  show(draft, texts) {
    this.draft = draft;
    this.suite.value = draft.suite;
    fill(one("#inputs", HTMLElement), ...draft.inputs.map((input, position) => inputBox(input, texts[position])));
    fill(one("#origin", HTMLElement), draft.test ? `A copy of ${draft.test}` : "Paste a document, or open a case and edit a copy.");
    fill(this.readings);
    one("#undo", HTMLElement).hidden = this.replaced.length === 0;
    activity.changed();
  },

  focus() {
    one("#try", HTMLElement).scrollIntoView();
    this.form.querySelector("textarea")?.focus({ preventScroll: true });
  },

  async read() {
    const { draft } = this;
    if (!draft || activity.isBusy) return;
    const body = { suite: draft.suite, test: draft.test, inputs: this.texts().map(contentOf) };
    fill(this.readings, make("p", {}, "Reading…"));
    try {
      await activity.during("The engine is reading the document. Runs must wait until it ends, or until you stop it.", async (signal) => {
        const { readings } = await ask("/documents", { body, signal });
        // The user may have opened another document meanwhile, which these results are not about.
        if (this.draft === draft) fill(this.readings, ...readings.map(readingCard));
      });
    } catch (error) {
      this.showError(error);
    }
    say("");
    this.readings.scrollIntoView({ block: "nearest" });
  },

  /** @param {unknown} error */
  showError(error) {
    fill(this.readings, make("p", { className: "failed" }, prose(wordsFor(error))));
  },
};

/** @param {Input} input @param {string} value */
function inputBox({ name, file, base, example }, value) {
  const about = ` as the file ${file}, with ${base ? `the base ${base}` : "that file's address as its base"}`;
  const placeholder = example && `For example:\n\n${example}`;
  const box = make("textarea", { className: "card", rows: 10, spellcheck: false, placeholder, value, onpaste: spellPasted });
  return make("label", {}, make("p", {}, make("b", {}, name || "input"), make("span", { className: "quiet" }, about)), box);
}

/** @param {Row} reading */
function readingCard(reading) {
  return make(
    "div",
    { className: "card" },
    make("p", {}, make("b", {}, reading.engine), " ", make("span", { className: reading.outcome }, reading.words)),
    Boolean(reading.message) && make("p", {}, prose(reading.message)),
    difference(reading),
    pane("Result", reading.output),
    pane("Standard error", reading.stderr),
  );
}

editor.suite.addEventListener("change", () => editor.open(editor.suite.value, { keepsText: true }));
one("#new", HTMLElement).addEventListener("click", () => editor.open(editor.suite.value).then(() => editor.focus()));
one("#undo", HTMLElement).addEventListener("click", () => editor.undo());
editor.form.addEventListener("submit", (event) => {
  event.preventDefault();
  editor.read();
});
editor.form.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && editor.read());
