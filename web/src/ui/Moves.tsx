// The line of the game: its jumps as a list, and the buttons that go along it.

import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { review } from "../state/analysis.ts";
import { current, go } from "../state/game.ts";
import { Sign } from "./parts/Sign.tsx";

const STEP_MS = 650;

const ICONS = {
  "To the start": "M5 4v12M15 4l-7 6 7 6",
  Undo: "M13 4l-7 6 7 6",
  Redo: "M7 4l7 6-7 6",
  "To the end": "M15 4v12M5 4l7 6-7 6",
  "Play the line": "M6 4v12l10-6z",
  Pause: "M7 4v12M13 4v12",
};

/** It stays in the order of focus when it can do nothing, so that a keyboard does not lose its place. */
function Step({
  label,
  isOff,
  act,
}: {
  label: keyof typeof ICONS;
  isOff: boolean;
  act: () => void;
}): JSX.Element {
  return (
    <button aria-label={label} title={label} aria-disabled={isOff} onClick={act}>
      <svg viewBox="0 0 20 20" aria-hidden="true">
        <path d={ICONS[label]} />
      </svg>
      {label.endsWith("do") && label}
    </button>
  );
}

export function Steps(): JSX.Element {
  const { line, view } = current();
  const [isFirst, isLast, runs] = [
    view.played.length === 0,
    view.played.length === line.length,
    useSignal(false),
  ];

  useSignalEffect(() => {
    if (current().view.played.length === current().line.length) runs.value = false;
    if (!runs.value) return;
    const timer = setTimeout(() => go((made) => made + 1), STEP_MS);
    return () => clearTimeout(timer);
  });

  const step = (where: (made: number) => number) => (): void => {
    runs.value = false;
    go(where);
  };
  const [undo, redo] = [step((made) => made - 1), step((made) => made + 1)];

  useEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const isTyping = (event.target as Element).matches("textarea, input[type=text]");
      const act = { z: event.shiftKey ? redo : undo, y: redo }[event.key.toLowerCase()];
      if (isTyping || !act || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      act();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);

  return (
    <div class="steps" role="group" aria-label="Along the game">
      <Step label="To the start" isOff={isFirst} act={step(() => 0)} />
      <Step label="Undo" isOff={isFirst} act={undo} />
      <Step
        label={runs.value ? "Pause" : "Play the line"}
        isOff={isLast}
        act={() => (runs.value = !runs.value)}
      />
      <Step label="Redo" isOff={isLast} act={redo} />
      <Step label="To the end" isOff={isLast} act={step(() => Infinity)} />
    </div>
  );
}

export function Moves(): JSX.Element {
  const { line, view } = current();
  const [made, list] = [view.played.length, useRef<HTMLOListElement>(null)];

  useEffect(() => {
    const item = list.current?.children[Math.max(made - 1, 0)] as HTMLElement | undefined;
    list.current?.scrollTo({ left: (item?.offsetLeft ?? 0) - 120, top: (item?.offsetTop ?? 0) - 36 });
  }, [made]);

  return (
    <section class="moves" aria-label="Moves">
      {line.length === 0 && <p>Tap a peg and then its hole, or drag it.</p>}
      <ol ref={list}>
        {line.map(({ name }, at) => (
          <li key={at}>
            <button
              class={at < made ? "" : "ahead"}
              aria-current={at === made - 1 ? "step" : undefined}
              tabIndex={at === Math.max(made - 1, 0) ? 0 : -1}
              onClick={() => go(() => at + 1)}
            >
              <small>{at + 1}</small> {name}
              {review.answer?.lostAt === at + 1 && (
                <>
                  <Sign winning={false} />
                  <span class="unseen">lost the game</span>
                </>
              )}
            </button>
          </li>
        ))}
      </ol>
    </section>
  );
}
