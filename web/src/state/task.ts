// Long work as the page sees it.

import { type Signal, signal } from "@preact/signals";
import { type Failure, failureOf } from "../engine/error.ts";
import type { Answer, Game, Progress, Question, Settings } from "../engine/types.ts";
import type { Lane } from "../workers/lane.ts";

export type Ask = <Q extends Question>(question: Q, game: Game, settings?: Settings<Q>) => Promise<Answer<Q>>;

export type State<T> =
  { is: "idle" | "working" | "cancelled" } | { is: "done"; answer: T } | { is: "failed"; failure: Failure };

/** It holds the answer to the last thing that it was asked, and never to an earlier one. */
export class Task<T> {
  readonly state: Signal<State<T>> = signal({ is: "idle" });
  readonly progress: Signal<Progress | undefined> = signal();
  #control = new AbortController();

  constructor(private readonly lane: Lane) {}

  get answer(): T | undefined {
    const state = this.state.value;
    return state.is === "done" ? state.answer : undefined;
  }

  /** Gives the answer, unless the work failed or was dropped. */
  async run(work: (ask: Ask) => Promise<T>): Promise<T | undefined> {
    this.#restart({ is: "working" });
    const { signal } = this.#control;
    const set = (state: State<T>): void => void (signal.aborted || (this.state.value = state));
    const onProgress = (progress: Progress): void =>
      void (signal.aborted || (this.progress.value = progress));
    try {
      const answer = await work((question, game, settings) =>
        this.lane.ask(question, game, settings, { signal, onProgress }),
      );
      set({ is: "done", answer });
      return signal.aborted ? undefined : answer;
    } catch (error) {
      set(
        error instanceof DOMException && error.name === "AbortError"
          ? { is: "cancelled" }
          : { is: "failed", failure: failureOf(error) },
      );
    }
  }

  clear(): void {
    this.#restart({ is: "idle" });
  }

  cancel(): void {
    this.#restart({ is: "cancelled" });
    this.lane.stop();
  }

  /** For work whose thread keeps nothing of use. */
  async runOnce(work: (ask: Ask) => Promise<T>): Promise<T | undefined> {
    const answer = await this.run(work);
    if (this.state.peek().is !== "working") this.lane.stop();
    return answer;
  }

  #restart(state: State<T>): void {
    this.#control.abort();
    this.#control = new AbortController();
    [this.state.value, this.progress.value] = [state, undefined];
  }
}
