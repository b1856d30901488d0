// The game on the board, and its place in the browser's history. Every change goes through the engine, which has the rules.

import { type ReadonlySignal, type Signal, batch, computed, signal } from "@preact/signals";
import { failureOf } from "../engine/error.ts";
import type { Game, Jump, View } from "../engine/types.ts";
import { Lane } from "../workers/lane.ts";
import { type Address, PROBLEM_KEYS, pairsOf, readAddress, writeAddress } from "./address.ts";

export interface Table {
  /** In the engine's plain words, with no moves. */
  problem: Game;
  /** Every jump of the game, with those that were taken back. */
  line: Jump[];
  /** After the jumps that are made. */
  view: View;
}

/** The central game, which is what is printed on the box. */
export const USUAL: Game = { board: "english", finish: "d4" };

/** Its questions are all answered at once, so play never waits for analysis. */
export const rules = new Lane();

const table: Signal<Table | undefined> = signal();
export const isOpen: ReadonlySignal<boolean> = computed(() => table.value !== undefined);
export const alert: Signal<string> = signal("");

/** For what is shown only once a game is open. */
export function current(): Table {
  return table.value!;
}

export function names(jumps: Jump[]): string[] {
  return jumps.map((jump) => jump.name);
}

export function gameOf({ problem, view }: Table): Game {
  return { ...problem, moves: names(view.played).join(",") };
}

/** The jumps that Redo makes. */
export function ahead({ line, view }: Table): string {
  return names(line.slice(view.played.length)).join(",");
}

export function addressOf(table: Table): string {
  return writeAddress({ ...gameOf(table), next: ahead(table) });
}

/** These change when the problem does, and when the position does. */
export const problemKey: ReadonlySignal<string> = computed(() => JSON.stringify(table.value?.problem));
export const gameKey: ReadonlySignal<string> = computed(() =>
  JSON.stringify(table.value && gameOf(table.value)),
);

async function lay(problem: Game, line: string[], made: number): Promise<Table> {
  const view = (jumps: string[]): Promise<View> => rules.ask("view", { ...problem, moves: jumps.join(",") });
  const end = await view(line);
  return { problem, line: end.played, view: made < line.length ? await view(line.slice(0, made)) : end };
}

async function read({ next, ...game }: Address): Promise<Table> {
  const jumps = (moves: string | undefined): string[] => (moves ? moves.split(",") : []);
  const { moves, ...problem } = (await rules.ask("read", game)).game;
  const line = next
    ? (await rules.ask("read", { ...problem, moves: `${moves ?? ""} ${next}` })).game.moves
    : moves;
  return lay(problem, jumps(line), jumps(moves).length);
}

/** A `step` along the line replaces the step before it in the history, so that Back is not lost among them. */
type Entry = "new" | "step" | "none";

let queue: Promise<unknown> = Promise.resolve();

/** Each change starts from the outcome of the last, however quickly they come. */
function change(entry: Entry, make: (table: Table) => Promise<Table> | undefined): Promise<void> {
  const changed = queue.then(async () => {
    const next = await make(current());
    if (!next) return;
    batch(() => {
      table.value = next;
      alert.value = "";
    });
    const address = addressOf(next);
    if (entry === "none" || address === location.hash) return;
    history[entry === "step" && history.state === "step" ? "replaceState" : "pushState"](entry, "", address);
  });
  queue = changed.catch(() => undefined);
  return changed;
}

export function report(error: unknown): void {
  alert.value = `That did not work: ${failureOf(error).message}.`;
}

/** Puts another game on the board. If that fails, the game stays as it is. */
export function open(game: Address | ((table: Table) => Address)): Promise<void> {
  return change("new", (table) => read(typeof game === "function" ? game(table) : game));
}

/** A jump that is next on the line keeps the rest of it. */
export function play(name: string): void {
  change("new", ({ problem, line, view: { played, legal } }) => {
    if (!names(legal).includes(name)) return;
    return lay(
      problem,
      line[played.length]?.name === name ? names(line) : [...names(played), name],
      played.length + 1,
    );
  }).catch(report);
}

/** Goes to a place on the line, which is given by how many jumps are made. */
export function go(where: (made: number) => number): void {
  change("step", ({ problem, line, view }) => {
    const made = Math.max(0, Math.min(line.length, where(view.played.length)));
    return made === view.played.length ? undefined : lay(problem, names(line), made);
  }).catch(report);
}

/** Makes jumps the rest of the line, if the board still has the game that they were found for. */
export function lineUp(game: Game, jumps: string[]): Promise<void> {
  return change("new", ({ problem, view: { played } }) => {
    return JSON.stringify(game) === gameKey.peek()
      ? lay(problem, [...names(played), ...jumps], played.length)
      : undefined;
  }).catch(report);
}

/** The most of a damaged address that can be played: the keys that can be read, and the moves up to the first bad one. */
async function salvage(hash: string): Promise<Table> {
  const pairs = pairsOf(hash);
  const words = (pairs.get("moves") ?? "").split(",");
  // A link is cut short at its end, so the last keys go first.
  const given = PROBLEM_KEYS.flatMap((key) => (pairs.get(key) ? [[key, pairs.get(key)!] as const] : []));
  const first = async (count: number): Promise<Table> => {
    if (!count) throw new Error("no key can be read");
    return read({ board: "english", ...Object.fromEntries(given.slice(0, count)) }).catch(() =>
      first(count - 1),
    );
  };
  let best = await first(given.length);
  const game = best.problem;
  for (let [good, bad] = [0, words.length + 1]; bad - good > 1;) {
    const middle = (good + bad) >> 1;
    const tried = await read({ ...game, moves: words.slice(0, middle).join(",") }).catch(() => undefined);
    [best, good, bad] = tried ? [tried, middle, bad] : [best, good, middle];
  }
  return best;
}

/** Opens the game in the address. A damaged one is left there, to be mended. */
export async function followAddress(): Promise<void> {
  const { hash } = location;
  try {
    await change("none", () => read(hash.length > 1 ? readAddress(hash) : USUAL));
  } catch (error) {
    let shown = "Your game is as it was.";
    if (!isOpen.peek()) {
      const part = await salvage(hash).catch(() => undefined);
      shown = part
        ? "The board shows as much of it as could be read."
        : "The board shows the usual game instead.";
      await change("none", async () => part ?? read(USUAL));
    }
    alert.value = `The address cannot be read: ${failureOf(error).message}. ${shown}`;
  }
}
