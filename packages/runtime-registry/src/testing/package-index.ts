import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { onTestFinished } from "vitest";

/**
 * Serves a folder on loopback: its files by path, and its wheels as an index at `/simple`.
 * `login` is the `user:password` that it demands. It never answers for the package `stalled`.
 * `uploads` gives the time of each `name-version`.
 */
export async function serveIndex(folder: string, login?: string, uploads?: Record<string, string>) {
  const requests: string[] = [];
  const denied: string[] = [];
  const server = createServer(({ url = "", headers }, response) => {
    requests.push(url);
    if (login && headers.authorization !== `Basic ${btoa(login)}`)
      return response.writeHead(401, { "www-authenticate": "Basic" }).end();
    const name = /^\/simple\/([^/]+)/.exec(url)?.[1]?.replaceAll("-", "_");
    if (name === "stalled") return;
    if (name && denied.includes(name)) return response.writeHead(403).end();
    const own = readdirSync(folder).filter((file) => file.startsWith(`${name}-`));
    if (uploads && own.length > 0) {
      const files = own.map((filename) => ({
        ...{ filename, url: `/${filename}`, hashes: {} },
        "upload-time": uploads[filename.replace("-py3-none-any.whl", "")],
      }));
      response.writeHead(200, { "content-type": "application/vnd.pypi.simple.v1+json" });
      return response.end(JSON.stringify({ meta: { "api-version": "1.1" }, name, files }));
    }
    const links = own.map((file) => `<a href="/${file}">${file}</a>`);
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
