// An engine on a thread of its own. It answers one order at a time.

import { Engine } from "../engine/engine.ts";
import { type Failure, failureOf } from "../engine/error.ts";
import type { Game, Progress, Question, Settings } from "../engine/types.ts";

export interface Order {
  module: WebAssembly.Module;
  question: Question;
  game: Game;
  settings: Settings<Question>;
}

export type Reply = { progress: Progress } | { answer: unknown } | { failure: Failure };

const PROGRESS_MS = 100;

let engine: Engine | undefined;
let lastTold = 0;

function reply(message: Reply): void {
  postMessage(message);
}

function onProgress(progress: Progress): void {
  if (performance.now() - lastTold < PROGRESS_MS) return;
  lastTold = performance.now();
  reply({ progress });
}

addEventListener("message", ({ data: { module, question, game, settings } }: MessageEvent<Order>) => {
  try {
    engine ??= new Engine(module);
    reply({ answer: engine.ask(question, game, { ...settings, onProgress }) });
  } catch (error) {
    reply({ failure: failureOf(error) });
  }
});
