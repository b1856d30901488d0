import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { type Plugin, defineConfig, transformWithOxc } from "vite";

/** Writes the service worker, which must know every other file, and change when any does. */
function offline(): Plugin {
  return {
    name: "offline",
    enforce: "post",
    async generateBundle(_, bundle) {
      const hash = createHash("sha256");
      for (const file of Object.values(bundle)) hash.update(file.type === "asset" ? file.source : file.code);
      const { code } = await transformWithOxc(readFileSync("src/offline.ts", "utf8"), "offline.ts", {
        define: { FILES: JSON.stringify(Object.keys(bundle)), BUILD: JSON.stringify(hash.digest("hex")) },
      });
      this.emitFile({ type: "asset", fileName: "offline.js", source: code });
    },
  };
}

export default defineConfig({
  base: "./",
  appType: "mpa",
  plugins: [offline()],
  build: { modulePreload: false, reportCompressedSize: false, license: { fileName: "licences.txt" } },
});
