// The engine's code, compiled once for every thread.

import { XzReadableStream } from "xz-decompress";
import packed from "../engine/native/engine.xz?url";

async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(packed);
  if (!response.ok || !response.body) throw new Error(`its download gave status ${response.status}`);
  return WebAssembly.compile(await new Response(new XzReadableStream(response.body)).arrayBuffer());
}

export const compiled: Promise<WebAssembly.Module> = compile();
