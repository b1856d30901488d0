// Why a start cannot be won, and starts that can.

import type { JSX } from "preact";
import type { Game, Proof } from "../../engine/types.ts";
import { current, open, report } from "../../state/game.ts";
import { Download } from "../parts/Command.tsx";
import { listed } from "../words.ts";

export function Impossible({ proof }: { proof: Proof }): JSX.Element {
  const { problem } = current();
  const start = (vacate: string): Game => ({
    ...problem,
    vacate,
    pegs: undefined,
    position: undefined,
    finish: proof.sameFinish ? problem.finish : "any",
  });
  return (
    <section class="proof" aria-label="The reason">
      {!proof.sameFinish && <p>No start with one empty hole reaches this finish.</p>}
      {proof.otherStarts.length > 0 && (
        <div role="group" aria-labelledby="starts">
          <h2 id="starts">Starts that work{proof.sameFinish ? "" : ", to one peg anywhere"}</h2>
          <div class="row">
            {proof.otherStarts.map((hole) => (
              <button
                key={hole}
                class="jump"
                aria-label={`Start with ${hole} empty`}
                onClick={() => void open(start(hole)).catch(report)}
              >
                {hole}
              </button>
            ))}
          </div>
        </div>
      )}
      {proof.unsettledStarts.length > 0 && (
        <p>Starts that are not settled: {listed(proof.unsettledStarts)}.</p>
      )}
      <h2>Why the start is impossible</h2>
      {proof.parts.map((part, at) =>
        "words" in part ? (
          <p key={at}>{part.words}</p>
        ) : (
          <img
            key={at}
            src={`data:image/svg+xml,${encodeURIComponent(part.svg)}`}
            alt="A figure of the proof, which is also below as text"
          />
        ),
      )}
      {!proof.checked && <p>This rests on one search, which is too large for the checker to repeat.</p>}
      <details>
        <summary>The proof as text</summary>
        <pre tabIndex={0}>{proof.text}</pre>
        <Download
          name="proof.json"
          type="application/json"
          text={proof.certificate}
          label="Save the certificate"
        />
      </details>
    </section>
  );
}
