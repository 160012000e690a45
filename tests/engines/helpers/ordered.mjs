// The engine for many.py.

import { Buffer } from "node:buffer";
import console from "node:console";
import { readFile } from "node:fs/promises";
import process from "node:process";
import { setTimeout } from "node:timers/promises";

import { serve } from "../../../adapters/node/cxtm-adapter.mjs";

// Touching this makes its pipe non-blocking, as some libraries do.
void process.stdin;

async function read(input) {
  console.log(`log of ${input.text()}`);
  const [order] = input.text().split(" ");
  if (order === "path") return readFile(input.inputs.data[0].path);
  if (order === "base") return input.base.split("/").at(-1);
  if (order === "bytes") return Buffer.from(input.bytes("raw")).toString("hex");
  if (order === "folder") return readFile(`${input.inputs.lib[0].path}/a`);
  if (order === "copy") return readFile({ ...input }.inputs.data[0].path);
  if (order === "assign") input.base = "urn:mine";
  if (order === "assign" && input.path && input.base !== "urn:mine") return "another base";
  if (order === "loud") console.error("x".repeat(1_000_000));
  if (order === "throw") throw new RangeError("thrown");
  if (order === "late") Promise.reject(new RangeError("left behind"));
  if (order === "exit") process.exit(0);
  if (order === "hang") await setTimeout(600_000);
  return input.text("data");
}

await serve(read, { emits: "text" });
