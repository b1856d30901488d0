// Compiles the engine into src/engine/native. With `--lint` it also runs Clippy, on the code that only this target has.

import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { CARGO_HOME, ROOT, WASM, fail, run, wasmPath } from "./rust.ts";

const module: string = join(ROOT, "target/web", WASM, "web/engine.wasm");
const folder: string = join(ROOT, "web/src/engine/native");
const PATH: string = wasmPath();

function cargo(command: string, words: string[], flags: string[] = []): void {
  const env = { PATH, CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") };
  if (!run("cargo", [command, "--locked", "--target-dir", "target/web", ...words], env)) {
    fail(
      "The engine was not built. It needs Rust 1.89 or later (rustup update), and a C compiler as linker.",
    );
  }
}

function changed(path: string): number {
  return existsSync(path) ? statSync(path).mtimeMs : 0;
}

// The messages of panics would otherwise carry the builder's folders into the download.
const flags: string[] = ["-Ctarget-feature=+simd128", `--remap-path-prefix=${CARGO_HOME}=`];
const engine: string[] = ["-p", "pegcount-engine", "--profile", "web", "--target", WASM];
if (process.argv.includes("--lint")) cargo("clippy", [...engine, "--", "-D", "warnings"], flags);
cargo("build", engine, flags);
if (changed(join(folder, "engine.xz")) <= changed(module)) {
  cargo("run", ["-p", "pegcount-bindgen", "--", module, folder]);
}
