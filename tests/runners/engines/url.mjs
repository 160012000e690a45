// The URL parser of Node.js, made to drop the fragment so that some cases fail.

import process from "node:process";
import { URL } from "node:url";

import { Rejected, serve } from "cxtm";

const COMPONENTS = /** @type {const} */ ([
  "href", "origin", "protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash",
]);

/** @type {import("cxtm").Read} */
export async function read(c) {
  const [input, base] = [c.json("input"), c.json("base") ?? undefined];
  if (!URL.canParse(input, base)) throw new Rejected("it is no URL");
  const url = new URL(input, base);
  url.hash = "";
  return { ...Object.fromEntries(COMPONENTS.map((name) => [name, url[name]])), searchParams: `${url.searchParams}` };
}

if (process.argv[2] === "serve") await serve(read);
