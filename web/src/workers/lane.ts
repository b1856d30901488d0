// A queue of questions for one thread. The engine cannot be interrupted, so to stop it is to end the thread.

import { EngineError } from "../engine/error.ts";
import type { Answer, Game, Progress, Question, Settings } from "../engine/types.ts";
import { compiled } from "./module.ts";
import type { Order, Reply } from "./worker.ts";
import EngineWorker from "./worker.ts?worker&inline";

export interface Listener {
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** A quarter of the device's memory, which not every browser reveals. A module's 4 GiB must also hold the gaps. */
const MEMORY: number = Math.round(
  Math.min(1.6, ((navigator as { deviceMemory?: number }).deviceMemory ?? 4) / 4) * 2 ** 30,
);

export class Lane {
  #worker: Worker | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #abandon: (() => void) | undefined;

  /** Work that is no longer wanted may go on for `graceMs`, since what it learns may serve the next question. */
  constructor(private readonly graceMs: number = 0) {}

  ask<Q extends Question>(
    question: Q,
    game: Game,
    settings: Settings<Q> = {},
    listener: Listener = {},
  ): Promise<Answer<Q>> {
    const answer = this.#queue.then(async () => {
      const module = await compiled;
      listener.signal?.throwIfAborted();
      return this.#run({ module, question, game, settings: { memory: MEMORY, ...settings } }, listener);
    });
    this.#queue = answer.catch(() => undefined);
    return answer as Promise<Answer<Q>>;
  }

  /** Ends the thread, which frees its memory. The next question starts another. */
  stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#abandon?.();
  }

  async #run(order: Order, { signal, onProgress }: Listener): Promise<unknown> {
    const worker = (this.#worker ??= new EngineWorker());
    let timer: number | undefined;
    const startGrace = (): void => void (timer = window.setTimeout(() => this.stop(), this.graceMs));
    signal?.addEventListener("abort", startGrace);
    try {
      return await new Promise((resolve, reject) => {
        this.#abandon = () => reject(new DOMException("the work was stopped", "AbortError"));
        worker.onerror = (event) => reject(new Error(event.message || "the engine's thread did not start"));
        worker.onmessage = ({ data }: MessageEvent<Reply>) => {
          if ("progress" in data) onProgress?.(data.progress);
          else if ("answer" in data) resolve(data.answer);
          else reject(new EngineError(data.failure));
        };
        worker.postMessage(order);
      });
    } catch (error) {
      if (!(error instanceof EngineError) || error.kind === "fault") this.stop();
      throw error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", startGrace);
    }
  }
}
