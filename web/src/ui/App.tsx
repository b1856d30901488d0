import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import type { View } from "../engine/types.ts";
import { addressOf, alert, current } from "../state/game.ts";
import { tool } from "../state/pointer.ts";
import { Board } from "./board/Board.tsx";
import { Moves, Steps } from "./Moves.tsx";
import { Analyse } from "./panels/Analyse.tsx";
import { Count } from "./panels/Count.tsx";
import { Puzzles } from "./panels/Puzzles.tsx";
import { SetUp } from "./panels/SetUp.tsx";
import { Toggle } from "./parts/Choice.tsx";
import { Copy } from "./parts/Command.tsx";
import { boardName, counted, goal, length } from "./words.ts";

const PANELS: [string, () => JSX.Element][] = [
  ["Analyse", Analyse],
  ["Set up", SetUp],
  ["Puzzles", Puzzles],
  ["Count", Count],
];

const tab: Signal<number> = signal(0);
const showsNames: Signal<boolean> = signal(false);

function choose(next: number): void {
  [tab.value, tool.value] = [next, "play"];
  document.getElementById(`tab-${next}`)!.focus();
}

/** Every panel stays in the document, so that what was typed in one is still there. */
function Panels(): JSX.Element {
  function onKeyDown({ key }: KeyboardEvent): void {
    const step = { ArrowLeft: PANELS.length - 1, ArrowRight: 1 }[key];
    if (step) choose((tab.value + step) % PANELS.length);
  }
  return (
    <section class="panels" aria-label="Tools">
      <div role="tablist" onKeyDown={onKeyDown}>
        {PANELS.map(([name], at) => (
          <button
            key={name}
            id={`tab-${at}`}
            role="tab"
            aria-selected={at === tab.value}
            aria-controls={`panel-${at}`}
            tabIndex={at === tab.value ? 0 : -1}
            onClick={() => choose(at)}
          >
            {name}
          </button>
        ))}
      </div>
      {PANELS.map(([name, Panel], at) => (
        <div
          key={name}
          id={`panel-${at}`}
          role="tabpanel"
          aria-labelledby={`tab-${at}`}
          hidden={at !== tab.value}
        >
          <Panel />
        </div>
      ))}
    </section>
  );
}

/** Only what anyone can see on the board. */
function standing({ pegs, played, moves, legal, solved }: View): string {
  if (tool.value !== "play") return `Tap holes to change the ${tool.value}.`;
  if (solved) return `Solved in ${length(moves, played)}!`;
  const left = counted(pegs.length, "peg");
  return legal.length
    ? `${left}${played.length ? " left" : ""}`
    : `No jump is left, with ${left} on the board.`;
}

export function App(): JSX.Element {
  const table = current();
  const { view } = table;
  return (
    <>
      <header>
        <h1>pegcount</h1>
        <Toggle on={showsNames}>Hole names</Toggle>
        <Copy text={() => new URL(addressOf(table), location.href).href} label="Copy link" />
      </header>
      <main>
        {alert.value !== "" && (
          <div key="alert" class="note alert" role="alert">
            <p>{alert.value}</p>
            <button onClick={() => (alert.value = "")}>Dismiss</button>
          </div>
        )}
        <section key="game" class="game" aria-label="Game">
          <p class="goal">
            <b>{boardName(table)}</b> {goal(view)}
          </p>
          <Board showsNames={showsNames.value} />
          <p class={`standing ${view.solved ? "solved" : ""}`} role="status">
            <span class="unseen">
              {view.played.length ? `After ${view.played.at(-1)!.name}: ` : "At the start: "}
            </span>
            {standing(view)}
          </p>
          <Steps />
          <p id="keys" hidden>
            The arrow keys go from hole to hole. Enter picks a peg up and puts it down. Control Z undoes a
            jump.
          </p>
        </section>
        <div key="side">
          <Moves />
          <Panels />
        </div>
      </main>
    </>
  );
}
