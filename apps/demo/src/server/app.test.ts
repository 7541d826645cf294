import { readdirSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { MAX_JSON_BYTES, MAX_UPLOAD_BYTES } from "../limits.ts";
import {
  bareVenv,
  demoFile,
  sessionOf,
  shownBy,
  spawnDemo,
  tempDir,
  testDemo,
} from "../testing/setup.ts";
import { createApp } from "./app.ts";

async function testApp() {
  const demo = await testDemo();
  const app = createApp(demo, "token", demoFile("dist/web"));
  const { id } = await demo.sessions.create();
  const send = (method, path, body, headers) =>
    app.request(path.replace(":id", id), {
      method,
      body: body?.constructor === Object ? JSON.stringify(body) : body,
      headers: { authorization: "Bearer token", "content-type": "application/json", ...headers },
    });
  return { app, send };
}

test("every API route needs the token", async () => {
  const { app, send } = await testApp();
  const routes = app.routes.filter(
    ({ method, path }) => method !== "ALL" && path.startsWith("/api"),
  );
  expect(routes.map((route) => route.path)).toContain("/api/sessions/:id/queue");
  routes.push({ method: "GET", path: "/api/names/api/walker/stats" });
  for (const { method, path } of routes) {
    for (const authorization of ["", "Bearer wrong"]) {
      const response = await send(method, path, undefined, { authorization });
      expect([path, response.status]).toEqual([path, 401]);
    }
  }
});

test.each([
  [200, { host: "127.0.0.1:4000", origin: "http://127.0.0.1:4000" }],
  [200, { host: "localhost:4000" }],
  [403, { host: "example.test" }],
  [403, { host: "127.0.0.1.example.test", origin: "http://127.0.0.1.example.test" }],
  [403, { host: "127.0.0.1:4000", origin: "http://127.0.0.1:4001" }],
  [403, { host: "127.0.0.1:4000", origin: "null" }],
])("answers %i to %o", async (status, headers) => {
  const { send } = await testApp();
  for (const path of ["/", "/api/sessions", "/api/names/api/walker/stats"]) {
    expect((await send("GET", path, undefined, headers)).status).toBe(status);
  }
});

test("bad requests get a status, a code and the cause", async () => {
  const { send } = await testApp();
  const base = "/api/sessions/:id";
  const cases = [
    [404, /no session/, "GET", "/api/sessions/nobody/notebook"],
    [404, /no such route/, "GET", "/api/nothing"],
    [404, /no such route/, "GET", "/api/names/nothing"],
    [400, /runId/, "PATCH", "/api/names/work", { a: {} }],
    [400, /JSON/, "POST", `${base}/queue`, "{"],
    [400, /language/, "POST", `${base}/queue`, { language: "julia", code: "1" }],
    [400, /no cell 9/, "DELETE", `${base}/cells/9`],
    [400, /nothing to hand over/, "POST", `${base}/hand-over`],
    [404, /no file/, "GET", `${base}/hand-over/..%2F..%2Fnames`],
    [400, /numbers/, "GET", `${base}/cells?numbers=1,x`],
    [400, /no checkpoint/, "POST", `${base}/fork`, { checkpointId: "k9" }],
    [400, /no revert to undo/, "POST", `${base}/undo`],
    [400, /python, r, markdown, bundle, html/, "GET", `${base}/downloads/pdf`],
    [400, /file name/, "PUT", `${base}/files?name=..%2Fa`, "x"],
    [413, /2 MiB/, "POST", `${base}/queue`, new Uint8Array(MAX_JSON_BYTES + 1)],
    [413, /50 MiB/, "PUT", `${base}/files?name=a`, new Uint8Array(MAX_UPLOAD_BYTES + 1)],
  ];
  for (const [status, cause, ...request] of cases) {
    const response = await send(...request);
    expect([response.status, await response.json()], request[1]).toEqual([
      status,
      { code: expect.any(String), error: expect.stringMatching(cause) },
    ]);
  }
  const large = new Uint8Array(MAX_JSON_BYTES + 1);
  expect((await send("PUT", `${base}/files?name=a`, large)).status).toBe(200);
});

test("the command serves on loopback, and leaves nothing if there was no work", async () => {
  const env = { TMPDIR: tempDir(), XDG_DATA_HOME: tempDir() };
  const { url, call, stop } = await spawnDemo([], env);
  expect(url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=\w{48}$/);
  expect((await fetch(url)).headers.get("content-security-policy")).toContain("default-src 'self'");
  await expect(spawnDemo(["--port", new URL(url).port], env)).rejects.toThrow("EADDRINUSE");
  await call("POST", "/sessions");
  expect(await stop("SIGINT")).toEqual([0, null]);
  expect([env.TMPDIR, `${env.XDG_DATA_HOME}/benchwork`].flatMap((dir) => readdirSync(dir))).toEqual(
    [],
  );
});

test("Ctrl+C saves the work in memory, and says how to reopen it", async () => {
  const env = { XDG_DATA_HOME: tempDir() };
  const first = await spawnDemo([], env);
  await first.call("POST", "/runtimes/enable", { runtime: bareVenv() });
  const { id, run } = await sessionOf(first);
  await run("kept = 42\nopen('kept', 'w').close()");
  expect(await first.stop("SIGINT")).toEqual([0, null]);
  const [, db, data] = /pnpm demo --db (\S+) --data (\S+)\n$/.exec(first.stderr());
  expect([data.startsWith(env.XDG_DATA_HOME), statSync(db).mode & 0o777]).toEqual([true, 0o600]);

  // A database finds its own folder in the user's data directory.
  const second = await sessionOf(await spawnDemo(["--db", db], env), id);
  expect(shownBy(await second.run("import os\nkept, os.listdir()"))).toBe("(42, ['kept'])");
});

test.for(["SIGTERM", "SIGHUP"])("%s saves it too", async (signal) => {
  const demo = await spawnDemo([]);
  const { id, call } = await sessionOf(demo);
  await call("PUT", "files?name=a", "kept");
  expect(await demo.stop(signal)).toEqual([0, null]);
  const reopened = await testDemo({ db: /--db (\S+)/.exec(demo.stderr())[1] });
  expect(reopened.sessions.list()).toMatchObject([{ id }]);
});
