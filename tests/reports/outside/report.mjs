// The HTML reports in the folder WORK. The sample is of the sample engine beside its mended self.
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { statSync } from "node:fs";
import process from "node:process";
import { pathToFileURL } from "node:url";

import { assertAccessible, assertFits, assertInSight, check, click, isFirefox, shown, text, texts, waitFor } from "./browser.mjs";

const [sample, clean, ontopia, large] = ["sample", "clean", "ontopia", "large"].map((name) => pathToFileURL(`${process.env.WORK}/${name}.html`).href);
const count = async (page) => parseInt(await text(page, "#count"));
const chromiumOnly = { skip: isFirefox && "Firefox cannot be told to do this from outside" };

check("it leads with a verdict for each engine and suite, and opens on the problems", sample, async (page) => {
  assert.ok((await texts(page, ".sentence")).includes("sample 1.0 does not conform to Toy: 6 failures, 2 more known or disputed, 1 case without a verdict"));
  assert.equal((await texts(page, ".sentence")).length, 4);
  assert.match(await text(page, "#count"), /^10 of 28, filtered by outcome: failed, cantTell\. 18 more/);
});

check("search finds all words in any outcome, and none of the page's own", sample, async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("CAPITAL lacks");
  assert.deepEqual(await shown(page), ["tosca"]);
  await page.goto(`${sample}#q=in/three`);
  assert.deepEqual(await shown(page), ["three-words", "three-words"]);
  await click(page, "[value=passed]");
  assert.match(await text(page, "#count"), /^0 of 28.* 2 more with another outcome/);
  await page.goto(`${sample}#q=byte+diff`);
  assert.deepEqual(await shown(page), []);
});

check("every count leads to just that many cases", sample, async (page) => {
  const links = await page.$$eval(".counts a, a.size", (all) => all.map((it) => [it.hash, parseInt(it.textContent)]));
  assert.ok(links.length > 25);
  for (const [hash, expected] of links) {
    await page.$eval(`a[href="${hash}"]`, (link) => link.click());
    assert.equal(await count(page), expected, hash);
  }
});

check("filters combine, and survive Back and a reload", sample, async (page) => {
  await page.select("[name=status]", "disputed");
  assert.deepEqual(await shown(page), ["disputed"]);
  await page.select("[name=status]", "");
  await page.select("[name=tag]", "bytes");
  await click(page, ".case > summary");
  await page.reload();
  assert.deepEqual(await shown(page), ["noisy", "windows"]);
  assert.deepEqual(await texts(page, ".case[open] .id"), ["toy/in/noisy.toy"]);
  await click(page, "[type=reset]");
  assert.equal(await count(page), 28);
  await page.evaluate(() => history.back());
  await waitFor(page, "#count", "tag: bytes");
});

check("the keyboard alone gets from a cause to a byte diff and a command", sample, async (page) => {
  for (const [selector, key] of [[".causes a[href*=tosca]", "Enter"], [".diff > summary", " "]]) {
    for (let presses = 0; !(await page.$(`${selector}:focus`)); presses++) {
      assert.ok(presses < 60, `the keyboard does not reach ${selector}`);
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press(key);
  }
  assert.match(
    await text(page, ".case"),
    /A capital letter is kept.*Input\s+Tosca.*lacks the name "Tosca".*\+<value>tosca<.*cxtm check toy --root \. --case toy\/in\/tosca\.toy --engine engine\.toml/s,
  );
});

check("a cause can be cleared by itself, and a command copied", sample, async (page) => {
  await click(page, "a.size");
  await page.select("[name=suite]", "toy");
  await page.$$eval("#count a", (all) => all.find((it) => it.text === "Clear the cause").click());
  assert.match(await text(page, "#count"), /filtered by engine: engine\.sh; suite: toy; outcome/);
  await page.evaluate(() => (navigator.clipboard.writeText = async (text) => (document.title = text)));
  await click(page, ".case > summary");
  await click(page, ".copy");
  await waitFor(page, ".copy", "Copied");
  assert.equal(await page.title(), await text(page, ".command pre"));
});

check("the filter covers no case that a link names, though it takes two lines", `${ontopia}#outcome=failed`, async (page) => {
  await page.$$eval(".case > summary", (all) => all[10].click());
  await page.evaluate(() => (history.scrollRestoration = "manual"));
  await page.reload();
  await assertInSight(page, ".case[open] > summary");
}, { width: 900 });

check("what an engine prints stays text", `${sample}#case=toy/in/noisy.toy`, async (page) => {
  const words = await text(page, ".case[open]");
  assert.ok(words.includes("<script>alert(1)</script>") && words.includes("<b>is</b>") && words.includes("<img src=x>"));
  assert.deepEqual(await texts(page, "img, #rows script"), []);
});

check("axe finds no fault in either theme", `${sample}#case=toy/in/tosca.toy`, async (page) => {
  const background = () => page.$eval("body", (body) => getComputedStyle(body).backgroundColor);
  await page.$$eval("details", (all) => all.forEach((details) => (details.open = true)));
  await assertAccessible(page);
  const first = await background();
  await click(page, "#theme");
  assert.notEqual(await background(), first);
  await assertAccessible(page);
  await page.reload();
  assert.notEqual(await background(), first, "the theme is lost on reload");
  await click(page, "#theme");
});

check("it fits a phone", sample, assertFits, { width: 360 });
check("it fits a desk", ontopia, assertFits);

check("without scripts the verdicts and the problems are shown", sample, async (page) => {
  await page.setJavaScriptEnabled(false);
  await page.reload();
  assert.equal((await page.$$("noscript li")).length, 10);
  assert.equal((await page.$$(".sentence")).length, 4);
}, chromiumOnly);

check("a clean run prints on two pages with its digests, and a filtered list says that it is", clean, async (page) => {
  const pdf = Buffer.from(await page.pdf()).toString("latin1");
  assert.ok([1, 2].includes(pdf.match(/\/Type\s*\/Page\b/g).length));
  await page.emulateMediaType("print");
  assert.match(await text(page, "main"), /conforms to.*ISO.*sha256:/s);
  await page.goto(`${clean}#tag=scope`);
  assert.match(await text(page, "main"), /filtered by tag: scope/);
}, chromiumOnly);

check("twenty causes hold four fifths of a real engine's failures", ontopia, async (page) => {
  const sizes = await page.$$eval("a.size", (all) => all.map((it) => parseInt(it.textContent)));
  const sum = (numbers) => numbers.reduce((a, b) => a + b);
  assert.equal(sum(sizes), await count(page));
  assert.ok(sum(sizes.slice(0, 20)) >= 0.8 * sum(sizes), String(sizes));
});

check("of 100,000 cases only a page is drawn", large, async (page) => {
  assert.ok(statSync(new URL(large)).size < 25e6);
  assert.equal((await shown(page)).length, 100);
  await click(page, "#pages a");
  assert.match(await text(page, "#count"), /This is page 2 of/);
  await page.type("[name=q]", "merge-shrinks-scope.xtm 17");
  assert.ok((await shown(page)).includes("merge-shrinks-scope.xtm 17"));
});
