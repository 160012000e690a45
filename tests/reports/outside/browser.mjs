// What the tests of the pages share. BROWSER is Chromium or Firefox, and TOOLS the folder where the
// packages are installed.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import process from "node:process";
import { after, test } from "node:test";

const require = createRequire(`${process.env.TOOLS}/`);
export const isFirefox = process.env.BROWSER.includes("firefox");
const browser = await require("puppeteer-core").launch({
  executablePath: process.env.BROWSER,
  ...(isFirefox ? { browser: "firefox" } : { args: process.getuid?.() === 0 ? ["--no-sandbox"] : [] }),
});
after(() => browser.close());

/** Runs `body` on a fresh page, which must load nothing from elsewhere, throw nothing and open no dialog. */
export function check(name, url, body, { skip, ...viewport } = {}) {
  test(name, { skip }, async (context) => {
    const page = await browser.newPage();
    context.after(() => page.close());
    const surprises = [];
    const own = url.startsWith("file:") ? url : new URL(url).origin;
    // Firefox loads a font of its own from a data: address.
    const isOwn = (address) => address.includes(own) || address.startsWith("data:");
    page.on("request", (request) => isOwn(request.url()) || surprises.push(request.url()));
    page.on("pageerror", (error) => surprises.push(error.message));
    page.on("dialog", (dialog) => surprises.push(dialog.message()) && dialog.dismiss());
    await page.setViewport({ width: 1280, height: 800, ...viewport });
    await page.goto(url);
    await body(page);
    assert.deepEqual(surprises, []);
  });
}

export const texts = (page, selector) => page.$$eval(selector, (all) => all.map((it) => it.innerText));
export const text = async (page, selector) => (await texts(page, selector)).join("\n");
export const shown = async (page) => (await texts(page, ".case .id")).map((id) => id.split("/")[2].replace(".toy", ""));

export const waitFor = (page, selector, words) =>
  page.waitForFunction((selector, words) => document.querySelector(selector)?.textContent.includes(words), {}, selector, words);

export async function assertAccessible(page) {
  await page.evaluate(`${require("axe-core").source}; 0`);
  const faults = await page.evaluate("axe.run({ preload: false }).then((it) => it.violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`))");
  assert.deepEqual(faults, []);
}

/** Nothing sticks out of the page or is cut off by a box, apart from a case's one-line summary. */
export async function assertFits(page) {
  const cut = await page.$$eval("html, main *:not(.what, pre, select, textarea)", (all) =>
    all.filter((it) => it.clientWidth && it.scrollWidth > it.clientWidth + 1).map((it) => it.outerHTML.slice(0, 80)),
  );
  assert.deepEqual(cut, []);
}

/** Clicks in the middle of the window, since a bar may cover what lies at its top or bottom. */
export async function click(page, selector) {
  await page.waitForSelector(selector);
  await page.$eval(selector, (it) => it.scrollIntoView({ block: "center" }));
  await page.click(selector);
}

/** The element's first line is in the window, and no bar covers it. */
export async function assertInSight(page, selector) {
  const isInSight = await page.$eval(selector, (it) => {
    const { left, top, height } = it.getBoundingClientRect();
    return [top + 2, top + Math.min(height, 20) - 2].every((y) => it.contains(document.elementFromPoint(left + 8, y)));
  });
  assert.ok(isInSight, `${selector} is covered or out of the window`);
}
