// The board as a group of buttons, one a hole, played by tap, drag or keyboard.

import { useSignal, useSignalEffect } from "@preact/signals";
import type { JSX } from "preact";
import { useMemo, useRef } from "preact/hooks";
import type { Jump } from "../../engine/types.ts";
import { current, gameKey, play, problemKey } from "../../state/game.ts";
import { edit, pointedAt, tool } from "../../state/pointer.ts";
import { holeNames, listed } from "../words.ts";
import { type Point, afterKey, distance, frameOf } from "./geometry.ts";
import { Marks } from "./Marks.tsx";
import { type Held, Pegs } from "./Pegs.tsx";
import { Wood } from "./Wood.tsx";

/** How far a press must move to be a drag, and how near a hole a peg must be dropped. */
const [DRAG, DROP] = [0.25, 0.7];

export function Board({ showsNames }: { showsNames: boolean }): JSX.Element {
  const { view } = current();
  const frame = frameOf(view.holes);
  const wood = useMemo(() => <Wood view={view} frame={frame} />, [JSON.stringify([view.holes, view.links])]);
  const [held, choices, focused] = [useSignal<Held>(), useSignal<Jump[]>([]), useSignal(0)];
  const [board, press] = [
    useRef<HTMLDivElement>(null),
    useRef<{ hole: number; at: Point; isDrag: boolean }>(undefined),
  ];
  const [pegs, isPlaying] = [new Set(view.pegs), tool.value === "play"];

  useSignalEffect(() => {
    void [gameKey.value, tool.value];
    [held.value, choices.value, pointedAt.value] = [undefined, [], undefined];
  });

  const jumpsFrom = (hole: number | undefined): Jump[] =>
    isPlaying ? view.legal.filter(({ from }) => from === hole) : [];

  /** On a board of listed jumps, several may join the same two holes. */
  function land(from: number | undefined, to: number): boolean {
    const jumps = jumpsFrom(from).filter((jump) => jump.to === to);
    if (jumps.length === 1) play(jumps[0]!.name);
    choices.value = jumps.length > 1 ? jumps : [];
    return jumps.length > 0;
  }

  function tap(hole: number): void {
    if (!isPlaying) return edit(hole);
    if (!land(held.value?.hole, hole))
      held.value = pegs.has(hole) && held.value?.hole !== hole ? { hole } : undefined;
  }

  function pointOf({ clientX, clientY }: PointerEvent): Point {
    const { left, top, width } = board.current!.getBoundingClientRect();
    return {
      x: frame.x + ((clientX - left) * frame.width) / width,
      y: frame.y + ((clientY - top) * frame.width) / width,
    };
  }

  function onPointerMove(event: PointerEvent): void {
    if (!press.current || !event.buttons) return;
    const at = pointOf(event);
    press.current.isDrag ||= distance(at, press.current.at) > DRAG;
    if (press.current.isDrag) held.value = { hole: press.current.hole, at };
  }

  function onPointerUp(): void {
    const { hole, at } = held.value ?? {};
    if (!at || hole === undefined) return;
    const to = view.holes.findIndex((place, to) => distance(place, at) < DROP && land(hole, to));
    // A peg that has found its jump stays where it was dropped until the jump is made.
    if (to < 0 || choices.value.length)
      held.value = distance(at, view.holes[hole]!) < DROP || to >= 0 ? { hole } : undefined;
  }

  function onKeyDown(event: KeyboardEvent, hole: number): void {
    if (event.key === "Escape") [held.value, choices.value] = [undefined, []];
    const next = event.altKey ? undefined : afterKey(view.holes, hole, event.key);
    if (next === undefined) return;
    event.preventDefault();
    board.current!.querySelectorAll("button")[next]!.focus();
  }

  const targets = jumpsFrom(held.value?.hole).map(({ to }) => to);
  const holes = view.holes.map(({ name, x, y }, hole) => {
    const ends = holeNames(
      view,
      jumpsFrom(hole).map(({ to }) => to),
    );
    const [isFinish, isTarget] = [
      view.finish?.includes(hole) || view.borrowed.includes(hole),
      targets.includes(hole),
    ];
    const label = [
      name,
      hole === view.survivor ? "starred peg" : pegs.has(hole) ? "peg" : "empty",
      isFinish && "finish",
      ends.length > 0 && `can jump to ${listed(ends)}`,
      isTarget && "jump here",
    ];
    return (
      <button
        key={hole}
        class={`hole ${isFinish ? "finish" : ""} ${isTarget ? "target" : ""} ${ends.length ? "movable" : ""}`}
        style={{ "--x": x, "--y": y }}
        data-hole={name}
        aria-label={label.filter(Boolean).join(", ")}
        aria-pressed={isPlaying && pegs.has(hole) ? held.value?.hole === hole : undefined}
        tabIndex={hole === Math.min(focused.value, view.holes.length - 1) ? 0 : -1}
        onFocus={() => (focused.value = hole)}
        onKeyDown={(event) => onKeyDown(event, hole)}
        onPointerDown={(event) => {
          press.current =
            ends.length && event.button === 0 ? { hole, at: pointOf(event), isDrag: false } : undefined;
          event.currentTarget.setPointerCapture(event.pointerId);
        }}
        // Or Chromium takes a quick drag for a fling, and the next tap for its end.
        onTouchMove={ends.length ? (event) => press.current?.isDrag && event.preventDefault() : undefined}
        // The click that ends a drag is no tap. One from a key has no `detail`.
        onClick={(event) => (event.detail && press.current?.isDrag) || tap(hole)}
      />
    );
  });

  return (
    <div class="table">
      <div
        ref={board}
        class={`board ${showsNames ? "named" : ""}`}
        style={{ "--left": frame.x, "--top": frame.y, "--width": frame.width, "--height": frame.height }}
        role="group"
        aria-label="Board"
        aria-describedby="keys"
        onPointerMove={onPointerMove}
        onPointerUp={onPointerUp}
        onPointerCancel={() => (held.value = undefined)}
      >
        {wood}
        {holes}
        <Pegs key={problemKey.value} view={view} held={held.value} />
        <Marks view={view} frame={frame} />
      </div>
      {choices.value.length > 0 && (
        <div class="row choices" role="group" aria-label="Which jump?">
          {choices.value.map(({ name, over }) => (
            <button key={name} onClick={() => play(name)}>
              Over {view.holes[over]!.name}
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
