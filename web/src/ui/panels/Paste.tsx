// Text that the command reads, and the choice among its readings.

import { type Signal, useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { type Failure, failureOf } from "../../engine/error.ts";
import type { Game, Read, Reading, Symbols } from "../../engine/types.ts";
import { type Address, readAddress } from "../../state/address.ts";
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

/** What the text may be, the likeliest first. Only a drawing ends in a line break, and its error is the one shown. */
function meanings(text: string): Address[] {
  const [{ problem }, line] = [current(), text.trim()];
  if (!line) return [problem];
  const hash = /^(?:https?:\S*)?(#board=\S*)$/.exec(line)?.[1];
  if (hash) return [readAddress(hash)];
  const position = { ...problem, vacate: undefined, pegs: undefined, position: line };
  // A line break is what tells a drawing from a name.
  const [drawing, moves] = [{ board: `${text}\n` }, { ...problem, moves: text }];
  return line.includes("\n") ? [drawing, moves] : [{ board: line }, position, drawing, moves];
}

async function read(text: string, moves: string, given: Given): Promise<Read & { game: Address }> {
  const { pegChar, holeChar, offChar, asDrawn, notation, fromZero, ...stated } = given;
  const ask = (game: Game): Promise<Read> =>
    rules.ask("read", { ...game, ...stated }, { pegChar, holeChar, offChar, asDrawn, notation, fromZero });
  if (!(text + moves).trim()) throw new Error("both boxes are empty");
  let failure: unknown;
  for (const { next, ...game } of meanings(text)) {
    const found = await ask(game).catch((error: unknown) => {
      if (!failure || game.board.endsWith("\n")) failure = error;
    });
    // A text with no jump in it is no list of moves.
    if (!found || (text && game.moves === text && !found.game.moves)) continue;
    return moves.trim() ? ask({ ...game, moves }) : { ...found, game: { ...found.game, next } };
  }
  throw failure;
}

export function Paste(): JSX.Element {
  const [text, moves, vacate, notation] = [useSignal(""), useSignal(""), useSignal(""), useSignal(0)];
  const outcome = useSignal<{ notes?: string[]; failure?: Failure; given?: Given }>({});

  const end = useRef<HTMLDivElement>(null);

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

  useEffect(() => void end.current?.scrollIntoView({ block: "nearest" }), [outcome.value.failure]);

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
        A drawing, game ID, position, JSON, link or moves
        <textarea rows={7} {...field(text)} />
      </label>
      <label>
        Moves to play on it, if any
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
      {failure && <div ref={end} />}
    </>
  );
}
