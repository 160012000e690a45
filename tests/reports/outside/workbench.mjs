// `cxtm serve web` on an engine in the folder WORK, which the tests edit. CXTM is the kit.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import process from "node:process";
import { after } from "node:test";

import { assertAccessible, assertFits, check, click, shown, text, texts, waitFor } from "./browser.mjs";

const READ = '"$CXTM" canon --base "$2" "$1"';
const LOSE_SCOPES = `${READ} >$$ || exit; sed '/<scope>/,/<\\/scope>/d' $$`;
const rebuild = (script) => writeFileSync(`${process.env.WORK}/engine.sh`, script);

const options = ["serve", "web", "ctm", "ltm", "--port", "0", "--cmd", "sh engine.sh {} {base}"];
const server = spawn(process.env.CXTM, options, { cwd: process.env.WORK });
after(() => server.kill());
const url = String(await once(server.stderr, "data")).match(/http:\S+/)[0];

async function run(page, button, words) {
  await click(page, `${button}:enabled`);
  await waitFor(page, "#status", words);
}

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

check("a document is shown beside the reference engine's reading", url, async (page) => {
  rebuild(LOSE_SCOPES);
  await page.waitForSelector(".choice");
  await click(page, ".case > summary");
  await click(page, ".edit");
  await page.waitForFunction(() => document.querySelector("textarea").value);
  const read = async (words, expected) => {
    await page.$eval("textarea", (it, words) => (it.value = words), words);
    await click(page, "#document button");
    await waitFor(page, "#readings", expected);
  };
  await read('t - "<img src=x>" @s .', 'lacks the name "<img src=x>" in scope #s');
  assert.deepEqual(await texts(page, "#readings b"), ["reference", "engine.sh"]);
  await assertFits(page);
  await read("%include <engine.sh>", "can include no file");
}, { width: 390 });
