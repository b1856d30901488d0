// A task that has no answer to show: its progress, or why it ended.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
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

/** A search cannot know how far it has come, so it has only its seconds. */
function Working({ task, doing }: Props): JSX.Element {
  const [progress, seconds] = [task.progress.value, useSignal(0)];
  useEffect(() => {
    const timer = setInterval(() => seconds.value++, 1000);
    return () => clearInterval(timer);
  }, []);
  const stage = [
    progress?.stage,
    progress?.pegs && `${progress.pegs} pegs`,
    seconds.value && `${seconds.value} s`,
  ];
  return (
    <div class="work">
      <span>
        {doing}… <small aria-hidden="true">{stage.filter(Boolean).join(", ")}</small>
      </span>
      {!!progress?.done && <progress aria-label={doing} value={progress.done} />}
      <button onClick={() => task.cancel()}>Cancel</button>
    </div>
  );
}

export function Work({ task, doing, instead, again }: Props): JSX.Element | null {
  const state = task.state.value;
  if (state.is === "working") return <Working task={task} doing={doing} />;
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
