// Times the built page in Chromium, from a tap to the frame that shows its answer. docs/performance.md has the figures.

import { cpus } from "node:os";
import { type Browser, type Page, chromium } from "@playwright/test";
import { serve } from "./host.ts";
import { CHROMIUM, buildCommand, shell } from "./programs.ts";

const RUNS = 5;
const GAMES: string[] = [
  "vacate=d4&finish=d4",
  "vacate=d4&finish=any",
  "vacate=c1&finish=c1",
  "vacate=c2&finish=any",
];

const folder: string = buildCommand("release");
const host = await serve();
const samples = new Map<string, number[]>();

function record(name: string, milliseconds: number): void {
  samples.set(name, [...(samples.get(name) ?? []), milliseconds]);
}

/** The page's clock at the first frame that has an element, less its clock at a click on another, if any. */
function time(page: Page, click: string | undefined, appears: string): Promise<number> {
  return page.evaluate(
    async ([click, appears]) => {
      const start = click ? performance.now() : 0;
      if (click) document.querySelector<HTMLElement>(click)!.click();
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector(appears));
      return performance.now() - start;
    },
    [click, appears] as const,
  );
}

/** A new browser each time, so that nothing is cached or already optimised. */
async function visit(hash: string, work: (page: Page) => Promise<void>): Promise<void> {
  const browser: Browser = await chromium.launch({ executablePath: CHROMIUM });
  const page = await browser.newPage();
  await page.goto(`${host.url}#board=english&${hash}`);
  record("Playable", await time(page, undefined, ".movable"));
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await work(page);
  await browser.close();
}

/** Plays winning jumps to the end at once, while the page is still counting their solutions. */
async function judge(page: Page, game: string): Promise<void> {
  record(`First verdicts, ${game}`, await time(page, ".asks button:nth-child(3)", ".verdict .wins"));
  for (let made = 1; made < 31; made++) {
    const shown = `main:has(.moves li:nth-child(${made})):has(.jumps .wins):not(:has(.unknown))`;
    record("Verdicts after a later move", await time(page, ".jumps button", shown));
    await page.waitForTimeout(400);
  }
}

async function count(page: Page): Promise<void> {
  record("Count, in the page", await time(page, '[aria-label="Count of solutions"] button', ".total"));
}

for (let run = 0; run < RUNS; run++) {
  for (const game of GAMES) await visit(game, (page) => judge(page, game));
  await visit("finish=d4", async (page) =>
    record("Solutions and chances", await time(page, ".asks button:nth-child(3)", ".jumps small[title]")),
  );
  await visit("finish=d4", count);
  const start = performance.now();
  shell("pegcount count english --finish d4 --backend cpu --threads 1", folder);
  record("Count, by the command on one thread", performance.now() - start);
}
host.close();

const bytes: number = [...host.sent.values()].reduce((sum, size) => sum + size);
console.log(
  `${cpus()[0]?.model}, ${cpus().length} threads. The download is ${bytes.toLocaleString("en")} bytes.\n`,
);
console.log("| measure | median | slowest | samples |\n|---|---|---|---|");
for (const [name, times] of samples) {
  const [median, slowest] = [times.length >> 1, -1].map((at) =>
    times
      .toSorted((a, b) => a - b)
      .at(at)!
      .toFixed(0),
  );
  console.log(`| ${name} | ${median} ms | ${slowest} ms | ${times.length} |`);
}
