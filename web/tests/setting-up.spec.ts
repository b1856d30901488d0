import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../scripts/rust.ts";
import { type Player, command, expect, json, test } from "./player.ts";

async function openPaste(player: Player, hash = "") {
  await player.visit(hash);
  await player.tab("Set up");
  await player.page.getByText("Paste a board or a game").click();
}

async function paste(player: Player, text: string) {
  await player.field("A drawing").fill(text);
  await player.press("Read it");
}

test("the start and the finish are chosen from lists, or on the board", async ({ player, page }) => {
  await player.visit();
  await player.tab("Set up");
  await player.field("Or any size").fill("triangle:4");
  await player.press("Use it");
  await player.hasAddress("#board=triangle:4&finish=any&v=1");
  await player.select("Empty at the start", "a2");
  await player.select("Finish", "b2");
  await player.hasAddress("#board=triangle:4&vacate=a2&finish=b2&v=1");
  await page.getByLabel("Edits the start").check();
  await player.hole("d4").click();
  await page.getByLabel("Edits the finish").check();
  await player.hole("a4").click();
  await player.hasAddress("#board=triangle:4&vacate=a2,d4&finish=b2,a4&v=1");
});

test("a board is drawn and played", async ({ player, page }) => {
  await player.visit();
  await player.tab("Set up");
  await page.getByText("Draw a board").click();
  await player.press("Play this drawing");
  await player.sees("That is no board yet");
  await player.cell(2, 2).dragTo(player.cell(3, 2), { steps: 3 });
  await page.getByRole("radio", { name: "Empty hole" }).check();
  await player.cell(4, 2).press("Enter");
  await player.press("Play this drawing");
  await player.hasAddress("#board=3x1:PPH&finish=any&v=1");
  await player.jump("a1-c1");
  await player.sees("Solved in 1 move!");
});

test("every sample drawing is read as the command reads it", async ({ player, page }) => {
  await openPaste(player);
  const folder = join(ROOT, "tests/data/drawings");
  const files = readdirSync(folder).filter(
    (name) => !/\0|\uFFFD/.test(readFileSync(join(folder, name), "utf8")),
  );
  expect(files.length).toBeGreaterThan(10);
  for (const name of files) {
    await paste(player, readFileSync(join(folder, name), "utf8"));
    const answer = command(`pegcount show '${join(folder, name)}' --format json || true`);
    if (answer.includes('"holes"')) {
      await player.sees("It is on the board");
      expect(await player.pegs(), name).toEqual((JSON.parse(answer) as { pegs: string[] }).pegs);
    } else {
      await expect(page.getByRole("alert"), name).toContainText("That cannot be read");
    }
  }
});

test("an ambiguous drawing offers its readings", async ({ player, page }) => {
  await openPaste(player);
  await paste(player, "1 1 2 1\n1 2 2 1\n1 1 1 2");
  await expect(page.locator(".reading").first()).toBeVisible();
  expect(await player.pegs()).toHaveLength(32);
  await page.locator(".reading", { hasText: "4 pegs" }).click();
  await expect.poll(() => player.pegs()).toEqual(["c1", "b2", "c2", "d3"]);
});

test("a position, a link, and moves in another notation are read", async ({ player }) => {
  await openPaste(player, "#board=triangle:3");
  await paste(player, "oo...o\n");
  await player.hasAddress("#board=triangle:3&pegs=a1,a2,c3&finish=any&v=1");
  await paste(player, `${player.host.url}#board=french&vacate=c1&moves=e1-c1`);
  await player.sees("35 pegs left");
  await paste(player, "e1-c1, d3-d1");
  await player.sees("34 pegs left");
  await paste(player, "#board=triangle:5&next=a3-a1");
  await player.hasAddress("#board=triangle:5&finish=any&next=a3-a1&v=1");
  await paste(player, command("pegcount solve triangle:5 --finish c5"));
  await player.sees("Leave one peg, on c5.");
  await player.field("Moves to play").fill("(4,2)-(4,4)");
  await player.select("Moves are written as", "(x,y), from 1");
  await paste(player, "english");
  await player.hasAddress("#board=english&finish=any&moves=d2-d4&v=1");
});

test("a bad paste keeps the game and the text, which stays text", async ({ player, page }) => {
  const text = '{"holes": ["<img src=x>"], "jumps": [["<img src=x>", "<b>", "c"]]}';
  await openPaste(player, "#board=english&moves=d2-d4");
  await paste(player, text);
  await expect(page.getByRole("alert")).toContainText("That cannot be read");
  await player.field("Or any size").fill("frensh");
  await player.press("Use it");
  await player.press("Dismiss");
  await expect(player.field("A drawing")).toHaveValue(text);
  await expect(page.locator("img")).toHaveCount(0);
  await player.sees("31 pegs left");
});

async function expectPuzzle(player: Player, title: string) {
  await player.sees(title);
  const line = (await player.page.getByRole("tabpanel").locator("code").textContent())!;
  const [puzzle] = json<{ puzzles: { position: string; solutions: string; difficulty: number }[] }>(
    line,
  ).puzzles;
  const board = player.address().get("board")!;
  expect(await player.pegs()).toEqual(
    json<{ pegs: string[] }>(`pegcount show ${board} --position ${puzzle!.position}`).pegs,
  );
  await player.sees(`has ${BigInt(puzzle!.solutions).toLocaleString("en")} solution`);
  return { line, difficulty: puzzle!.difficulty };
}

test("the day's puzzle is the command's for that date, and hides the analysis", async ({ player, page }) => {
  await page.clock.setFixedTime(new Date(2027, 2, 9, 23, 30));
  await player.visit("#board=triangle:5");
  await player.press("Mark every jump");
  await player.tab("Puzzles");
  await player.press("Today's puzzle");
  expect((await expectPuzzle(player, "The puzzle of 9 March 2027")).line).toContain("--seed 20270309");
  await expect(page.locator(".arrow")).toHaveCount(0);
});

test("a puzzle has the difficulty that was asked for", async ({ player, page }) => {
  await player.visit("#board=french&finish=d4");
  await player.tab("Puzzles");
  for (const [level, least, most] of [
    ["Easy", 2, 6],
    ["Medium", 6, 10],
    ["Hard", 10, 14],
    ["Expert", 14, Infinity],
  ] as const) {
    await page.getByLabel(level).check();
    await player.press("New puzzle");
    const { difficulty } = await expectPuzzle(player, `${level} puzzle`);
    expect(difficulty >= least && difficulty <= most).toBe(true);
  }
  await player.visit("#board=triangle:3");
  await player.tab("Puzzles");
  await player.press("New puzzle");
  await player.sees("This board has no such puzzle.");
});
