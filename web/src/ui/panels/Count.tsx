// The solutions and the levels of the position on the board.

import { type Signal, signal } from "@preact/signals";
import type { JSX } from "preact";
import type * as engine from "../../engine/types.ts";
import { current, gameKey, gameOf } from "../../state/game.ts";
import { Task } from "../../state/task.ts";
import { Lane } from "../../workers/lane.ts";
import { Command, Download } from "../parts/Command.tsx";
import { Work } from "../parts/Work.tsx";
import { commandHere, counted, grouped } from "../words.ts";
import { Chart, TITLES } from "./Chart.tsx";

const count = new Task<engine.Count>(new Lane());
const levels = new Task<engine.Levels>(new Lane());
const withWinning: Signal<boolean> = signal(false);

gameKey.subscribe(() => count.clear());
for (const given of [gameKey, withWinning]) given.subscribe(() => levels.clear());

function Solutions({ solutions, byFinish }: engine.Count): JSX.Element {
  const ends = Object.entries(byFinish).filter(([, own]) => own !== "0");
  return (
    <>
      <p class="total">{counted(solutions, "solution")}</p>
      {ends.length > 1 && (
        <table aria-label="Solutions by the last peg">
          <thead>
            <tr>
              <th scope="col">Last peg</th>
              <th scope="col" class="figure">
                Solutions
              </th>
            </tr>
          </thead>
          <tbody>
            {ends.map(([hole, own]) => (
              <tr key={hole}>
                <th scope="row">{hole}</th>
                <td class="figure">{grouped(own)}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </>
  );
}

function Levels({ columns, rows }: engine.Levels): JSX.Element {
  const lines = [
    ["jumps", "pegs", ...columns],
    ...rows.map(({ jumps, pegs, figures }) => [jumps, pegs, ...figures]),
  ];
  const total = rows.reduce((sum, { figures }) => sum + BigInt(figures[0]!), 0n);
  return (
    <>
      <p class="total" role="status">
        {counted(String(total), "position")}
      </p>
      <Chart columns={columns} rows={rows} />
      <Download
        name="levels.csv"
        type="text/csv"
        text={lines.map((line) => `${line.join(",")}\n`).join("")}
        label="Save as CSV"
      />
      <div class="levels" tabIndex={0} role="group" aria-label="Levels">
        <table>
          <thead>
            <tr>
              <th scope="col">Pegs</th>
              {columns.map((column) => (
                <th key={column} scope="col" class="figure">
                  {TITLES[column]}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ pegs, figures }) => (
              <tr key={pegs}>
                <th scope="row">{pegs}</th>
                {figures.map((figure, at) => (
                  <td key={at} class="figure">
                    {grouped(figure)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </>
  );
}

export function Count(): JSX.Element {
  const table = current();
  const columns = withWinning.value ? Object.keys(TITLES) : undefined;
  return (
    <>
      <p class="aside">Both count from the position on the board. Each command gives the same figures.</p>
      <section aria-label="Count of solutions">
        <button onClick={() => void count.runOnce((ask) => ask("count", gameOf(table)))}>
          Count the solutions
        </button>
        <Work task={count} doing="Counting" />
        <div role="status">{count.answer && <Solutions {...count.answer} />}</div>
        <Command line={commandHere("count", table)} />
      </section>
      <section aria-label="Table of levels">
        <div class="row">
          <button onClick={() => void levels.runOnce((ask) => ask("levels", gameOf(table), { columns }))}>
            Tabulate the levels
          </button>
          <label class="tick">
            <input
              type="checkbox"
              checked={withWinning.value}
              onChange={() => (withWinning.value = !withWinning.value)}
            />
            with those that can win
          </label>
        </div>
        <Work task={levels} doing="Tabulating" />
        <Command
          line={commandHere(
            "levels",
            table,
            ...(columns ? ["--columns", columns.join(",")] : []),
            "--format",
            "csv",
          )}
        />
        {levels.answer && <Levels {...levels.answer} />}
      </section>
    </>
  );
}
