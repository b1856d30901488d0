// The page as a player meets it, and the command to compare it with.

import { type Locator, type Page, test as base, expect } from "@playwright/test";
import { type Host, serve } from "../scripts/host.ts";
import { shell } from "../scripts/programs.ts";

export { expect };

export const command = (line: string) => shell(line, process.env.PEGCOUNT_FOLDER!);
export const json = <T>(line: string) => JSON.parse(command(`${line} --format json`)) as T;
export const digits = (text: string | null) => text!.replace(/\D/g, "");

export class Player {
  constructor(
    readonly page: Page,
    readonly host: Host,
  ) {}

  /** Loads the page anew. */
  async visit(hash = "") {
    await this.page.goto("about:blank");
    await this.page.goto(`${this.host.url}index.html${hash}`);
    await expect(this.page.getByRole("group", { name: "Board", exact: true })).toBeVisible();
  }

  hole = (name: string) => this.page.locator(`[data-hole="${name}"]`);
  cell = (column: number, row: number) =>
    this.page.getByRole("button", { name: `Column ${column}, row ${row}:` });
  button = (name: string) => this.page.getByRole("button", { name, exact: true });
  press = (name: string) => this.button(name).click();
  tab = (name: string) => this.page.getByRole("tab", { name }).click();
  field = (label: string) => this.page.getByRole("textbox", { name: label });
  select = (name: string, value: string) => this.page.getByRole("combobox", { name }).selectOption(value);
  sees = (text: string | RegExp) =>
    expect(this.page.getByText(text).filter({ visible: true }).first()).toBeVisible();
  hasAddress = (hash: string) => expect.poll(() => new URL(this.page.url()).hash).toBe(hash);
  address = () => new URLSearchParams(new URL(this.page.url()).hash.slice(1));

  async jump(...jumps: string[]) {
    for (const jump of jumps) {
      for (const hole of jump.split("-")) await this.hole(hole).click();
      await expect(this.page.locator(".standing")).toContainText(`After ${jump}`);
    }
  }

  /** A finger's drag, which is still moving when it lifts. */
  async flick(from: Locator, to: Locator) {
    const screen = await this.page.context().newCDPSession(this.page);
    const [a, b] = [(await from.boundingBox())!, (await to.boundingBox())!];
    for (let part = 0; part <= 1; part += 1 / 8) {
      const [x, y] = [a.x + a.width / 2 + (b.x - a.x) * part, a.y + a.height / 2 + (b.y - a.y) * part];
      await screen.send("Input.dispatchTouchEvent", {
        type: part ? "touchMove" : "touchStart",
        touchPoints: [{ x, y }],
      });
    }
    await screen.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  }

  /** The holes that a screen reader is told hold pegs. */
  async pegs() {
    const labels = await this.page
      .locator("[data-hole]")
      .evaluateAll((holes) => holes.map((hole) => hole.ariaLabel!.split(", ")));
    return labels.filter(([, state]) => state!.endsWith("peg")).map(([name]) => name);
  }
}

/** A test fails if the page throws, or asks anything of another host. */
export const test = base.extend<{ player: Player }>({
  player: async ({ page, context }, use) => {
    const [host, faults] = [await serve(), [] as string[]];
    page.on("pageerror", (error) => faults.push(error.message));
    context.on(
      "request",
      (request) =>
        /^http/.test(request.url()) && !request.url().startsWith(host.url) && faults.push(request.url()),
    );
    await use(new Player(page, host));
    host.close();
    expect(faults).toEqual([]);
  },
});
