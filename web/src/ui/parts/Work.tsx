// A task that has no answer to show: its progress, or why it ended.

import type { JSX } from "preact";
import type { Failure } from "../../engine/error.ts";
import type { Task } from "../../state/task.ts";
import { Command } from "./Command.tsx";

interface Props {
  task: Task<unknown>;
  /** Such as "Counting". */
  doing: string;
  /** The command that does the same with all of a machine, unless it is shown already. */
  instead?: string;
  again?: () => void;
}

function cause({ kind, message }: Failure): string {
  if (kind === "memory")
    return "This does not fit in a browser's memory. Run the command instead, which can use the disk.";
  return `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;
}

export function Work({ task, doing, instead, again }: Props): JSX.Element | null {
  const state = task.state.value;
  if (state.is === "working") {
    const { progress } = state;
    return (
      <div class="work">
        <span>
          {doing}…
          {progress && (
            <small>
              {" "}
              {progress.stage}
              {progress.pegs > 0 && `, ${progress.pegs} pegs`}
            </small>
          )}
        </span>
        {progress?.done ? (
          <progress key="share" aria-label={doing} value={progress.done} />
        ) : (
          <progress aria-label={doing} />
        )}
        <button onClick={() => task.cancel()}>Cancel</button>
      </div>
    );
  }
  if (state.is === "cancelled") {
    return (
      <p role="status">
        {doing} was cancelled. {again && <button onClick={again}>Try again</button>}
      </p>
    );
  }
  if (state.is !== "failed") return null;
  return (
    <div class="note" role="alert">
      <p>{cause(state.failure)}</p>
      {instead && state.failure.kind !== "input" && <Command line={instead} />}
    </div>
  );
}
