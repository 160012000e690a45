// Saves the report in the folder WORK, down to its first failure, as PICTURE. `.ci/picture` runs this.
import process from "node:process";
import { pathToFileURL } from "node:url";

import { check } from "./browser.mjs";

const width = 1280;

check("the picture is taken", pathToFileURL(`${process.env.WORK}/report.html`).href, async (page) => {
  const height = await page.$eval(".case", (first) => {
    first.querySelector("summary").click();
    return Math.ceil(first.getBoundingClientRect().bottom);
  });
  await page.screenshot({ path: process.env.PICTURE, clip: { x: 0, y: 0, width, height } });
}, { width });
