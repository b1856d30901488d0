import { render } from "preact";
import { failureOf } from "./engine/error.ts";
import { startAnalysis } from "./state/analysis.ts";
import { followAddress } from "./state/game.ts";
import "./styles/page.css";
import "./styles/board.css";
import "./styles/panels.css";
import { App } from "./ui/App.tsx";

const page: HTMLElement = document.getElementById("page")!;

async function start(): Promise<void> {
  const opened = followAddress();
  addEventListener("hashchange", () => void followAddress());
  await opened;
  startAnalysis();
  page.replaceChildren();
  render(<App />, page);
  // Browsers offer this only over HTTPS and on the machine itself. Elsewhere the page just needs its host.
  if (import.meta.env.PROD && "serviceWorker" in navigator)
    navigator.serviceWorker.register("./offline.js").catch(console.warn);
}

start().catch((error: unknown) => {
  page.firstElementChild!.textContent = `The engine did not start: ${failureOf(error).message}. Check the connection and reload. The browser needs WebAssembly with SIMD, as in Chrome 111, Firefox 114 and Safari 16.4.`;
});
