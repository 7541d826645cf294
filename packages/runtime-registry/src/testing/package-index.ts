import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/**
 * Serves a folder on loopback: its files by path, and its wheels as an index at `/simple`.
 * `login` is the `user:password` that it demands. It never answers for the package `stalled`.
 */
export async function serveIndex(folder: string, login?: string) {
  const requests: string[] = [];
  const denied: string[] = [];
  const server = createServer(({ url = "", headers }, response) => {
    requests.push(url);
    if (login && headers.authorization !== `Basic ${btoa(login)}`)
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    const name = /^\/simple\/([^/]+)/.exec(url)?.[1]?.replaceAll("-", "_");
    if (name === "stalled") return;
    if (name && denied.includes(name)) return response.writeHead(403).end();
    const links = readdirSync(folder)
      .filter((file) => file.startsWith(`${name}-`))
      .map((file) => `<a href="/${file}">${file}</a>`);
    if (links.length > 0)
      return response.writeHead(200, { "content-type": "text/html" }).end(links.join("\n"));
    try {
      response.end(readFileSync(join(folder, url)));
    } catch {
      response.writeHead(404).end();
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  const origin = `http://${login ? `${login}@` : ""}${host}`;
  return { host, origin, url: `${origin}/simple`, requests, denied };
}
