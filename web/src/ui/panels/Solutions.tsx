// A solution, or a shortest one, as the line to step through.

import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Shortest, Solution } from "../../engine/types.ts";
import { LONGER, TIME, shortest, showSolution, solution } from "../../state/analysis.ts";
import { ahead, current } from "../../state/game.ts";
import { Unsettled } from "../parts/Unsettled.tsx";
import { Work } from "../parts/Work.tsx";
import { commandHere, length } from "../words.ts";

function describe(found: Solution | Shortest): string {
  if (found.solvable === false) return "There is no solution from here.";
  if (!found.moves || !found.jumps)
    return "Not settled: no solution was found in the time, and no proof that there is none.";
  if (!found.jumps.length) return "The game is already won.";
  if (found.jumps.join(",") !== ahead(current())) return "";
  const words = `A solution in ${length(found.moves, found.jumps)} is lined up: Redo steps through it.`;
  if (!("proved" in found)) return words;
  if (found.proved) return `${words} No solution has fewer moves.`;
  return `${words} It is not proved shortest${found.lowerBound ? `, but none has fewer than ${found.lowerBound}` : ""}.`;
}

/** The time limit of the last search. */
const seconds: Signal<number> = signal(TIME.solution);

function show(task: typeof solution | typeof shortest, limit: number = TIME.solution): void {
  seconds.value = limit;
  void showSolution(task, limit);
}

export function SolutionButtons(): JSX.Element {
  return (
    <>
      <button onClick={() => show(solution)}>A solution</button>
      <button onClick={() => show(shortest)}>A shortest one</button>
    </>
  );
}

export function Solutions(): JSX.Element {
  const [table, found] = [current(), solution.answer ?? shortest.answer];
  const [plain, least] = [commandHere("solve", table), commandHere("solve", table, "--shortest")];
  return (
    <>
      <Work task={solution} doing="Solving" instead={plain} />
      <Work task={shortest} doing="Searching for the fewest moves" instead={least} />
      <div role="status">{found && <p>{describe(found)}</p>}</div>
      {solution.answer?.solvable === null && (
        <Unsettled longer={() => show(solution, seconds.value * LONGER)} instead={plain} />
      )}
      {shortest.answer?.proved === false && shortest.answer.solvable !== false && (
        <Unsettled longer={() => show(shortest, seconds.value * LONGER)} instead={least} />
      )}
    </>
  );
}
