import type { JSX } from "preact";
import { Command } from "./Command.tsx";

/** The two ways on, when the time or the memory ran out. */
export function Unsettled({ longer, instead }: { longer: () => void; instead: string }): JSX.Element {
  return (
    <div class="unsettled">
      <p>
        <button onClick={longer}>Search longer</button> or run the command, which can use all of a machine:
      </p>
      <Command line={instead} />
    </div>
  );
}
