// The package in a browser, or through a bundler.

import { Engine } from "./engine.ts";

export { Engine };
export { EngineError } from "./error.ts";
export type * from "./types.ts";

export async function load(): Promise<Engine> {
  const response = await fetch(new URL("./native/engine_bg.wasm", import.meta.url));
  return new Engine(await WebAssembly.compile(await response.arrayBuffer()));
}
