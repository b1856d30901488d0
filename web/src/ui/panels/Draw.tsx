// A grid to paint a board on. Its cells are the letters of a game ID, which the engine then reads.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { failureOf } from "../../engine/error.ts";
import { current, open } from "../../state/game.ts";
import { afterKey } from "../board/geometry.ts";
import { Choice } from "../parts/Choice.tsx";

type Cell = "P" | "H" | "O";
type Lattice = "square" | "triangular" | "diagonal";

const CELLS: Record<Cell, string> = { P: "Peg", H: "Empty hole", O: "No hole" };
const LATTICES: Record<Lattice, string> = { square: "4 ways", triangular: "6 ways", diagonal: "8 ways" };
const MOST = 15;

function grid(width: number, height: number, cell: (x: number, y: number) => string | undefined): Cell[][] {
  return Array.from({ length: height }, (_, y) =>
    Array.from({ length: width }, (_, x) => (cell(x, y) ?? "O") as Cell),
  );
}

export function Draw(): JSX.Element {
  const rows = useSignal(grid(7, 7, () => "O"));
  const [brush, lattice] = [useSignal<Cell>("P"), useSignal<Lattice>("square")];
  const [focused, message, sheet] = [useSignal(0), useSignal(""), useRef<HTMLDivElement>(null)];
  const [width, height, cells] = [rows.value[0]!.length, rows.value.length, rows.value.flat()];
  // On the triangular lattice each row is half a cell to the left of the one above.
  const slant = lattice.value === "triangular" ? 0.5 : 0;
  const places = cells.map((_, at) => {
    const y = Math.floor(at / width);
    return { x: (at % width) + slant * (height - 1 - y), y };
  });

  function paint(at: number): void {
    const before = rows.value;
    message.value = "";
    if (at >= 0)
      rows.value = grid(width, height, (x, y) => (y * width + x === at ? brush.value : before[y]![x]));
  }

  function resize(across: number, down: number): void {
    rows.value = grid(across, down, (x, y) => rows.value[y]?.[x]);
  }

  function copyBoard(): void {
    const { view } = current();
    const [across, down, letters] = view.gameId?.split(/[x:]/) ?? [];
    const fits = letters && Math.max(Number(across), Number(down)) <= MOST;
    message.value = fits ? "" : `Only a board on a lattice, of at most ${MOST} by ${MOST}, can be drawn.`;
    if (!fits) return;
    rows.value = grid(Number(across), Number(down), (x, y) => letters[y * Number(across) + x]);
    lattice.value = view.lattice as Lattice;
  }

  function use(): void {
    message.value = cells.includes("P") ? "" : "That is no board yet: paint some pegs.";
    if (message.value) return;
    open({ board: `${width}x${height}:${cells.join("")}`, lattice: lattice.value }).then(
      () => scrollTo({ top: 0 }),
      (error: unknown) => (message.value = `That is no board yet: ${failureOf(error).message}.`),
    );
  }

  function onPointerMove({ buttons, clientX, clientY }: PointerEvent): void {
    if (buttons === 1)
      paint([...sheet.current!.children].indexOf(document.elementFromPoint(clientX, clientY)!));
  }

  function onKeyDown(event: KeyboardEvent, at: number): void {
    const next = afterKey(places, at, event.key);
    if (next === undefined) return;
    event.preventDefault();
    (sheet.current!.children[next] as HTMLElement).focus();
  }

  const size = (label: string, value: number, change: (value: number) => void): JSX.Element => (
    <label>
      {label}
      <select value={value} onChange={({ currentTarget }) => change(Number(currentTarget.value))}>
        {Array.from({ length: MOST }, (_, less) => (
          <option key={less} value={less + 1}>
            {less + 1}
          </option>
        ))}
      </select>
    </label>
  );

  return (
    <>
      <div class="row fields">
        {size("Columns", width, (across) => resize(across, height))}
        {size("Rows", height, (down) => resize(width, down))}
      </div>
      <Choice label="Pegs jump" chosen={lattice} options={LATTICES} />
      <Choice label="Paint with" chosen={brush} options={CELLS} />
      <div
        ref={sheet}
        class="sheet"
        style={{ "--width": width + slant * (height - 1), "--height": height }}
        role="group"
        aria-label="Drawing"
        onPointerDown={onPointerMove}
        onPointerMove={onPointerMove}
        // Or Chromium takes a quick stroke for a fling, and the next tap for its end.
        onTouchMove={(event) => event.preventDefault()}
      >
        {cells.map((cell, at) => (
          <button
            key={at}
            class={`cell-${cell}`}
            style={{ "--x": places[at]!.x, "--y": places[at]!.y }}
            aria-label={`Column ${(at % width) + 1}, row ${places[at]!.y + 1}: ${CELLS[cell].toLowerCase()}`}
            tabIndex={at === Math.min(focused.value, cells.length - 1) ? 0 : -1}
            onFocus={() => (focused.value = at)}
            onKeyDown={(event) => onKeyDown(event, at)}
            onClick={() => paint(at)}
          />
        ))}
      </div>
      <div class="row">
        <button class="main" onClick={use}>
          Play this drawing
        </button>
        <button onClick={copyBoard}>Copy the board in play</button>
        <button onClick={() => (rows.value = grid(width, height, () => brush.value))}>Fill</button>
      </div>
      {message.value && (
        <p class="note" role="alert">
          {message.value}
        </p>
      )}
    </>
  );
}
