// The package as `npm pack` builds it, in a project of its own.

import { execSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../scripts/rust.ts";
import { expect, json, test } from "./player.ts";

const WEB = join(ROOT, "web");

const ERRORS = `
import { EngineError, load } from "pegcount";
const engine = await load();
for (const ask of [() => engine.hint({ board: "frensh" }), () => engine.count({ board: "wiegleb" }), () => engine.read({ board: "1 1 2 1\\n1 2 2 1\\n1 1 1 2" })]) {
  try {
    ask();
  } catch (error) {
    if (error instanceof EngineError) console.log(error.kind, error.readings.length > 0);
  }
}
let reports = 0;
console.log(engine.count({ board: "english", finish: "d4" }, { onProgress: () => reports++ }).solutions, reports > 0);
// @ts-expect-error: a count is a string
const wrong: number = engine.count({ board: "triangle:3" }).solutions;
`;

test("the packed engine is typed, and the example of its README prints what it says", () => {
  const cwd = test.info().outputPath();
  const run = (line: string, folder = cwd) =>
    execSync(line, {
      cwd: folder,
      encoding: "utf8",
      stdio: "pipe",
      env: { ...process.env, FORCE_COLOR: "0" },
    });
  const example = /```js\n(.*?)```/s.exec(readFileSync(join(WEB, "README.md"), "utf8"))![1]!;
  mkdirSync(cwd, { recursive: true });
  for (const [name, text] of Object.entries({
    "package.json": '{"type": "module"}',
    "example.ts": example,
    "errors.ts": ERRORS,
  })) {
    writeFileSync(join(cwd, name), text);
  }
  run(`npm pack --pack-destination '${cwd}'`, WEB);
  run("npm install --offline --no-audit ./pegcount-*.tgz");
  run(
    `'${WEB}/node_modules/.bin/tsc' --ignoreConfig --strict --module nodenext --target es2022 example.ts errors.ts`,
  );

  const said = [...example.matchAll(/; \/\/ (.*)/g)].map(([, line]) => `${line}\n`);
  expect(run("node example.js")).toBe(said.join(""));
  const { solutions } = json<{ solutions: string }>("pegcount count english --finish d4");
  expect(run("node errors.js")).toBe(`input false\nmemory false\ninput true\n${solutions} true\n`);
});
