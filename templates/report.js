// Filters the list of cases. It writes no markup, so the text in a report stays text.
"use strict";

/**
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
function all(selector, type) {
  return [...document.querySelectorAll(selector)].flatMap((found) => (found instanceof type ? [found] : []));
}

const [form] = all("#filter", HTMLFormElement);
const [search] = all("#search", HTMLInputElement);
const [engine, suite, tag] = all("#engine, #suite, #tag", HTMLSelectElement);
const [count] = all("#count", HTMLOutputElement);
const [none] = all("#none", HTMLElement);
const [theme] = all("#theme", HTMLButtonElement);
const outcomes = all("[name=outcome]", HTMLInputElement);
const cases = all(".case", HTMLElement).map((element) => ({
  element,
  text: (element.textContent ?? "").toLowerCase(),
  tags: [...element.querySelectorAll(".tag")].map((chip) => chip.textContent),
}));

/** @param {typeof cases[number]} row Whether it is in the chosen engine, suite and tag. */
function isChosen({ element, tags }) {
  return (
    (!engine.value || element.dataset.engine === engine.value) &&
    (!suite.value || element.dataset.suite === suite.value) &&
    (!tag.value || tags.includes(tag.value))
  );
}

function filter() {
  const words = search.value.toLowerCase().split(/\s+/);
  const wanted = outcomes.filter((box) => box.checked).map((box) => box.value);
  let shown = 0;
  let others = 0;
  for (const row of cases) {
    const matches = isChosen(row) && words.every((word) => row.text.includes(word));
    const isShown = matches && wanted.includes(row.element.dataset.outcome ?? "");
    row.element.hidden = !isShown;
    shown += Number(isShown);
    others += Number(matches && !isShown);
  }
  count.value = `${shown} of ${cases.length}`;
  none.hidden = shown > 0;
  none.textContent = `No case matches${others ? `, but ${others} with another outcome would` : ""}.`;
}

/** Shows only the problems among the chosen cases, if there are any. */
function startWithProblems() {
  /** @param {string | undefined} outcome */
  const isProblem = (outcome) => outcome === "failed" || outcome === "cantTell";
  const any = cases.some((row) => isChosen(row) && isProblem(row.element.dataset.outcome));
  for (const box of outcomes) box.checked = !any || isProblem(box.value);
  filter();
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
// The event comes before the fields are reset.
form.addEventListener("reset", () => setTimeout(filter));

for (const link of all("a[data-engine]", HTMLAnchorElement)) {
  link.addEventListener("click", () => {
    search.value = "";
    engine.value = engine.hidden ? "" : (link.dataset.engine ?? "");
    suite.value = link.dataset.suite ?? "";
    tag.value = link.dataset.tag ?? "";
    startWithProblems();
  });
}

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    search.focus();
  }
});

const prefersDark = matchMedia("(prefers-color-scheme: dark)");

function showTheme() {
  const chosen = document.documentElement.dataset.theme;
  theme.ariaPressed = String(chosen ? chosen === "dark" : prefersDark.matches);
}

prefersDark.addEventListener("change", showTheme);
theme.addEventListener("click", () => {
  document.documentElement.dataset.theme = theme.ariaPressed === "true" ? "light" : "dark";
  showTheme();
});

tag.append(...[...tag.options].slice(1).sort((a, b) => a.value.localeCompare(b.value)));
form.hidden = theme.hidden = false;
showTheme();
startWithProblems();
