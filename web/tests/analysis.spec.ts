import { type Player, command, digits, expect, json, test } from "./player.ts";

interface Hint {
  jumps: { jump: string; winning: boolean; solutions: string; chance: string }[];
}

async function expectMarks(player: Player, line: string) {
  const { jumps } = json<Hint>(`pegcount hint ${line}`);
  await expect(player.page.locator(".jumps tbody tr")).toHaveCount(jumps.length);
  for (const { jump, winning, solutions, chance } of jumps) {
    const [row, verdict] = [player.page.getByRole("row", { name: jump }), winning ? "wins" : "loses"];
    await expect(row).toContainText(verdict);
    await expect(player.page.locator(`.arrow.${verdict}[data-jump="${jump}"]`)).toHaveCount(1);
    await expect.poll(async () => digits(await row.locator(".figure span").textContent())).toBe(solutions);
    if (winning) await expect(row.locator("small")).toHaveAttribute("title", chance);
  }
}

test("every English jump is marked as the command marks it, move after move", async ({ player }) => {
  await player.visit("#board=english&finish=d4&moves=d2-d4,d5-d3");
  await player.press("Mark every jump");
  await expectMarks(player, "english --finish d4 --moves d2-d4,d5-d3");
  await player.jump("b4-d4");
  await expectMarks(player, "english --finish d4 --moves d2-d4,d5-d3,b4-d4");
  await player.press("Mark every jump");
  await expect(player.page.locator(".arrow, .jumps, .verdict")).toHaveCount(0);
});

test("so are those of other boards, finishes and rules", async ({ player }) => {
  for (const [hash, line] of [
    ["board=triangle:5&finish=a1&moves=a3-a1", "triangle:5 --finish a1 --moves a3-a1"],
    [
      "board=french&pegs=c2,d2,c3,d3,e3,d4,e4,f4,c5,d5,e5,d6",
      "french --pegs c2,d2,c3,d3,e3,d4,e4,f4,c5,d5,e5,d6",
    ],
    ["board=hoppers", "hoppers"],
    ["board=triangle:5&survivor=a3", "triangle:5 --survivor a3"],
    ["board=rectangle:9x9&pegs=a9,b9,c8,d8,e7,e6,d6", "rectangle:9x9 --pegs a9,b9,c8,d8,e7,e6,d6"],
  ] as const) {
    await player.visit(`#${hash}`);
    await player.press("Mark every jump");
    await expectMarks(player, line);
  }
});

test("hints win a game, one at a time", async ({ player, page }) => {
  await player.visit("#board=triangle:5&finish=a1");
  for (let pegs = 14; pegs > 1; pegs--) {
    await expect(page.locator(".standing")).toContainText(`${pegs} pegs`);
    await expect(page.locator(".arrow")).toHaveCount(0);
    await player.press("Hint");
    await expect(page.locator(".arrow.picked")).toHaveCount(1);
    await page.locator("button.jump").click();
  }
  await player.sees(/Solved in \d+ moves/);
});

test("the jump that lost is the command's", async ({ player }) => {
  const moves = "d2-d4,d5-d3,b4-d4,d3-d5,f4-d4";
  const { lost_at, better } = json<{ lost_at: number; better: string[] }>(
    `pegcount replay english --finish d4 --moves ${moves} --review`,
  );
  await player.visit(`#board=english&finish=d4&moves=${moves}`);
  await player.press("Can it be won?");
  await player.sees("cannot be won from here");
  await player.press("Which jump lost?");
  await player.sees(`Jump ${lost_at}, ${moves.split(",")[lost_at - 1]}, lost the game.`);
  for (const jump of better) await player.sees(new RegExp(`In its place.*${jump}`));
  await player.press("Go back to before it");
  await player.sees("can still be won");
});

test("a solution and a shortest one are stepped through to the finish", async ({ player }) => {
  await player.visit("#board=french&vacate=c1&finish=any&moves=e1-c1");
  await player.press("A solution");
  await player.sees("is lined up");
  await player.press("To the end");
  await player.sees("Solved in");
  expect(
    json<{ solved: boolean }>(`pegcount replay french --vacate c1 --moves ${player.address().get("moves")}`)
      .solved,
  ).toBe(true);

  const fewest = json<{ moves: string[] }>("pegcount solve triangle:5 --shortest").moves.length;
  await player.visit("#board=triangle:5");
  await player.press("A shortest one");
  await player.sees("No solution has fewer moves.");
  await player.press("Play the line");
  await player.sees(`Solved in ${fewest} moves`);
});

test("an impossible start has a picture, a certificate that checks, and starts that work", async ({
  player,
  page,
}) => {
  await player.visit("#board=french");
  await player.press("Can it be won?");
  await player.sees("Impossible, by position class.");
  await expect
    .poll(() => page.locator(".proof img").evaluate((picture: HTMLImageElement) => picture.naturalWidth))
    .toBeGreaterThan(0);
  const { solved } = json<{ other_starts: { solved: { vacate: string }[] } }>(
    "pegcount prove french",
  ).other_starts;
  await expect(page.locator(".proof button.jump")).toHaveText(solved.map(({ vacate }) => vacate));

  await page.getByText("The proof as text").click();
  const [saved] = await Promise.all([
    page.waitForEvent("download"),
    page.getByText("Save the certificate").click(),
  ]);
  expect(command(`pegcount prove --check '${await saved.path()}'`)).toContain("The certificate holds");

  await player.press("Start with c1 empty");
  await player.sees("This game can be won.");
  await expect(page.locator(".proof")).toHaveCount(0);
});

test("what is not proved is not shown as proved", async ({ player, page }) => {
  await player.visit("#board=wiegleb&vacate=e5&finish=e5");
  await player.press("Mark every jump");
  await player.sees("not counted");
  await player.sees("pegcount hint wiegleb --finish e5");
  await player.visit("#board=rectangle:9x9&finish=e5");
  await player.press("A shortest one");
  await player.sees(/not proved shortest|Not settled/);
  await expect(page.getByText("No solution has fewer")).toHaveCount(0);
});

test("Back restores a line that a solution replaced, and it is not called a solution", async ({
  player,
  page,
}) => {
  await player.visit("#board=triangle:5&next=a3-a1");
  await player.press("A solution");
  await player.sees("is lined up");
  await page.goBack();
  await expect(page.locator(".moves li")).toHaveCount(1);
  await expect(page.getByText("is lined up")).toHaveCount(0);
});

test("jumps that share their last two holes have signs of their own", async ({ player, page }) => {
  await player.visit("#board=graph6:IheA@GUAo&pegs=1,2,6,7&finish=1");
  await player.press("Mark every jump");
  await expectMarks(player, "graph6:IheA@GUAo --pegs 1,2,6,7 --finish 1");
  const places = await page
    .locator(".marks .sign")
    .evaluateAll((signs) => signs.map((sign) => `${sign.getAttribute("x")} ${sign.getAttribute("y")}`));
  expect(new Set(places).size).toBe(await page.locator(".arrow").count());
});
