// Packs a cxtm command that runs on this machine, and the modules in packaging/node, as an npm package.

import { execFileSync, execSync } from "node:child_process";
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import process from "node:process";
import { URL } from "node:url";

const [command, folder] = process.argv.slice(2).map((path) => resolve(path));
if (!folder) {
  process.stderr.write("usage: node packaging/npm.mjs COMMAND FOLDER\n");
  process.exit(2);
}

const { arch, platform } = process;
const version = execFileSync(command, ["--version"], { encoding: "utf8" }).trim().split(" ")[1];
const program = platform === "win32" ? "cxtm.exe" : "cxtm";
const manifest = {
  name: "cxtm",
  version,
  description: "A conformance kit for any standard, with Topic Maps built in",
  license: "MIT OR Apache-2.0",
  os: [platform],
  cpu: [arch],
  engines: { node: ">=18" },
  bin: { cxtm: program },
  types: "./index.d.mts",
  exports: { types: "./index.d.mts", default: "./index.mjs" },
};

const stage = mkdtempSync(join(tmpdir(), "cxtm-npm-"));
try {
  writeFileSync(join(stage, "package.json"), JSON.stringify(manifest, null, 2));
  copyFileSync(command, join(stage, program));
  const modules = readdirSync(new URL("node", import.meta.url)).map((name) => `packaging/node/${name}`);
  // The helper comes last, since a checkout on Windows has no real link to it among the modules.
  for (const file of [...modules, "adapters/node/cxtm-adapter.mjs", "README.md", "LICENSE-APACHE", "LICENSE-MIT"]) {
    copyFileSync(new URL(`../${file}`, import.meta.url), join(stage, basename(file)));
  }
  // On Windows npm is a batch file, which only a shell can start.
  const packed = execSync("npm pack --silent", { cwd: stage, encoding: "utf8" }).trim();
  mkdirSync(folder, { recursive: true });
  copyFileSync(join(stage, packed), join(folder, `cxtm-${version}-${platform}-${arch}.tgz`));
} finally {
  rmSync(stage, { recursive: true });
}
