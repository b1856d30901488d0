// The table of levels as lines, on a logarithmic scale.

import type { JSX } from "preact";
import type { Levels } from "../../engine/types.ts";

export const TITLES: Record<string, string> = {
  positions: "Positions",
  up_to_symmetry: "Up to symmetry",
  winning: "Can win",
};

const [WIDTH, HEIGHT, LEFT, TOP, RIGHT, BOTTOM] = [400, 240, 42, 10, 390, 202];
const short = new Intl.NumberFormat("en", { notation: "compact" });

export function Chart({ columns, rows }: Levels): JSX.Element {
  const powers = Math.max(1, ...rows.map(({ figures }) => Math.ceil(Math.log10(Number(figures[0])))));
  const x = (row: number): number => LEFT + ((RIGHT - LEFT) * row) / Math.max(rows.length - 1, 1);
  const y = (power: number): number => BOTTOM - ((BOTTOM - TOP) * power) / powers;
  const points = (column: number): string =>
    rows
      .map(({ figures }, row) =>
        figures[column] === "0" ? "" : `${x(row)},${y(Math.log10(Number(figures[column])))}`,
      )
      .join(" ");
  const every = Math.ceil(rows.length / 12);
  return (
    <figure class="chart">
      <svg
        viewBox={`0 0 ${WIDTH} ${HEIGHT}`}
        role="img"
        aria-label="Chart of the positions by pegs left. The table has its figures."
      >
        {Array.from({ length: powers + 1 }, (_, power) => (
          <g key={power}>
            <path class="rule" d={`M${LEFT},${y(power)}H${RIGHT}`} />
            <text x={LEFT - 6} y={y(power) + 4} text-anchor="end">
              {short.format(10 ** power)}
            </text>
          </g>
        ))}
        {rows.map(
          ({ pegs }, row) =>
            row % every === 0 && (
              <text key={pegs} x={x(row)} y={BOTTOM + 16} text-anchor="middle">
                {pegs}
              </text>
            ),
        )}
        <text x={(LEFT + RIGHT) / 2} y={HEIGHT - 4} text-anchor="middle">
          pegs left
        </text>
        {columns.map((name, column) => (
          <polyline key={name} class={name} points={points(column)} />
        ))}
      </svg>
      <figcaption>
        {columns.map((name) => (
          <span key={name}>
            <svg viewBox="0 0 28 8" aria-hidden="true">
              <polyline class={name} points="1,4 27,4" />
            </svg>{" "}
            {TITLES[name]}
          </span>
        ))}
      </figcaption>
    </figure>
  );
}
