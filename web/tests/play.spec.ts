import { expect, json, test } from "./player.ts";

const CENTRAL = "#board=english&finish=d4";

test("a game is played by tap, drag and keyboard, and gives nothing away", async ({ player, page }) => {
  await player.visit();
  await player.jump("d2-d4");
  await player.hole("d5").dragTo(player.hole("d3"), { steps: 4 });
  await player.sees("30 pegs left");
  await player.hole("a4").focus();
  for (const key of ["ArrowRight", "Enter", "ArrowRight", "ArrowRight", "Space"])
    await page.keyboard.press(key);
  await player.hasAddress(`${CENTRAL}&moves=d2-d4,d5-d3,b4-d4&v=1`);
  const empty = ["d2", "b4", "c4", "d5"];
  expect(await player.pegs()).toEqual(
    json<{ pegs: string[] }>(`pegcount show english --vacate ${empty.join()}`).pegs,
  );
  await expect(page.locator(".peg:not(.taken)")).toHaveCount(29);
  await expect(page.locator(".arrow, .verdict")).toHaveCount(0);
});

test("a tap or a drag that is no jump changes nothing", async ({ player, page }) => {
  await player.visit();
  for (const hole of ["c1", "d4"]) await player.hole(hole).click();
  await player.hole("d2").dragTo(player.hole("f4"), { steps: 4 });
  await expect(page.locator(".peg.held")).toHaveCount(0);
  await player.jump("d6-d4");
  await player.hasAddress(`${CENTRAL}&moves=d6-d4&v=1`);
});

test("undo, redo and the list go along the line, and a new jump replaces its rest", async ({
  player,
  page,
}) => {
  await player.visit(`${CENTRAL}&moves=d2-d4,d5-d3,b4-d4`);
  await player.press("Undo");
  await page.keyboard.press("Control+z");
  await player.hasAddress(`${CENTRAL}&moves=d2-d4&next=d5-d3,b4-d4&v=1`);
  await page.reload();
  await player.press("Redo");
  await player.sees("30 pegs left");
  await player.press("3 b4-d4");
  await player.sees("29 pegs left");
  await player.press("To the start");
  await player.sees("32 pegs");
  await player.jump("d2-d4");
  await player.hasAddress(`${CENTRAL}&moves=d2-d4&next=d5-d3,b4-d4&v=1`);
  await player.jump("b3-d3");
  await player.hasAddress(`${CENTRAL}&moves=d2-d4,b3-d3&v=1`);
});

test("every listed board can be chosen and played", async ({ player, page }) => {
  await player.visit();
  await player.tab("Set up");
  for (const { example, holes } of json<{ boards: { example: string; holes: number }[] }>(
    "pegcount boards",
  ).boards.reverse()) {
    await player.select("Board", example);
    await expect.poll(() => player.address().get("board")).toBe(example);
    await expect(page.locator("[data-hole]")).toHaveCount(Number(holes));
    await page.locator(".movable").first().click();
    await page.locator(".target").first().click();
    await expect.poll(() => player.address().get("moves")).toContain("-");
  }
});

test("where two jumps join the same holes, the player says which", async ({ player }) => {
  const board = {
    holes: ["a", "b", "c", "d"],
    jumps: [
      ["a", "b", "d"],
      ["a", "c", "d"],
    ],
    pegs: ["a", "b", "c"],
  };
  await player.visit(`#board=${encodeURIComponent(JSON.stringify(board))}`);
  for (const hole of ["a", "d"]) await player.hole(hole).click();
  await player.press("Over c");
  await expect.poll(() => player.pegs()).toEqual(["b", "d"]);
});

test.describe("on a phone", () => {
  test.use({ viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true });

  test("a finger taps and drags, and no tap after a drag is lost", async ({ player }) => {
    await player.visit();
    for (const hole of ["d2", "d4"]) await player.hole(hole).tap();
    await player.sees("31 pegs left");
    await player.flick(player.hole("d5"), player.hole("d3"));
    await player.sees("30 pegs left");
    for (const hole of ["b4", "d4"]) await player.hole(hole).tap();
    await player.hasAddress(`${CENTRAL}&moves=d2-d4,d5-d3,b4-d4&v=1`);
  });

  test("a finger draws a board, and the tap after its stroke plays it", async ({ player }) => {
    await player.visit();
    await player.tab("Set up");
    await player.page.getByText("Draw a board").tap();
    await player.button("Play this drawing").scrollIntoViewIfNeeded();
    await player.flick(player.cell(2, 6), player.cell(5, 6));
    await player.button("Play this drawing").tap();
    await player.hasAddress("#board=4x1:PPPP&finish=any&v=1");
  });
});
