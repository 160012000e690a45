// `cxtm serve web` on an engine in the folder WORK, which the tests edit. CXTM is the kit.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import process from "node:process";
import { after } from "node:test";

import { assertAccessible, assertFits, assertInSight, check, click, shown, text, texts, waitFor } from "./browser.mjs";

const READ = '"$CXTM" canon --base "$2" "$1"';
const LOSE_SCOPES = `${READ} >$$ || exit; sed '/<scope>/,/<\\/scope>/d' $$`;
const rebuild = (script) => writeFileSync(`${process.env.WORK}/engine.sh`, script);

const options = ["serve", "web", "ctm", "ltm", "--port", "0", "--jobs", "2", "--cmd", "sh engine.sh {} {base}"];
const server = spawn(process.env.CXTM, options, { cwd: process.env.WORK });
after(() => server.kill());
const url = String(await once(server.stderr, "data")).match(/http:\S+/)[0];

async function run(page, button, words) {
  await click(page, `${button}:enabled`);
  await waitFor(page, "#status", words);
}

async function read(page, document, words) {
  await page.$eval("textarea", (it, document) => (it.value = document), document);
  await click(page, "#read:enabled");
  await waitFor(page, "#readings", words);
}

/** The record that Save gives. */
async function saved(page) {
  await page.evaluate(() => {
    HTMLAnchorElement.prototype.click = () => {};
    window.saved = new Promise((resolve) => (URL.createObjectURL = (blob) => (resolve(blob.text()), "#")));
  });
  await page.$eval("[data-file='run.json']", (option) => (option.selected = true));
  await click(page, "#save");
  return JSON.parse(await page.evaluate(() => window.saved));
}

const typed = (page) => page.$eval("textarea", (it) => it.value);

check("run a selection, read a failure, mend the engine, run the failures and save a report", `${url}/#suite=ctm&tag=scope`, async (page) => {
  rebuild(LOSE_SCOPES);
  await run(page, "#run-shown", "failed");
  assert.match(await text(page, ".sentence"), /does not conform to CTM/);
  assert.match((await texts(page, ".causes li"))[0], /wrong scope/);
  await click(page, ".causes .quiet a");
  assert.match(await text(page, ".case[open]"), /Input.*in scope.*cxtm check ctm --case/s);
  await assertAccessible(page);

  rebuild(READ);
  await run(page, "#run-failed", "passed");
  await waitFor(page, "#run-failed", "Run 0");
  assert.match(await text(page, ".sentence"), /is not shown to conform.*results from several runs/);
  await page.evaluate(() => (HTMLAnchorElement.prototype.click = function () { document.title = this.download; }));
  await page.select("#format", "text/csv; charset=utf-8");
  await click(page, "#save");
  await waitFor(page, "title", "test-results.csv");
});

check("run the ticked cases or one, and stop a run", url, async (page) => {
  rebuild(READ);
  await page.waitForSelector(".choice");
  assert.equal((await shown(page)).length, 100);
  await page.$$eval(".choice > input", (all) => all.slice(0, 2).forEach((box) => box.click()));
  await run(page, "#run-chosen", "2 passed");
  await click(page, ".case > summary");
  await waitFor(page, ".case[open]", "Input");
  await run(page, ".again", "1 passed");

  rebuild("exec sleep 600");
  await run(page, "#run-shown", "0 of ");
  await run(page, "#stop", "stopped");
  assert.match(await text(page, "#caveats"), /interrupted/);
});

check("after Stop the cases that were not reached keep their failure, everywhere", `${url}/#suite=ctm&tag=scope`, async (page) => {
  rebuild(LOSE_SCOPES);
  await run(page, "#run-shown", "failed");
  const { passed, failed } = (await saved(page)).totals;

  // The mended engine answers once, and then hangs.
  rebuild(`mkdir once-$PPID || exec sleep 600; ${READ}`);
  await run(page, "#run-failed", "1 of ");
  await run(page, "#stop", `1 passed, ${failed - 1} not reached`);
  assert.equal(await text(page, "#run-failed"), `Run ${failed - 1} that failed`);
  assert.deepEqual(await texts(page, ".counts a"), [`${passed + 1} passed`, `${failed - 1} failed`]);
  const sizes = (await texts(page, "a.size")).map((size) => parseInt(size));
  assert.equal(sizes.reduce((a, b) => a + b), failed - 1);
  for (const [hash, count] of await page.$$eval(".counts a, a.size", (all) => all.map((it) => [it.hash, parseInt(it.text)]))) {
    await page.$eval(`#summary a[href="${hash}"]`, (link) => link.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true })));
    assert.equal((await shown(page)).length, count, hash);
  }
  assert.deepEqual((await saved(page)).totals, { cases: passed + failed, passed: passed + 1, failed: failed - 1, cantTell: 0, untested: 0 });
});

