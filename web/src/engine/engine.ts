import { EngineError, type Failure } from "./error.ts";
import { Native, initSync } from "./native/engine.js";
import type { Answer, Game, Options, Question } from "./types.ts";

/** A trap leaves the thread's one instance of the module in no known state, so nothing more may be asked of it. */
let trap: EngineError | undefined;

/**
 * Answers questions about peg solitaire, or throws an `EngineError`. A call blocks until it is answered, so a page should
 * make it in a Worker. `solve`, `verdicts`, `hint` and `review` keep what they learn about the last problem.
 */
export class Engine {
  readonly #native: Native;

  constructor(module: WebAssembly.Module) {
    initSync({ module });
    this.#native = new Native();
  }

  /** Any of the methods below, by its name. */
  ask<Q extends Question>(question: Q, game: Game, options?: Options<Q>): Answer<Q> {
    if (trap) throw trap;
    const asked = [
      question,
      JSON.stringify(game),
      JSON.stringify({ ...options, onProgress: undefined }),
    ] as const;
    const tell = (stage: string, pegs: number, done: number): void =>
      options?.onProgress?.({ stage, pegs, done });
    try {
      return JSON.parse(this.#native.ask(...asked, tell)) as Answer<Q>;
    } catch (error) {
      if (typeof error === "string") throw new EngineError(JSON.parse(error) as Failure);
      if (!(error instanceof WebAssembly.RuntimeError || error instanceof RangeError)) throw error;
      const message = `the engine stopped (${error.message}), most likely for want of memory; start it anew`;
      throw (trap = new EngineError({ kind: "fault", message, readings: [] }));
    }
  }

  /** The named boards. */
  boards(): Answer<"boards"> {
    return this.ask("boards", { board: "" });
  }

  /** Reads whatever the command reads, and restates it. The error for an ambiguous drawing lists its readings. */
  read(game: Game, options?: Options<"read">): Answer<"read"> {
    return this.ask("read", game, options);
  }

  /** The holes, the pegs and the legal jumps. */
  view(game: Game): Answer<"view"> {
    return this.ask("view", game);
  }

  /** Whether the game can still be won, and how. */
  solve(game: Game, options?: Options<"solve">): Answer<"solve"> {
    return this.ask("solve", game, options);
  }

  /** A solution in the fewest moves. */
  shortest(game: Game, options?: Options<"shortest">): Answer<"shortest"> {
    return this.ask("shortest", game, options);
  }

  /** Which jumps still win. Nothing is counted, so it is much quicker than `hint`. */
  verdicts(game: Game, options?: Options<"verdicts">): Answer<"verdicts"> {
    return this.ask("verdicts", game, options);
  }

  /** Every jump with its solutions and its chance. */
  hint(game: Game, options?: Options<"hint">): Answer<"hint"> {
    return this.ask("hint", game, options);
  }

  /** Which jump lost. */
  review(game: Game, options?: Options<"review">): Answer<"review"> {
    return this.ask("review", game, options);
  }

  /** Why the game cannot be won, if it cannot. */
  prove(game: Game, options?: Options<"prove">): Answer<"prove"> {
    return this.ask("prove", game, options);
  }

  /** The number of solutions. */
  count(game: Game, options?: Options<"count">): Answer<"count"> {
    return this.ask("count", game, options);
  }

  /** The positions that can be reached with each number of pegs. */
  levels(game: Game, options?: Options<"levels">): Answer<"levels"> {
    return this.ask("levels", game, options);
  }

  /** Starts that can be played to the game's finish. The same seed draws the same ones as the command does. */
  puzzles(game: Game, options?: Options<"puzzles">): Answer<"puzzles"> {
    return this.ask("puzzles", game, options);
  }

  /** Gives up what it has kept. It cannot be asked again. */
  free(): void {
    this.#native.free();
  }
}
