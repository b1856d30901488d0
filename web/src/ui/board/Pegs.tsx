// The pegs. Each keeps its element through a game, so that it is seen to move.

import type { JSX } from "preact";
import type { View } from "../../engine/types.ts";
import type { Point } from "./geometry.ts";

export interface Held {
  hole: number;
  /** Where it is being dragged to. */
  at?: Point;
}

export function Pegs({ view, held }: { view: View; held: Held | undefined }): JSX.Element {
  const pegs = view.start.map((hole) => ({ first: hole, hole, isTaken: false, hasJustJumped: false }));
  const standing = new Map(pegs.map((peg) => [peg.hole, peg]));
  for (const jump of view.played) {
    standing.get(jump.over)!.isTaken = true;
    const peg = standing.get(jump.from)!;
    standing.set(jump.to, Object.assign(peg, { hole: jump.to, hasJustJumped: jump === view.played.at(-1) }));
  }
  return (
    <>
      {pegs.map(({ first, hole, isTaken, hasJustJumped }) => {
        const isHeld = !isTaken && held?.hole === hole;
        const { x, y } = (isHeld && held.at) || view.holes[hole]!;
        const classes = {
          peg: true,
          taken: isTaken,
          jumped: hasJustJumped,
          held: isHeld,
          dragged: isHeld && held.at,
          survivor: !isTaken && hole === view.survivor,
        };
        const name = Object.entries(classes)
          .flatMap(([name, applies]) => (applies ? [name] : []))
          .join(" ");
        return <span key={first} class={name} style={{ "--x": x, "--y": y }} />;
      })}
    </>
  );
}
