// A game as the part of an address after `#`. docs/formats.md has the format.

import type { Game } from "../engine/types.ts";

export const PROBLEM_KEYS = [
  "board",
  "lattice",
  "vacate",
  "pegs",
  "position",
  "finish",
  "borrow",
  "survivor",
] as const;
const KEYS: readonly string[] = [...PROBLEM_KEYS, "moves", "next"];
const VERSION = "1";

export interface Address extends Game {
  /** The jumps that Redo makes. */
  next?: string;
}

export function writeAddress(address: Address): string {
  const escape = (text: string): string => encodeURIComponent(text).replace(/%2C|%3A/g, decodeURIComponent);
  const pairs = KEYS.flatMap((key) => {
    const value = address[key as keyof Address];
    return value ? [`${key}=${escape(value)}`] : [];
  });
  return `#${pairs.join("&")}&v=${VERSION}`;
}

/** The keys of a later format may mean something else, so none is given. */
export function pairsOf(hash: string): URLSearchParams {
  const pairs = new URLSearchParams(hash.replace(/^#/, ""));
  // Punctuation sticks to a link that ends a sentence.
  const version = pairs.get("v")?.replace(/\W+$/, "") || VERSION;
  if (version !== VERSION)
    throw new Error(`it has format ${version}, and this page reads format ${VERSION}; try reloading`);
  pairs.delete("v");
  return pairs;
}

/** Only the keys are checked here. The engine reads their values. */
export function readAddress(hash: string): Address {
  const pairs = pairsOf(hash);
  for (const key of pairs.keys()) {
    if (!KEYS.includes(key)) throw new Error(`\`${key}\` is none of its keys, which are ${KEYS.join(", ")}`);
    if (new Set(pairs.getAll(key)).size > 1) throw new Error(`it gives \`${key}\` twice; remove one`);
  }
  return { board: "english", ...Object.fromEntries(pairs) };
}
