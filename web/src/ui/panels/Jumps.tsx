// Every legal jump, with its verdict, its solutions and its chance.

import type { JSX } from "preact";
import type { Prospect } from "../../engine/types.ts";
import { odds, prospects, searchLonger, tryAgain, verdicts } from "../../state/analysis.ts";
import { current, play } from "../../state/game.ts";
import { pointedAt } from "../../state/pointer.ts";
import { Sign, verdictOf } from "../parts/Sign.tsx";
import { Unsettled } from "../parts/Unsettled.tsx";
import { Work } from "../parts/Work.tsx";
import { commandHere, grouped } from "../words.ts";

function Row({ jump, winning, solutions, chance, odds: words }: Prospect): JSX.Element {
  const point = (): void => void (pointedAt.value = jump);
  const leave = (): void => void (pointedAt.value = undefined);
  const [isJudging, isCounting] = [verdicts, odds].map((task) => task.state.value.is === "working");
  const missing = isJudging || isCounting ? "counting…" : "not counted";
  return (
    <tr onPointerEnter={point} onPointerLeave={leave}>
      <th scope="row">
        <button class="jump" onClick={() => play(jump)} onFocus={point} onBlur={leave}>
          {jump}
        </button>
      </th>
      <td>
        <Sign winning={winning} />{" "}
        {winning !== null ? verdictOf(winning) : isJudging ? "judging…" : "not settled"}
      </td>
      <td class="figure">
        <span>{winning === false ? "0" : solutions === null ? missing : grouped(solutions)}</span>
        {winning && words && <small title={chance ?? undefined}>{words}</small>}
      </td>
    </tr>
  );
}

/** The jumps that win come first. Their counts do not reorder them, since those may arrive under a finger. */
function rank({ winning }: Prospect): number {
  return winning ? 0 : winning === null ? 1 : 2;
}

/** The rows stand while their verdicts are awaited, so that nothing jumps about and the focus stays. */
function unjudged(): Prospect[] {
  const jumps = verdicts.state.value.is === "working" ? current().view.legal : [];
  return jumps.map(({ name }) => ({ jump: name, winning: null, solutions: null, chance: null, odds: null }));
}

export function Jumps(): JSX.Element {
  const [jumps, instead] = [prospects.value ?? unjudged(), commandHere("hint", current())];
  const isShort =
    odds.answer && jumps.some(({ winning, solutions }) => winning !== false && solutions === null);
  return (
    <>
      <Work task={verdicts} doing="Judging the jumps" instead={instead} again={tryAgain} />
      {jumps.length > 0 && (
        <table class="jumps" aria-label="Every jump">
          <thead>
            <tr>
              <th scope="col">Jump</th>
              <th scope="col">Verdict</th>
              <th scope="col" class="figure">
                Solutions<small>chance that random play wins</small>
              </th>
            </tr>
          </thead>
          <tbody>
            {jumps
              .toSorted((a, b) => rank(a) - rank(b))
              .map((jump, at) => (
                <Row key={at} {...jump} />
              ))}
          </tbody>
        </table>
      )}
      <Work task={odds} doing="Counting" instead={instead} again={tryAgain} />
      {isShort && <Unsettled longer={searchLonger} instead={instead} />}
    </>
  );
}
