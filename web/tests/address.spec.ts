import { expect, json, test } from "./player.ts";

const FRENCH = "#board=french&vacate=c1&finish=any&moves=e1-c1,d3-d1";

test("the address holds the game through a reload, Back and Forward", async ({ player, page }) => {
  await player.visit(FRENCH);
  const before = await player.pegs();
  expect(before).toEqual(json<{ pegs: string[] }>("pegcount show french --vacate e1,d2,d3").pegs);
  await player.jump("b3-d3");
  await player.hasAddress(`${FRENCH},b3-d3&v=1`);
  await page.reload();
  await player.sees("33 pegs left");
  await page.goBack();
  await expect.poll(() => player.pegs()).toEqual(before);
  await page.goForward();
  await player.sees("33 pegs left");
});

test("an address of format 1 opens with every key", async ({ player }) => {
  await player.visit(
    "#board=4x3:PPPPPHPPPPPP&lattice=diagonal&vacate=a1&finish=any&survivor=c1&moves=c1-a1&next=b3-b1&v=1",
  );
  await player.sees("The starred peg is never jumped.");
  await expect(player.hole("a1")).toHaveAccessibleName(/starred peg/);
  await player.press("Redo");
  await player.sees("9 pegs left");
  await player.visit("#board=english&pegs=d2,d3&finish=d4&borrow=a3&v=1");
  await player.sees("Borrowed pegs must be back on a3.");
  await player.visit("#board=triangle:3&position=.oo...&v=1");
  expect(await player.pegs()).toEqual(["a2", "b2"]);
});

test("a link that was cut short shows the game as far as it goes, and stays in the address", async ({
  player,
  page,
}) => {
  await player.visit(`${FRENCH},b3-`);
  await expect(page.getByRole("alert")).toContainText("as much of it as could be read");
  await player.sees("34 pegs left");
  await player.hasAddress(`${FRENCH},b3-`);
});

test("a damaged address says what is wrong, and leaves the game alone", async ({ player, page }) => {
  await player.visit(FRENCH);
  const pegs = await player.pegs();
  for (const [hash, cause] of [
    ["#board=frensh", "frensh"],
    ["#board=french&vacate=z9", "z9"],
    ["#board=french&vacat=c1", "`vacat` is none of its keys"],
    ["#board=french&finish=c1&finish=d4", "`finish` twice"],
    ["#board=english&moves=a1-a3", "a1"],
    ["#board=english&v=2", "format 2"],
    ["#board=%E0%A4%A", "no board"],
    ["#board=rectangle:301x301", "at most 1000"],
    [`#board=${encodeURIComponent("<img src=x onerror=alert(1)>")}`, "<img src=x"],
  ] as const) {
    await page.evaluate((hash) => (location.hash = hash), hash);
    await expect(page.getByRole("alert")).toContainText(cause);
    expect(await player.pegs()).toEqual(pegs);
  }
  await expect(page.locator("img")).toHaveCount(0);
});

test("a link that has gained or lost a tail still opens its game, and a sound link is copied", async ({
  player,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  for (const tail of ["&v=1).", "&utm_source=chat", "&next=b3-"]) {
    await player.visit(FRENCH + tail);
    await player.press("Copy link");
    await player.sees("Copied");
    expect(new URL(await page.evaluate(() => navigator.clipboard.readText())).hash).toBe(`${FRENCH}&v=1`);
  }
  await player.visit("#board=french&vacate=c1&finish=an");
  await expect(player.hole("c1")).toHaveAccessibleName("c1, empty");
});
