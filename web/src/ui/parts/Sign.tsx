// A verdict as a tick, a cross or a question mark. They are drawn, since not every font has them.

import type { JSX } from "preact";
import type { Frame } from "../board/geometry.ts";

type Winning = boolean | null | undefined;

const PATHS = {
  wins: "M5.5 10.5l3 3 6-7",
  loses: "M6 6l8 8m0-8l-8 8",
  unknown: "M7 7.5a3 3 0 1 1 4.5 2.3Q10 10.5 10 12m0 3v.1",
};

export function verdictOf(winning: Winning): keyof typeof PATHS {
  return winning === true ? "wins" : winning === false ? "loses" : "unknown";
}

export function Sign({ winning, place }: { winning: Winning; place?: Frame }): JSX.Element {
  const verdict = verdictOf(winning);
  return (
    <svg class={`sign ${verdict}`} viewBox="0 0 20 20" {...place} aria-hidden="true">
      <rect x="1" y="1" width="18" height="18" rx={verdict === "loses" ? 3 : 9} />
      <path d={PATHS[verdict]} />
    </svg>
  );
}
