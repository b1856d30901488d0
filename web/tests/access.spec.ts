import { AxeBuilder } from "@axe-core/playwright";
import { expect, test } from "./player.ts";

test("the download is at most 1 MiB, and after it the page works with no host", async ({ player, page }) => {
  await player.visit();
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  expect([...player.host.sent.values()].reduce((sum, bytes) => sum + bytes)).toBeLessThanOrEqual(2 ** 20);
  player.host.close();
  await page.goto(`${player.host.url}#board=triangle:5`);
  await player.jump("a3-a1");
  await player.tab("Count");
  await player.press("Count the solutions");
  await player.sees("14,880 solutions");
});

test("a download that fails is reported", async ({ player, page }) => {
  await page.route("**/*.xz", (route) => route.fulfill({ status: 404 }));
  await page.goto(player.host.url);
  await player.sees("The engine did not start: its download gave status 404");
});

for (const [colorScheme, width] of [
  ["light", 1280],
  ["dark", 340],
] as const) {
  test(`no panel breaks a rule of accessibility or overflows: ${colorScheme}, ${width} pixels`, async ({
    player,
    page,
  }) => {
    async function check() {
      const { violations } = await new AxeBuilder({ page }).analyze();
      expect(violations.map(({ id, nodes }) => `${id}: ${nodes[0]!.html}`)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    }
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 740 });
    await player.visit("#board=english&finish=d4&moves=d2-d4,d5-d3,b4-d4&next=d3-d5");
    await player.press("Mark every jump");
    await player.sees("about 1 time in");
    await check();
    await player.tab("Set up");
    for (const summary of await page.locator("summary").all()) await summary.click();
    await check();
    await player.tab("Count");
    await page.getByLabel("with those that can win").check();
    await player.press("Tabulate the levels");
    await player.sees("Save as CSV");
    await check();
    await player.tab("Puzzles");
    await check();
    await player.visit("#board=french&moves=oops");
    await player.press("Can it be won?");
    await player.sees("Starts that work");
    await check();
  });
}
