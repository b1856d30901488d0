// The package in Node.

import { readFile } from "node:fs/promises";
import { Engine } from "./engine.ts";

export { Engine };
export { EngineError } from "./error.ts";
export type * from "./types.ts";

export async function load(): Promise<Engine> {
  const bytes = await readFile(new URL("./native/engine_bg.wasm", import.meta.url));
  return new Engine(await WebAssembly.compile(bytes));
}
