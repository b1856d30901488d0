// A plain static host: it serves dist from a subfolder, and packs nothing.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const FOLDER = "/some/folder/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};

export interface Host {
  url: string;
  /** The bytes of each file that was asked for. */
  sent: Map<string, number>;
  close(): void;
}

export async function serve(): Promise<Host> {
  const sent = new Map<string, number>();
  const server = createServer((request, response) => {
    const path = new URL(request.url!, "http://host").pathname;
    const file = path.startsWith(FOLDER) ? path.slice(FOLDER.length) || "index.html" : "none";
    readFile(join(import.meta.dirname, "../dist", file)).then(
      (bytes) => {
        sent.set(file, bytes.length);
        response
          .writeHead(200, { "content-type": TYPES[extname(file)] ?? "application/octet-stream" })
          .end(bytes);
      },
      () => response.writeHead(404).end(),
    );
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}${FOLDER}`;
  return { url, sent, close: () => server.close().closeAllConnections() };
}