check("a case that is run by itself stays open where it is", `${url}/#suite=ctm&tag=scope`, async (page) => {
  const runAgain = async (words) => {
    await page.focus(".again");
    const place = () => page.$eval(".case[open]", (it) => [it.querySelector(".id").innerText, it.getBoundingClientRect().top]);
    const [ids, [id, top]] = [await shown(page), await place()];
    await page.keyboard.press("Enter");
    await waitFor(page, ".case[open] .outcome", words);
    assert.deepEqual(await shown(page), ids);
    const [idAfter, topAfter] = await place();
    assert.ok(idAfter === id && Math.abs(topAfter - top) <= 1, `${id} moved from ${top} to ${topAfter}`);
    assert.ok(await page.$(".again:focus"));
  };
  await page.waitForSelector("textarea");
  // The first result also makes the summary appear above the list.
  rebuild("exit 3");
  await click(page, ".choice:nth-child(9) summary");
  await runAgain("failed");

  rebuild(LOSE_SCOPES);
  await run(page, "#run-shown", "passed");
  const size = parseInt(await text(page, "a.size"));
  await click(page, "a.size");
  await click(page, ".choice:nth-child(5) summary");
  rebuild(READ);
  await runAgain("passed");
  assert.equal(parseInt(await text(page, "a.size")), size - 1);
  await click(page, "#count a:last-child");
  assert.equal((await shown(page)).length, size - 1);
});

check("Undo brings back the text that a copy replaced", url, async (page) => {
  await page.waitForSelector("textarea");
  await page.type("textarea", "mine .");
  await page.select("#document select", "ltm");
  await waitFor(page, "#inputs", "document.ltm");
  await click(page, ".case > summary");
  await click(page, ".edit");
  await waitFor(page, "#origin", "A copy of ctm/");
  await page.keyboard.type("edited .");
  await click(page, "#undo");
  assert.equal(await typed(page), "mine .");
  assert.equal(await page.$eval("#document select", (it) => it.value), "ltm");
  await click(page, "#undo");
  assert.match(await typed(page), /edited \.$/);
});

check("a document is shown beside the reference engine's reading", `${url}/#try`, async (page) => {
  rebuild(LOSE_SCOPES);
  await page.waitForSelector("textarea");
  await read(page, 't - "<img src=x>" @s . # include more', 'lacks the name "<img src=x>" in scope #s');
  assert.deepEqual(await texts(page, "#readings b"), ["reference", "engine.sh"]);
  await assertInSight(page, "#readings p");
  await assertFits(page);
  await read(page, "%include <engine.sh>", "read another file");
  assert.equal(await text(page, "#readings code"), "%include <engine.sh>");
}, { width: 390 });

check("invisible characters are shown and kept, and a document that hangs can be stopped", `${url}/#q=ctm/in/+byte+order+mark`, async (page) => {
  await page.waitForSelector("textarea");
  await click(page, ".case > summary");
  await waitFor(page, ".case mark", "«BOM»");
  await click(page, ".edit");
  await waitFor(page, "#origin", "A copy");
  assert.match(await typed(page), /^«BOM»/);

  rebuild("exec sleep 600");
  await read(page, "t .", "Reading");
  await waitFor(page, "#status", "Runs must wait");
  await click(page, "#document .stop");
  await waitFor(page, "#readings", "Stopped");

  rebuild('cp "$1" given; exit 65');
  await read(page, "«BOM»a«CR»\n«0xFF»«U+00AB»CR»", "rejected");
  assert.equal(readFileSync(`${process.env.WORK}/given`, "latin1"), "\xEF\xBB\xBFa\r\n\xFF\xC2\xABCR\xC2\xBB");
});

check("Run follows the filter, no bar covers the focus, and a server that is gone is named", url, async (page) => {
  await page.waitForSelector("textarea");
  await page.keyboard.press("/");
  for (let presses = 0; !(await page.$("#run-shown:focus")); presses++) {
    assert.ok(presses < 12, "Run is too far from the filter");
    await page.keyboard.press("Tab");
  }
  // Without scrolling, the next row would be under the bar at the bottom, and the one before under the filter.
  for (const [block, position, keys] of [["end", 50, ["Tab"]], ["start", 52, ["Shift", "Tab"]]]) {
    await page.$eval(`.choice:nth-child(${position}) > input`, (it, block) => {
      it.focus({ preventScroll: true });
      scrollBy(0, it.getBoundingClientRect().top - (block === "end" ? innerHeight - 30 : 45));
    }, block);
    for (const key of keys) await page.keyboard.down(key);
    for (const key of keys) await page.keyboard.up(key);
    await assertInSight(page, "summary:focus");
  }

  server.kill();
  await once(server, "exit");
  await run(page, "#run-shown", "The server does not answer");
});
