// What the player has asked to know, and the work that answers it after every move.

import {
  type ReadonlySignal,
  type Signal,
  batch,
  computed,
  effect,
  signal,
  untracked,
} from "@preact/signals";
import type {
  Answer,
  Game,
  Hint,
  Limits,
  Proof,
  Prospect,
  Review,
  Shortest,
  Solution,
} from "../engine/types.ts";
import { Lane } from "../workers/lane.ts";
import { current, gameKey, gameOf, lineUp, problemKey } from "./game.ts";
import { type Ask, Task } from "./task.ts";

/** Seconds. A verdict is wanted after every move, a count can wait a little, and a solution is asked for once. */
export const TIME = { verdict: 8, odds: 60, solution: 30 };
export const LONGER = 10;

/** Counting has its own thread, so that verdicts do not wait for it. */
const judge = new Lane(3000);
const counter = new Lane(4000);

export const wanted = {
  status: signal(false),
  hint: signal(false),
  marks: signal(false),
  review: signal(false),
};
/** Multiplies the time limits, for this position only. */
const patience: Signal<number> = signal(1);
const attempts: Signal<number> = signal(0);

export const status = new Task<Solution>(judge);
export const verdicts = new Task<Hint>(judge);
export const review = new Task<Review>(judge);
export const proof = new Task<Proof>(judge);
export const odds = new Task<Hint>(counter);
export const solution = new Task<Solution>(judge);
export const shortest = new Task<Shortest>(new Lane());

export function searchLonger(): void {
  patience.value *= LONGER;
}

export function tryAgain(): void {
  attempts.value += 1;
}

export function hideAnalysis(): void {
  batch(() => Object.values(wanted).forEach((wish) => (wish.value = false)));
}

/** Whether the game can be won, from whichever answer has settled it. */
export const solvable: ReadonlySignal<boolean | undefined> = computed(
  () => status.answer?.solvable ?? verdicts.answer?.solvable ?? odds.answer?.solvable ?? undefined,
);

/** Every legal jump, with all that is known of it, once the jumps are to be marked. */
export const prospects: ReadonlySignal<Prospect[] | undefined> = computed(() =>
  verdicts.answer?.jumps.map((judged, at) => {
    const counted = odds.answer?.jumps[at] ?? judged;
    return { ...counted, winning: counted.winning ?? judged.winning };
  }),
);

export const hinted: ReadonlySignal<string | undefined> = computed(() =>
  wanted.hint.value ? status.answer?.jumps?.[0] : undefined,
);

type Work<T> = (ask: Ask, game: Game, limits: Limits) => Promise<T>;

/** Keeps a task's answer that of the game on the board, while it is needed. `key` says what the answer depends on. */
function follow<T>(
  task: Task<T>,
  isNeeded: () => boolean,
  work: Work<T>,
  seconds: number = TIME.verdict,
  key: ReadonlySignal<string> = gameKey,
): void {
  const order = computed(() => (isNeeded() ? `${attempts.value} ${patience.value} ${key.value}` : ""));
  effect(() => {
    if (!order.value) return task.clear();
    untracked(
      () => void task.run((ask) => work(ask, gameOf(current()), { timeLimit: seconds * patience.value })),
    );
  });
}

/** The verdicts one jump on, where the engine had them at hand. They are then drawn in the same frame as the jump. */
const foreseen = new Map<string, Hint>();

async function judgeJumps(ask: Ask, game: Game, limits: Limits): Promise<Hint> {
  const hint = foreseen.get(JSON.stringify(game)) ?? (await ask("verdicts", game, limits));
  foreseen.clear();
  for (const { jump } of hint.jumps) {
    const next = { ...game, moves: game.moves ? `${game.moves},${jump}` : jump };
    const keep = (found: Hint): void => {
      if (found.jumps.every(({ winning }) => winning !== null)) foreseen.set(JSON.stringify(next), found);
    };
    ask("verdicts", next, { timeLimit: 0 }).then(keep, () => undefined);
  }
  return hint;
}

/** Finds a solution, and makes it the line to step through. */
export async function showSolution(task: typeof solution | typeof shortest, seconds: number): Promise<void> {
  const [game, limits] = [gameOf(current()), { timeLimit: seconds }];
  solution.clear();
  shortest.clear();
  const found = await (task === shortest
    ? shortest.runOnce((ask) => ask("shortest", game, limits))
    : solution.run((ask) => ask("solve", game, limits)));
  if (found?.jumps) await lineUp(game, found.jumps);
}

/** A browser compiles code when it first runs, for all threads. This small job takes a fifth off the first real one. */
function warmUp(): void {
  void new Task(new Lane()).runOnce((ask) =>
    ask("verdicts", { board: "cross:2,1,1,1", vacate: "b1", finish: "b1" }),
  );
}

export function startAnalysis(): void {
  warmUp();
  const forget = (key: ReadonlySignal<string>, clear: () => void): void =>
    void key.subscribe(() => batch(clear));
  forget(problemKey, () => {
    judge.stop();
    counter.stop();
  });
  forget(gameKey, () => {
    wanted.hint.value = false;
    patience.value = 1;
    for (const task of [solution, shortest]) task.clear();
  });

  const hasMoves = (): boolean => current().view.played.length > 0;
  // No proof can tell a survivor from the other pegs.
  const isImpossible = (): boolean =>
    (hasMoves() ? review.answer?.lostAt === 0 : solvable.value === false) && current().view.survivor === null;
  const asking =
    <Q extends "solve" | "review" | "hint">(question: Q): Work<Answer<Q>> =>
    (ask, game, limits) =>
      ask(question, game, limits);
  const hasWinners = (): boolean => !!verdicts.answer && verdicts.answer.solvable !== false;
  follow(status, () => wanted.status.value || wanted.hint.value, asking("solve"));
  follow(verdicts, () => wanted.marks.value, judgeJumps);
  follow(review, () => wanted.review.value, asking("review"));
  follow(odds, hasWinners, asking("hint"), TIME.odds);
  const prove: Work<Proof> = (ask, game, limits) => ask("prove", { ...game, moves: "" }, limits);
  follow(proof, isImpossible, prove, TIME.verdict, problemKey);
}
