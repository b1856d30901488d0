// Text that the command reads, and the choice among its readings.

import { type Signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { type Failure, failureOf } from "../../engine/error.ts";
import type { Game, Read, Reading, Symbols } from "../../engine/types.ts";
import { readAddress } from "../../state/address.ts";
import { current, open, rules } from "../../state/game.ts";

type Given = Reading["given"];

const NOTATIONS: [string, Symbols][] = [
  ["d2-d4 or 5-17", {}],
  ["4-16, from 0", { fromZero: true }],
  ["(x,y), from 1", { notation: "xy" }],
  ["(x,y), from 0", { notation: "xy", fromZero: true }],
  ["(row,column), from 1", { notation: "row-column" }],
  ["(row,column), from 0", { notation: "row-column", fromZero: true }],
];

/** What the text may be, the likeliest first. The last is the one whose error is shown. */
function meanings(text: string): Game[] {
  const [{ problem }, line] = [current(), text.trim()];
  if (!line) return [problem];
  const hash = /^(?:https?:\S*)?(#board=\S*)$/.exec(line)?.[1];
  if (hash) return [{ ...readAddress(hash), next: undefined } as Game];
  // A line break is what tells a drawing from a name.
  const drawing = { board: `${text}\n` };
  return line.includes("\n")
    ? [drawing]
    : [{ board: line }, { ...problem, vacate: undefined, pegs: undefined, position: line }, drawing];
}

async function read(text: string, moves: string, given: Given): Promise<Read> {
  const { pegChar, holeChar, offChar, asDrawn, notation, fromZero, ...stated } = given;
  const ask = (game: Game): Promise<Read> =>
    rules.ask("read", game, { pegChar, holeChar, offChar, asDrawn, notation, fromZero });
  const games = meanings(text).map((game) => ({ ...game, ...stated }));
  for (const game of games) {
    const isMeant = game === games.at(-1) || (await ask(game).catch(() => undefined));
    if (isMeant) return ask(moves.trim() ? { ...game, moves } : game);
  }
  throw new Error("there is nothing to read");
}

export function Paste(): JSX.Element {
  const [text, moves, vacate, notation] = [useSignal(""), useSignal(""), useSignal(""), useSignal(0)];
  const outcome = useSignal<{ notes?: string[]; failure?: Failure; given?: Given }>({});

  async function use(given: Given): Promise<void> {
    try {
      const start = vacate.value.trim() ? { vacate: vacate.value, pegs: undefined, position: undefined } : {};
      const { game, notes } = await read(text.value, moves.value, {
        ...NOTATIONS[notation.value]![1],
        ...start,
        ...given,
      });
      await open(game);
      outcome.value = { notes: ["It is on the board", ...notes] };
    } catch (error) {
      outcome.value = { failure: failureOf(error), given };
    }
  }

  const field = (typed: Signal<string>): object => ({
    value: typed.value,
    spellcheck: false,
    autocapitalize: "none",
    onInput: ({ target }: Event) => ([typed.value, outcome.value] = [(target as HTMLInputElement).value, {}]),
  });
  const { notes, failure, given } = outcome.value;
  return (
    <>
      <label>
        A drawing, game ID, position, list of jumps, JSON or link
        <textarea rows={7} {...field(text)} />
      </label>
      <label>
        Moves, if any
        <textarea rows={2} {...field(moves)} />
      </label>
      <div class="row fields">
        <label>
          Moves are written as
          <select
            value={notation.value}
            onChange={({ currentTarget }) => (notation.value = Number(currentTarget.value))}
          >
            {NOTATIONS.map(([words], at) => (
              <option key={at} value={at}>
                {words}
              </option>
            ))}
          </select>
        </label>
        <label>
          Holes to vacate, if any
          <input type="text" {...field(vacate)} />
        </label>
      </div>
      <button class="main" onClick={() => void use({})}>
        Read it
      </button>
      <div role="status">
        {notes?.map((note) => (
          <p key={note}>{note.charAt(0).toUpperCase() + note.slice(1)}.</p>
        ))}
      </div>
      {failure && (
        <p class="note" role="alert">
          That cannot be read: {failure.message}. Your game is as it was.
        </p>
      )}
      {failure?.readings.map((reading, at) => (
        <button key={at} class="reading" onClick={() => void use({ ...given, ...reading.given })}>
          Reading {at + 1}
          <code>{reading.drawn}</code>
        </button>
      ))}
    </>
  );
}
