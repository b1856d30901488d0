// The two programs that the tests and the benchmark run.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT, fail, run } from "./rust.ts";

/** With neither, Playwright uses its own, or says how to install that. */
export const CHROMIUM: string | undefined = process.env.CHROMIUM ?? ["/usr/bin/chromium"].find(existsSync);

/** Gives the folder of the command. */
export function buildCommand(profile: "dev" | "release"): string {
  if (!run("cargo", ["build", "--locked", "--profile", profile, "--target-dir", "target"]))
    fail("The command was not built.");
  return join(ROOT, "target", profile === "dev" ? "debug" : profile);
}

/** What a line of the shell prints, with the command of that folder. */
export function shell(line: string, folder: string): string {
  const env = { ...process.env, PATH: `${folder}:${process.env.PATH}` };
  return execFileSync("sh", ["-c", line], { env, encoding: "utf8", stdio: "pipe" });
}
