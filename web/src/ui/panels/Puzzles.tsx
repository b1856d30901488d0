// Puzzles from the generator: by difficulty on the board in play, and one for each day.

import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import type { Game, Puzzle, PuzzleQuery, Puzzles as Drawn } from "../../engine/types.ts";
import { hideAnalysis } from "../../state/analysis.ts";
import { USUAL, current, open, problemKey, report } from "../../state/game.ts";
import { Task } from "../../state/task.ts";
import { Lane } from "../../workers/lane.ts";
import { Choice } from "../parts/Choice.tsx";
import { Command } from "../parts/Command.tsx";
import { Work } from "../parts/Work.tsx";
import { command, counted } from "../words.ts";

/** Each step of difficulty halves the chance that random play wins. */
const LEVELS = {
  easy: { words: "Easy", difficulty: "2-6", morePegs: [3, 8] },
  medium: { words: "Medium", difficulty: "6-10", morePegs: [5, 12] },
  hard: { words: "Hard", difficulty: "10-14", morePegs: [7, 15] },
  expert: { words: "Expert", difficulty: "14-", morePegs: [9, 17] },
} as const;
type Level = keyof typeof LEVELS;

const DAILY: PuzzleQuery = { sizes: "10-14", difficulty: "9-14" };
const SECONDS = 20;

const level: Signal<Level> = signal("medium");
const task = new Task<Drawn>(new Lane());
const asked: Signal<string> = signal("");
/** It is described for as long as it is on the board. */
const shown: Signal<{ title: string; puzzle: Puzzle; key: string } | undefined> = signal();

problemKey.subscribe(() => task.clear());

async function draw(title: string, finish: Game, query: PuzzleQuery): Promise<void> {
  const options = { count: 1, ...query };
  asked.value = command(
    "puzzles",
    finish,
    ...Object.entries(options).flatMap(([key, value]) => [`--${key}`, `${value}`]),
  );
  const puzzle = (await task.runOnce((ask) => ask("puzzles", finish, { ...options, timeLimit: SECONDS })))
    ?.puzzles[0];
  if (!puzzle) return;
  hideAnalysis();
  await open({ ...finish, pegs: puzzle.pegs });
  shown.value = { title, puzzle, key: problemKey.value };
  scrollTo({ top: 0 });
}

/** The seed is the player's own date, as in 20270104. */
function daily(): Promise<void> {
  const today = new Date();
  const seed = 10_000 * today.getFullYear() + 100 * (today.getMonth() + 1) + today.getDate();
  return draw(`The puzzle of ${today.toLocaleDateString("en-GB", { dateStyle: "long" })}`, USUAL, {
    ...DAILY,
    seed,
  });
}

function another(): Promise<void> {
  const [{ problem, view }, { words, difficulty, morePegs }] = [current(), LEVELS[level.value]];
  const { board, lattice, finish, borrow, survivor } = problem;
  const last = view.finish?.length ?? 1 + view.borrowed.length;
  const sizes = morePegs.map((more) => Math.min(last + more, view.holes.length - 1)).join("-");
  const seed = Math.floor(Math.random() * 1e9);
  return draw(`${words} puzzle`, { board, lattice, finish, borrow, survivor }, { sizes, difficulty, seed });
}

export function Puzzles(): JSX.Element {
  const options = Object.fromEntries(Object.entries(LEVELS).map(([name, { words }]) => [name, words]));
  const here = shown.value?.key === problemKey.value ? shown.value : undefined;
  const shortage = task.answer?.shortage;
  return (
    <>
      <h2>One for each day</h2>
      <button onClick={() => void daily().catch(report)}>Today's puzzle</button>
      <h2>On this board, to this finish</h2>
      <Choice label="Difficulty" chosen={level} options={options as Record<Level, string>} />
      <button onClick={() => void another().catch(report)}>New puzzle</button>
      <Work task={task} doing="Drawing a puzzle" instead={asked.value} />
      <div role="status">
        {shortage && (
          <p>
            {shortage === "no_more"
              ? "This board has no such puzzle."
              : "None was found in the time, though there may be one."}{" "}
            Choose another difficulty, board or finish.
          </p>
        )}
        {here && !shortage && (
          <p>
            <b>{here.title}</b> has {counted(here.puzzle.solutions, "solution")}. Random play wins{" "}
            {here.puzzle.odds}, so its difficulty is {here.puzzle.difficulty.toFixed(1)}.
          </p>
        )}
      </div>
      {here && task.state.value.is === "idle" && <Command line={asked.value} />}
    </>
  );
}
