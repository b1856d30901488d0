// The board, the start and the finish.

import { type Signal, signal, useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import type { Family, Game } from "../../engine/types.ts";
import { current, go, open, report, rules } from "../../state/game.ts";
import { tool } from "../../state/pointer.ts";
import { Choice } from "../parts/Choice.tsx";
import { holeNames } from "../words.ts";
import { Draw } from "./Draw.tsx";
import { Paste } from "./Paste.tsx";

const families: Signal<Family[]> = signal([]);

/** A board with no usual start gets an empty hole, for the player to move. */
function openNamed(board: string): void {
  open({ board }).catch((error: unknown) => open({ board, vacate: "1" }).catch(() => report(error)));
}

function Boards(): JSX.Element {
  const [{ board }, name] = [current().problem, useSignal("")];
  useSignalEffect(
    () => void rules.ask("boards", { board: "" }).then((all) => (families.value = all), report),
  );
  const listed = families.value.find(({ example }) => example === board);
  const sized = families.value.filter(({ name, example }) => name !== example).map(({ name }) => name);
  function submit(event: Event): void {
    event.preventDefault();
    if (name.value.trim()) openNamed(name.value.trim());
  }
  return (
    <>
      <label>
        Board
        <select
          value={listed?.example ?? ""}
          onChange={({ currentTarget }) => openNamed(currentTarget.value)}
        >
          {!listed && <option value="">Another board</option>}
          {families.value.map(({ example }) => (
            <option key={example} value={example}>
              {example}
            </option>
          ))}
        </select>
      </label>
      <form class="row fields" onSubmit={submit}>
        <label>
          Or any size, by name
          <input
            type="text"
            value={name.value}
            placeholder="triangle:6"
            autocapitalize="none"
            spellcheck={false}
            aria-describedby="sizes"
            onInput={({ currentTarget }) => (name.value = currentTarget.value)}
          />
        </label>
        <button>Use it</button>
      </form>
      <p id="sizes" class="aside">
        {sized.join("; ")}
      </p>
    </>
  );
}

function Ends(): JSX.Element {
  const { view } = current();
  const all = view.holes.map(({ name }) => name);
  const empty = all.filter((_, hole) => !view.start.includes(hole));
  const last =
    view.finish &&
    holeNames(
      view,
      view.finish.filter((hole) => !view.borrowed.includes(hole)),
    );
  const only = (holes: string[]): string => (holes.length === 1 ? holes[0]! : "");
  const holes = all.map((name) => (
    <option key={name} value={name}>
      {name}
    </option>
  ));
  const change = (part: Partial<Game>): void =>
    void open(({ problem }) => ({ ...problem, ...part })).catch(report);
  // The start is what is changed, so it is what is shown.
  useSignalEffect(() => void (tool.value !== "play" && go(() => 0)));
  return (
    <>
      <div class="row fields">
        <label>
          Empty at the start
          <select
            value={only(empty)}
            onChange={({ currentTarget }) =>
              change({ vacate: currentTarget.value, pegs: undefined, position: undefined })
            }
          >
            {empty.length !== 1 && <option value="">{empty.length} holes</option>}
            {holes}
          </select>
        </label>
        <label>
          Finish
          <select
            value={last ? only(last) : "any"}
            onChange={({ currentTarget }) => change({ finish: currentTarget.value })}
          >
            {last && last.length !== 1 && <option value="">{last.length} holes</option>}
            <option value="any">anywhere</option>
            <option value="complement">the start's empty holes</option>
            {holes}
          </select>
        </label>
      </div>
      <Choice
        label="A tap on the board"
        chosen={tool}
        options={{ play: "Plays", start: "Edits the start", finish: "Edits the finish" }}
      />
    </>
  );
}

export function SetUp(): JSX.Element {
  return (
    <>
      <Boards />
      <Ends />
      <details>
        <summary>Draw a board</summary>
        <Draw />
      </details>
      <details>
        <summary>Paste a board or a game</summary>
        <Paste />
      </details>
    </>
  );
}
