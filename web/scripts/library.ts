// Writes the package's files to lib.

import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { fail, run } from "./rust.ts";

rmSync("lib", { recursive: true, force: true });
const compiler: string = createRequire(import.meta.url).resolve("typescript/bin/tsc");
if (!run(process.execPath, [compiler, "--project", "web/tsconfig.lib.json"]))
  fail("The package was not built.");
mkdirSync("lib/native");
for (const name of ["engine.js", "engine_bg.wasm"])
  copyFileSync(`src/engine/native/${name}`, `lib/native/${name}`);
for (const name of ["LICENSE-APACHE", "LICENSE-MIT"]) copyFileSync(`../${name}`, `lib/${name}`);
