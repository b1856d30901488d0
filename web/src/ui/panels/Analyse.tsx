// Analysis, which shows nothing until it is asked to.

import type { JSX } from "preact";
import {
  hinted,
  proof,
  searchLonger,
  solvable,
  status,
  tryAgain,
  verdicts,
  wanted,
} from "../../state/analysis.ts";
import { current, play } from "../../state/game.ts";
import { Toggle } from "../parts/Choice.tsx";
import { Sign } from "../parts/Sign.tsx";
import { Unsettled } from "../parts/Unsettled.tsx";
import { Work } from "../parts/Work.tsx";
import { commandHere } from "../words.ts";
import { Impossible } from "./Impossible.tsx";
import { Jumps } from "./Jumps.tsx";
import { Loss } from "./Loss.tsx";
import { SolutionButtons, Solutions } from "./Solutions.tsx";

function Status(): JSX.Element | null {
  const { view } = current();
  if (solvable.value === undefined && !status.answer && !verdicts.answer) return null;
  const [wins, isStart] = [solvable.value, view.played.length === 0];
  let words = "Not settled: no solution was found in the time, and no proof that there is none.";
  if (wins) words = view.solved ? "This game is won." : `This game can ${isStart ? "" : "still "}be won.`;
  if (wins === false)
    words = isStart ? "This game cannot be won from its start." : "This game cannot be won from here.";
  return (
    <p class="verdict">
      <Sign winning={wins} /> {words}
    </p>
  );
}

export function Analyse(): JSX.Element {
  const [hint, instead] = [hinted.value, commandHere("solve", current())];
  const isAsked = Object.values(wanted).some((wish) => wish.value);
  return (
    <>
      <div class="asks">
        <Toggle on={wanted.status}>Can it be won?</Toggle>
        <Toggle on={wanted.hint}>Hint</Toggle>
        <Toggle on={wanted.marks}>Mark every jump</Toggle>
        <Toggle on={wanted.review}>Which jump lost?</Toggle>
        <SolutionButtons />
      </div>
      {!isAsked && <p class="aside">Every verdict is exact, or says that it is not settled.</p>}
      <div role="status" class={isAsked ? "answers" : ""}>
        <Status />
        {hint && (
          <p>
            Try{" "}
            <button class="jump" onClick={() => play(hint)}>
              {hint}
            </button>
            , which still wins.
          </p>
        )}
        <Loss />
      </div>
      <Work task={status} doing="Searching" instead={instead} again={tryAgain} />
      {status.answer && solvable.value === undefined && <Unsettled longer={searchLonger} instead={instead} />}
      <Solutions />
      <Work task={proof} doing="Looking for the reason" again={tryAgain} />
      {proof.answer?.solvable === false && <Impossible proof={proof.answer} />}
      <Jumps />
    </>
  );
}
