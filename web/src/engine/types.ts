// What the engine takes and gives. web/engine/src writes these shapes, and `null` stands for what was not settled.

/** A problem and the moves made so far. Each key is the command's option of that name. */
export interface Game {
  /** A name, a game ID, a drawing of several lines, or JSON. */
  board: string;
  lattice?: string;
  vacate?: string;
  pegs?: string;
  position?: string;
  finish?: string;
  borrow?: string;
  survivor?: string;
  moves?: string;
}

export interface Progress {
  stage: string;
  /** Of the level in hand, or 0. */
  pegs: number;
  /** From 0 to 1. */
  done: number;
}

export interface Limits {
  /** In seconds. */
  timeLimit?: number;
  /** In bytes. */
  memory?: number;
}

/** How to read a drawing, and holes and moves that are not given by name. */
export interface Symbols {
  pegChar?: string;
  holeChar?: string;
  offChar?: string;
  asDrawn?: boolean;
  notation?: "names" | "numbers" | "xy" | "row-column";
  fromZero?: boolean;
}

/** The options of the command `puzzles`. */
export interface PuzzleQuery {
  count?: number;
  seed?: number;
  /** Pegs, such as `8-12`. */
  sizes?: string;
  /** Such as `8-12` or `15-`. */
  difficulty?: string;
  symmetric?: string;
  oneWinningJump?: boolean;
  unique?: boolean;
}

/** One thing that an ambiguous drawing may mean. */
export interface Reading {
  /** What to add to the game and to the symbols, to select it. */
  given: Partial<Game> & Symbols;
  drawn: string;
}

export interface Family {
  name: string;
  example: string;
  description: string;
}

export interface Read {
  /** The same game in plain words, which need no symbols. Each of its moves is one jump. */
  game: Game;
  /** What each symbol of a drawing was taken for. */
  notes: string[];
}

/** Neighbours are 1 apart, and `y` grows downwards. */
export interface Hole {
  name: string;
  x: number;
  y: number;
}

export interface Jump {
  name: string;
  from: number;
  over: number;
  to: number;
}

/** All that it takes to draw a game and to play on. A number stands for the hole at that index of `holes`. */
export interface View {
  lattice: "square" | "diagonal" | "triangular" | "none";
  /** The start as a game ID, if the board is on a lattice. */
  gameId: string | null;
  holes: Hole[];
  /** The lines of a board on no lattice. */
  links: [number, number][];
  start: number[];
  /** `null` is one peg anywhere. */
  finish: number[] | null;
  borrowed: number[];
  played: Jump[];
  /** The same jumps, with those in a row by one peg joined. */
  moves: string[];
  pegs: number[];
  /** The pegs as a line, for `position`. */
  position: string;
  survivor: number | null;
  legal: Jump[];
  solved: boolean;
}

export interface Solution {
  solvable: boolean | null;
  jumps: string[] | null;
  /** The same jumps, with those in a row by one peg joined. */
  moves: string[] | null;
}

export interface Shortest extends Solution {
  /** Whether it is proved that no solution has fewer moves. */
  proved: boolean;
  lowerBound: number | null;
}

export interface Figures {
  /** In decimal, since counts pass 2^53. */
  solutions: string | null;
  /** That random play wins, as an exact fraction such as `3/64`. */
  chance: string | null;
  /** The same in words, rounded. */
  odds: string | null;
}

export interface Prospect extends Figures {
  jump: string;
  winning: boolean | null;
}

export interface Hint extends Figures {
  solvable: boolean | null;
  jumps: Prospect[];
}

export interface Review {
  /** Whether the finish can be reached from the start, and then after each jump. */
  winning: (boolean | null)[];
  /** The number of the jump that lost, from 1. It is 0 if the start is impossible, and `null` if nothing is lost. */
  lostAt: number | "unknown" | null;
  /** The jumps that still won in its place, and those that may have. */
  better: string[];
  unsettled: string[];
  text: string;
}

export interface Proof {
  solvable: boolean | null;
  /** False if it rests on a search that is too large for the checker to repeat. */
  checked: boolean;
  kind: string | null;
  /** What the command prints. */
  text: string;
  /** The reason, as paragraphs and as pictures that are whole SVG files. */
  parts: ({ words: string } | { svg: string })[];
  /** Vacancies from which a solution was found: to the same finish if `sameFinish`, and otherwise to one peg anywhere. */
  otherStarts: string[];
  unsettledStarts: string[];
  sameFinish: boolean;
  /** JSON for `pegcount prove --check`. */
  certificate: string;
}

export interface Count {
  solutions: string;
  /** By the hole of the last peg, if the finish is one peg. */
  byFinish: Record<string, string>;
}

export interface Levels {
  columns: string[];
  /** A row has a decimal figure for each column. */
  rows: { jumps: number; pegs: number; figures: string[] }[];
}

export interface Puzzle {
  pegs: string;
  solutions: string;
  winningJumps: number;
  legalJumps: number;
  chance: string;
  odds: string;
  difficulty: number;
  /** A solution with the fewest. */
  moves: string[];
}

export interface Puzzles {
  puzzles: Puzzle[];
  /** Why there are fewer than were asked for. Only `no_more` is a proof. */
  shortage: "no_more" | "time" | "memory" | null;
}

/** Each question with its settings and its answer. */
export interface Questions {
  boards: [Limits, Family[]];
  read: [Symbols, Read];
  view: [Limits, View];
  solve: [Limits, Solution];
  shortest: [Limits, Shortest];
  verdicts: [Limits, Hint];
  hint: [Limits, Hint];
  review: [Limits, Review];
  prove: [Limits, Proof];
  count: [Limits, Count];
  levels: [Limits & { columns?: string[] }, Levels];
  puzzles: [Limits & PuzzleQuery, Puzzles];
}

export type Question = keyof Questions;
export type Settings<Q extends Question> = Questions[Q][0];
export type Answer<Q extends Question> = Questions[Q][1];
export type Options<Q extends Question> = Settings<Q> & { onProgress?: (progress: Progress) => void };
