// What a tap on the board does, and what the panels point at on it.

import { type Signal, signal } from "@preact/signals";
import type { Game } from "../engine/types.ts";
import { type Table, open, report } from "./game.ts";

export type Tool = "play" | "start" | "finish";

export const tool: Signal<Tool> = signal("play");
export const pointedAt: Signal<string | undefined> = signal();

/** The problem with a hole of its start or its finish changed. A finish with no holes is one peg anywhere. */
function toggled({ problem, view }: Table, part: Tool, hole: number): Game {
  const flip = (holes: number[]): number[] =>
    holes.includes(hole) ? holes.filter((own) => own !== hole) : [...holes, hole];
  if (part === "finish") {
    const holes = flip(view.finish ?? []).filter((own) => !view.borrowed.includes(own));
    return { ...problem, finish: holes.map((own) => view.holes[own]!.name).join(",") || "any" };
  }
  const pegs = new Set(flip(view.start));
  const position = view.holes.map((_, own) => (pegs.has(own) ? "o" : ".")).join("");
  return { ...problem, vacate: undefined, pegs: undefined, position };
}

export function edit(hole: number): void {
  const part = tool.peek();
  open((table) => toggled(table, part, hole)).catch(report);
}
