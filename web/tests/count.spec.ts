import { readFileSync } from "node:fs";
import { command, digits, expect, json, test } from "./player.ts";

const ODD_NAMES = {
  holes: ["a&b=*", "$HOME", "<b>", "x"],
  jumps: [
    ["a&b=*", "$HOME", "<b>"],
    ["x", "<b>", "$HOME"],
  ],
  pegs: ["a&b=*", "$HOME", "x"],
};

for (const hash of [
  "board=english&finish=d4",
  "board=english&finish=any&moves=d2-d4,d5-d3,b4-d4,d3-d5,f4-d4,d5-d3,d7-d5",
  "board=triangle:6&vacate=a2",
  "board=5x3:OPPPOPPHPPOPPPO&lattice=diagonal&moves=a2-c2",
  "board=english:arrow&borrow=a3&finish=any",
  `board=${encodeURIComponent(JSON.stringify(ODD_NAMES))}`,
]) {
  test(`the command that is shown gives the same count and the same CSV: ${hash.slice(0, 60)}`, async ({
    player,
    page,
  }) => {
    await player.visit(`#${hash}`);
    await expect(page.getByRole("alert")).toHaveCount(0);
    await player.tab("Count");
    const [count, levels] = [
      page.getByRole("region", { name: "Count of solutions" }),
      page.getByRole("region", { name: "Table of levels" }),
    ];
    await player.press("Count the solutions");
    const { solutions } = json<{ solutions: string }>((await count.locator("code").textContent())!);
    expect(digits(await count.locator(".total").textContent())).toBe(solutions);

    await page.getByLabel("with those that can win").check();
    await player.press("Tabulate the levels");
    await expect(levels.getByRole("img")).toBeVisible();
    const [saved] = await Promise.all([page.waitForEvent("download"), page.getByText("Save as CSV").click()]);
    expect(readFileSync(await saved.path(), "utf8")).toBe(
      command((await levels.locator("code").textContent())!),
    );
  });
}

test("a count belongs to its position, and goes when a peg moves", async ({ player, page }) => {
  await player.visit("#board=triangle:5");
  await player.tab("Count");
  await player.press("Count the solutions");
  await player.sees("29,760 solutions");
  await player.jump("a3-a1");
  await expect(page.locator(".total")).toHaveCount(0);
  await player.press("Count the solutions");
  await player.sees("14,880 solutions");
});

test("what does not fit is refused, with the command", async ({ player }) => {
  await player.visit("#board=wiegleb&finish=e5");
  await player.tab("Count");
  await player.press("Count the solutions");
  await player.sees("does not fit in a browser's memory");
  await player.sees("pegcount count wiegleb --finish e5");
});

test("long work shows progress, leaves the page free, and can be cancelled", async ({ player, page }) => {
  await player.visit("#board=french&vacate=c1");
  await player.tab("Count");
  await player.press("Tabulate the levels");
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", /\d/);
  await player.hole("e1").click();
  await expect(player.hole("c1")).toHaveAccessibleName(/jump here/);
  await player.press("Cancel");
  await player.sees("Tabulating was cancelled.");
  await expect.poll(() => page.workers().length).toBe(1);
});
