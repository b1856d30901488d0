// The jump that lost.

import type { JSX } from "preact";
import { review, searchLonger, tryAgain } from "../../state/analysis.ts";
import { current, go } from "../../state/game.ts";
import { Unsettled } from "../parts/Unsettled.tsx";
import { Work } from "../parts/Work.tsx";
import { commandHere, listed } from "../words.ts";

export function Loss(): JSX.Element {
  const [table, found] = [current(), review.answer];
  const instead = commandHere("replay", table, "--review");
  if (!found) return <Work task={review} doing="Reviewing" instead={instead} again={tryAgain} />;
  const { lostAt, better, unsettled } = found;
  if (lostAt === null) return <p>No jump has lost the game.</p>;
  if (lostAt === 0) return <p>No jump is to blame: the start is impossible.</p>;
  if (lostAt === "unknown") {
    return (
      <>
        <p>It is not settled which jump lost, if any did.</p>
        <Unsettled longer={searchLonger} instead={instead} />
      </>
    );
  }
  return (
    <p>
      Jump {lostAt}, <b>{table.view.played[lostAt - 1]!.name}</b>, lost the game.
      {better.length > 0 && ` In its place, ${listed(better)} still won.`}
      {unsettled.length > 0 && ` Not settled: ${listed(unsettled)}.`}{" "}
      <button onClick={() => go(() => lostAt - 1)}>Go back to before it</button>
    </p>
  );
}
