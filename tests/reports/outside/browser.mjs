// The HTML report of the sample engine beside its mended self, in Chromium. REPORT is the file,
// TOOLS the folder where the packages are installed, and CHROMIUM the browser.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import process from "node:process";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

const require = createRequire(`${process.env.TOOLS}/`);
const browser = await require("playwright-core").chromium.launch({ executablePath: process.env.CHROMIUM });
after(() => browser.close());

/** Runs `body` on a fresh page, which must load nothing, log no error and open no dialog. */
function check(name, options, body) {
  test(name, async () => {
    const page = await browser.newPage(options);
    const url = pathToFileURL(process.env.REPORT).href;
    const surprises = [];
    page.on("request", (request) => request.url() === url || surprises.push(request.url()));
    page.on("console", (message) => surprises.push(message.text()));
    page.on("pageerror", (error) => surprises.push(error.message));
    page.on("dialog", (dialog) => surprises.push(dialog.message()) && dialog.dismiss());
    await page.goto(url);
    await body(page);
    assert.deepEqual(surprises, []);
    await page.close();
  });
}

const shown = async (page) =>
  (await page.locator(".case:visible .id").allTextContents()).map((id) => id.split("/")[2].replace(".toy", ""));
const hasFocus = (page, selector) => page.locator(selector).and(page.locator(":focus")).count();

async function tabTo(page, selector) {
  for (let presses = 0; !(await hasFocus(page, selector)); presses++) {
    assert.ok(presses < 60, `the keyboard does not reach ${selector}`);
    await page.keyboard.press("Tab");
  }
}

/** The brightness of the page's background, from 0 to 255. */
const brightness = (page) =>
  page.locator("body").evaluate((body) => +body.ownerDocument.defaultView.getComputedStyle(body).backgroundColor.match(/\d+/)[0]);

check("it opens on the problems", {}, async (page) => {
  assert.deepEqual(await page.locator("#totals b").allTextContents(), ["17", "8", "2", "1"]);
  assert.equal((await shown(page)).length, 10);
  assert.equal(await page.locator("#count").textContent(), "10 of 28");
});

check("search finds all words, in any text of a case", {}, async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("CAPITAL lacks");
  assert.deepEqual(await shown(page), ["tosca"]);
  await page.keyboard.press("Enter");
  assert.deepEqual(await shown(page), ["tosca"]);
  await page.fill("#search", "in/three");
  assert.equal(await page.locator("#none").innerText(), "No case matches, but 2 with another outcome would.");
});

check("the filters combine, and can be undone", {}, async (page) => {
  await page.selectOption("#tag", "marks");
  assert.deepEqual(await shown(page), ["unnoticed"]);
  await page.check("[value=passed]");
  await page.selectOption("#engine", "sample");
  assert.deepEqual(await shown(page), ["unnoticed", "noticed"]);
  await page.selectOption("#suite", "other");
  assert.deepEqual(await shown(page), []);
  await page.click("[type=reset]");
  await page.getByText("28 of 28").waitFor();
});

check("the matrix, the causes and the tags lead to their cases", {}, async (page) => {
  await page.click("#matrix [data-suite=other]:has-text('untested')");
  assert.deepEqual(await shown(page), ["plain"]);
  await page.click("#causes [data-tag=letter-case]");
  assert.deepEqual(await shown(page), ["tosca", "turandot"]);
  await page.click("#tags summary");
  await page.click("#tags [data-tag=bytes]:has-text('failed')");
  assert.deepEqual(await shown(page), ["noisy", "windows"]);
});

check("the keyboard alone gets from a cause to a byte diff", {}, async (page) => {
  await page.keyboard.press("Tab");
  assert.ok(await hasFocus(page, ".skip"));
  await tabTo(page, "#causes [data-tag=letter-case]");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Tab");
  assert.ok(await hasFocus(page, "#search"));
  await tabTo(page, "[value=cantTell]");
  await page.keyboard.press("Space");
  assert.equal(await page.isChecked("[value=cantTell]"), false);
  await tabTo(page, ".case > summary");
  await page.keyboard.press("Enter");
  await tabTo(page, ".diff > summary");
  await page.keyboard.press("Space");
  const text = await page.locator(".case:visible").first().innerText();
  assert.match(text, /A capital letter is kept.*Input\s+Tosca.*lacks the name "Tosca".*\+<value>tosca</s);
});

check("what an engine prints stays text", {}, async (page) => {
  const text = await page.locator(".case[open]").innerText();
  assert.ok(text.includes("<script>alert(1)</script>") && text.includes("<b>is</b>") && text.includes("<img src=x>"));
  assert.equal(await page.locator("img, main script").count(), 0);
});

for (const colorScheme of ["light", "dark"]) {
  check(`${colorScheme}: axe finds no fault, and the button gives the other theme`, { colorScheme }, async (page) => {
    await page.click("[type=reset]");
    await page.locator("details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
    const { violations } = await page.evaluate(`${require("axe-core").source}; axe.run({ preload: false })`);
    assert.deepEqual(violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), []);

    assert.equal((await brightness(page)) < 128, colorScheme === "dark");
    await page.press("#theme", "Enter");
    assert.equal((await brightness(page)) < 128, colorScheme !== "dark");
  });
}

check("it fits a phone", { viewport: { width: 360, height: 700 } }, async (page) => {
  assert.equal(await page.locator("html").evaluate((html) => html.scrollWidth), 360);
});

check("without scripts every case is shown", { javaScriptEnabled: false }, async (page) => {
  assert.equal((await shown(page)).length, 28);
  assert.equal(await page.isVisible("#filter"), false);
});
