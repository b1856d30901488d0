// Where things lie on a board, in units of the distance between neighbouring holes.

export interface Point {
  x: number;
  y: number;
}

export interface Frame extends Point {
  width: number;
  height: number;
}

/** The wood beyond the outer holes. */
export const RIM = 0.85;

export function frameOf(points: Point[]): Frame {
  const [xs, ys] = [points.map(({ x }) => x), points.map(({ y }) => y)];
  const [x, y] = [Math.min(...xs) - RIM, Math.min(...ys) - RIM];
  return { x, y, width: Math.max(...xs) + RIM - x, height: Math.max(...ys) + RIM - y };
}

/** The convex hull, by Andrew's monotone chain. */
export function hull(points: Point[]): Point[] {
  const turnsLeft = (a: Point, b: Point, c: Point): boolean =>
    (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x) > 1e-9;
  const half = (sorted: Point[]): Point[] => {
    const chain: Point[] = [];
    for (const point of sorted) {
      while (chain.length > 1 && !turnsLeft(chain.at(-2)!, chain.at(-1)!, point)) chain.pop();
      chain.push(point);
    }
    return chain;
  };
  const sorted = points.toSorted((a, b) => a.x - b.x || a.y - b.y);
  return [...half(sorted), ...half(sorted.toReversed())];
}

export function distance(a: Point, b: Point): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

export function between(a: Point, b: Point, share: number): Point {
  return { x: a.x + (b.x - a.x) * share, y: a.y + (b.y - a.y) * share };
}

const ARROWS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The point that a key leads to, if it is a key for moving. Page Up and Page Down reach every point in turn. */
export function afterKey(points: Point[], from: number, key: string): number | undefined {
  const [here, way, last] = [points[from]!, ARROWS[key], points.length - 1];
  if (!way)
    return { Home: 0, End: last, PageUp: Math.max(from - 1, 0), PageDown: Math.min(from + 1, last) }[key];
  const costs = points.map(({ x, y }) => {
    const along = (x - here.x) * way.x + (y - here.y) * way.y;
    const across = Math.abs((x - here.x) * way.y + (y - here.y) * way.x);
    return along > 0.01 ? along + 2 * across : Infinity;
  });
  const least = Math.min(...costs);
  return least < Infinity ? costs.indexOf(least) : from;
}
