// Finds a Rust that can build for WebAssembly, or installs one, or says what to install.

import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";

export const ROOT: string = resolve(import.meta.dirname, "../..");
export const CARGO_HOME: string = process.env.CARGO_HOME ?? join(homedir(), ".cargo");
export const WASM = "wasm32-unknown-unknown";

const CONDA: string = join(ROOT, "target/conda");
const CONDA_PACKAGES: string[] = ["rust=1.96.0", `rust-std-${WASM}=1.96.0`];
const OWN_PATH: string = [process.env.PATH, join(CARGO_HOME, "bin")].join(delimiter);
const CONDA_PATH: string = [join(CONDA, "bin"), OWN_PATH].join(delimiter);

/** Whether a program ran and succeeded. All that it prints goes to standard error, since `npm pack` owns the output. */
export function run(program: string, words: string[], env: NodeJS.ProcessEnv = {}): boolean {
  const settings = { cwd: ROOT, env: { ...process.env, PATH: OWN_PATH, ...env } };
  return spawnSync(program, words, { ...settings, stdio: ["ignore", 2, 2] }).status === 0;
}

export function fail(message: string): never {
  console.error(`\n${message}`);
  process.exit(1);
}

function hasTarget(PATH: string): boolean {
  const words = ["--print", "target-libdir", "--target", WASM];
  const asked = spawnSync("rustc", words, { cwd: ROOT, env: { ...process.env, PATH }, encoding: "utf8" });
  return asked.status === 0 && existsSync(asked.stdout.trim());
}

function install(): boolean {
  console.error(`Installing Rust's standard library for ${WASM}.`);
  return (
    run("rustup", ["target", "add", WASM]) ||
    run("micromamba", ["create", "-qy", "-p", CONDA, "-c", "conda-forge", ...CONDA_PACKAGES])
  );
}

/** A `PATH` whose `cargo` builds for WebAssembly. */
export function wasmPath(): string {
  const find = (): string | undefined => [OWN_PATH, CONDA_PATH].find(hasTarget);
  return (
    find() ??
    (install() ? find() : undefined) ??
    fail(
      `The engine needs Rust 1.89 or later, with the target ${WASM}. Install one of these, and try again:
  - rustup, from https://rustup.rs, and then run: rustup target add ${WASM}
  - micromamba, with which this script puts a Rust of its own in target/conda`,
    )
  );
}
