// Figures, games and commands as text.

import type { Game, View } from "../engine/types.ts";
import { PROBLEM_KEYS } from "../state/address.ts";
import { type Table, gameOf } from "../state/game.ts";

const NUMBERS = new Intl.NumberFormat("en");
const LISTS = new Intl.ListFormat("en-GB");

/** Exact, however long. */
export function grouped(decimal: string | number): string {
  return NUMBERS.format(BigInt(decimal));
}

export function counted(count: string | number, noun: string): string {
  return `${grouped(count)} ${noun}${String(count) === "1" ? "" : "s"}`;
}

/** A move is one or more jumps in a row by one peg. */
export function length(moves: unknown[], jumps: unknown[]): string {
  return (
    counted(moves.length, "move") + (jumps.length > moves.length ? ` (${counted(jumps.length, "jump")})` : "")
  );
}

export function listed(items: string[]): string {
  return LISTS.format(items);
}

export function holeNames(view: View, holes: number[]): string[] {
  return holes.map((hole) => view.holes[hole]!.name);
}

/** A board that has no name is given by a game ID or by JSON. */
export function boardName({ problem: { board }, view }: Table): string {
  return /^[a-z]/.test(board) && board.length < 30 ? board : `Your board of ${view.holes.length} holes`;
}

export function goal(view: View): string {
  const last = view.finish?.filter((hole) => !view.borrowed.includes(hole));
  const [only] = holeNames(view, last ?? []);
  const pegs = !last
    ? "one peg, anywhere"
    : last.length === 1
      ? `one peg, on ${only}`
      : `pegs on just the ${last.length} ringed holes`;
  const borrowed = view.borrowed.length
    ? ` Borrowed pegs must be back on ${listed(holeNames(view, view.borrowed))}.`
    : "";
  return `Leave ${pegs}.${borrowed}${view.survivor === null ? "" : " The starred peg is never jumped."}`;
}

/** The problem from the position on the board. */
function reached({ problem, view }: Table): Game {
  if (!view.played.length) return problem;
  const survivor = view.holes[view.survivor ?? -1]?.name;
  return { ...problem, vacate: undefined, pegs: undefined, position: view.position, survivor };
}

/** For a POSIX shell, in which users' text must stay one word. */
function quoted(word: string): string {
  return /^[\w.,:@-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

export function command(name: string, game: Game, ...more: string[]): string {
  const option = (key: keyof Game): string[] => {
    const value = game[key];
    return !value
      ? []
      : key === "board"
        ? [value]
        : value.startsWith("-")
          ? [`--${key}=${value}`]
          : [`--${key}`, value];
  };
  return ["pegcount", name, ...[...PROBLEM_KEYS, "moves" as const].flatMap(option), ...more]
    .map(quoted)
    .join(" ");
}

/** The command that asks about the position on the board. Only some take moves. */
export function commandHere(name: string, table: Table, ...more: string[]): string {
  return command(name, ["hint", "solve", "replay"].includes(name) ? gameOf(table) : reached(table), ...more);
}
