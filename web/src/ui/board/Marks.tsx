// Arrows for jumps. Each verdict has its own stroke and sign as well as its own colour.

import type { JSX } from "preact";
import type { Jump, View } from "../../engine/types.ts";
import { hinted, prospects } from "../../state/analysis.ts";
import { pointedAt } from "../../state/pointer.ts";
import { Sign, verdictOf } from "../parts/Sign.tsx";
import { type Frame, type Point, between, distance } from "./geometry.ts";

function placesOf({ holes }: View, { from, over, to }: Jump): [Point, Point, Point] {
  return [holes[from]!, holes[over]!, holes[to]!];
}

/** A place on a jump's arrow that no other has: before its landing if it is straight, and otherwise at its bend. */
function signPlace(view: View, jump: Jump): Point {
  const [from, over, to] = placesOf(view, jump);
  const isStraight = distance(from, over) + distance(over, to) - distance(from, to) < 0.01;
  return isStraight ? between(over, to, 0.4) : between(over, between(from, to, 0.5), 0.5);
}

function Arrow({ view, jump, kind }: { view: View; jump: Jump; kind: string }): JSX.Element {
  const [from, over, to] = placesOf(view, jump);
  const short = (end: Point, by: number): Point => between(end, over, by / distance(end, over));
  // Two pegs can jump each other, and then each tail keeps to its own half of the gap between them.
  const isMutual =
    view.lattice !== "none" &&
    view.legal.some((other) => other.from === jump.over && other.over === jump.from);
  const [tail, neck, tip] = [
    isMutual ? between(from, over, 0.62) : short(from, 0.1),
    short(to, 0.3),
    short(to, 0.14),
  ];
  const angle = (Math.atan2(to.y - over.y, to.x - over.x) * 180) / Math.PI;
  const shaft = `M${tail.x},${tail.y}Q${over.x},${over.y} ${neck.x},${neck.y}`;
  const faded = pointedAt.value !== undefined && pointedAt.value !== jump.name;
  return (
    <g class={`arrow ${kind} ${faded ? "faded" : ""}`} data-jump={jump.name}>
      <path class="casing" d={shaft} />
      <path class="shaft" d={shaft} />
      <path
        class="head"
        d="M0,0L-.24,.13V-.13Z"
        transform={`translate(${tip.x} ${tip.y}) rotate(${angle})`}
      />
    </g>
  );
}

export function Marks({ view, frame }: { view: View; frame: Frame }): JSX.Element {
  const known = new Map(prospects.value?.map(({ jump, winning }) => [jump, winning]));
  const isPicked = ({ name }: Jump): boolean => name === (pointedAt.value ?? hinted.value);
  const judged = view.legal.filter(({ name }) => known.has(name));
  const plain = view.legal.filter(
    (jump) => isPicked(jump) && (!known.has(jump.name) || jump.name === hinted.value),
  );
  return (
    <svg class="marks" viewBox={`${frame.x} ${frame.y} ${frame.width} ${frame.height}`} aria-hidden="true">
      {judged.map((jump) => (
        <Arrow key={jump.name} view={view} jump={jump} kind={verdictOf(known.get(jump.name))} />
      ))}
      {plain.map((jump) => (
        <Arrow key={`${jump.name} picked`} view={view} jump={jump} kind="picked" />
      ))}
      {judged.map((jump) => {
        const [{ name }, { x, y }] = [jump, signPlace(view, jump)];
        return (
          <Sign
            key={`${name} sign`}
            winning={known.get(name)}
            place={{ x: x - 0.15, y: y - 0.15, width: 0.3, height: 0.3 }}
          />
        );
      })}
    </svg>
  );
}
