// The board without its pegs: a slab round the holes, whatever their shape.

import type { JSX } from "preact";
import type { View } from "../../engine/types.ts";
import { type Frame, RIM, hull } from "./geometry.ts";

export function Wood({ view, frame }: { view: View; frame: Frame }): JSX.Element {
  const points = hull(view.holes)
    .map(({ x, y }) => `${x},${y}`)
    .join(" ");
  const slab = (name: string, reach: number): JSX.Element => (
    <polygon class={name} points={points} stroke-width={2 * reach} />
  );
  const lines = view.links.map(
    ([a, b]) => `M${view.holes[a]!.x},${view.holes[a]!.y}L${view.holes[b]!.x},${view.holes[b]!.y}`,
  );
  return (
    <svg class="wood" viewBox={`${frame.x} ${frame.y} ${frame.width} ${frame.height}`} aria-hidden="true">
      <filter id="grain" filterUnits="userSpaceOnUse" {...frame} color-interpolation-filters="sRGB">
        <feTurbulence type="fractalNoise" baseFrequency="0.15 8" numOctaves="4" seed="7" />
        <feColorMatrix values="0 0 0 0 0.3  0 0 0 0 0.15  0 0 0 0 0.04  0.55 0 0 0 -0.18" />
        <feComposite operator="atop" in2="SourceGraphic" />
      </filter>
      <filter
        id="blur"
        filterUnits="userSpaceOnUse"
        x={frame.x - 1}
        y={frame.y - 1}
        width={frame.width + 2}
        height={frame.height + 2}
      >
        <feGaussianBlur stdDeviation="0.07" />
      </filter>
      <g filter="url(#blur)" transform="translate(0 0.08)" opacity="0.4">
        {slab("shadow", RIM)}
      </g>
      <g filter="url(#grain)">
        {slab("edge", RIM)}
        {slab("bevel", RIM - 0.04)}
        {slab("groove", RIM - 0.13)}
        {slab("face", RIM - 0.16)}
      </g>
      <path class={`lines ${view.lattice}`} d={lines.join("")} />
    </svg>
  );
}
