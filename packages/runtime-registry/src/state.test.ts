import { execFile } from "node:child_process";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { Servers } from "./discovery/remote/servers.ts";
import { readManifest, readReadyMarker } from "./environments/manifest.ts";
import { createFileStore, createMemoryStore, openRegistry } from "./index.ts";
import { fakeMachine, pythonAt, rAt, venvAt } from "./testing/fake-machine.ts";
import { boundSession, PACKAGE, readJson, scratch, setup, write } from "./testing/setup.ts";

const node = (program, argument) =>
  promisify(execFile)(process.execPath, ["-e", program, argument], { cwd: PACKAGE });

describe.for([
  ["memory", createMemoryStore],
  ["file", () => createFileStore(join(scratch(), "new"))],
])("the %s store", ([, open]) => {
  test("updates atomically, deletes, and writes nothing when the change throws", async () => {
    const store = open();
    expect(await store.read("a")).toBeUndefined();
    await Promise.all(
      Array.from({ length: 10 }, () => store.update("a", (text = "") => `${text}é`)),
    );
    await expect(store.update("a", () => JSON.parse("{"))).rejects.toThrow(SyntaxError);
    expect(await store.read("a")).toBe("é".repeat(10));
    await store.update("a", () => undefined);
    expect(await store.read("a")).toBeUndefined();
  });
});

test("processes on one root lose no write", async () => {
  const root = scratch();
  const program = `require("./dist/index.cjs").openRegistry({ root: process.argv[1] }).then(async (registry) => {
    for (let n = 0; n < 30; n++) await registry.register("/" + process.pid + "/" + n);
  })`;
  await Promise.all([1, 2, 3].map(() => node(program, root)));
  expect(readJson(join(root, "state/settings.json")).registeredPaths).toHaveLength(90);
  expect(readdirSync(join(root, "state"))).toEqual(["settings.json"]);
});

test("a writer killed while it holds the lock leaves the old document and blocks no one", async () => {
  const folder = scratch();
  const store = createFileStore(folder);
  await store.update("a", () => "old");
  const program = `require("./dist/index.cjs").createFileStore(process.argv[1]).update("a", () => process.kill(process.pid, "SIGKILL"))`;
  await expect(node(program, folder)).rejects.toMatchObject({ signal: "SIGKILL" });
  expect(readdirSync(folder)).toEqual([".lock", "a.json"]);
  await store.update("a", (text) => `${text} and new`);
  expect(await store.read("a")).toBe("old and new");
});

test("the file store leaves a host's own shutdown handler in charge", async () => {
  const program = `const alive = setInterval(() => {}, 1000);
    process.once("SIGTERM", () => setTimeout(() => (console.log("graceful"), clearInterval(alive)), 50));
    require("./dist/index.cjs").createFileStore(process.argv[1]).update("a", () => "a").then(() => process.kill(process.pid))`;
  expect(await node(program, scratch())).toMatchObject({ stdout: "graceful\n" });
});

test.for([
  ["cut short", '{"version": 1, "enab', "JSON"],
  ["empty", "", "JSON"],
  ["of another shape", '{"version": 1}', 'at "enablement"'],
  ["from a later release", '{"version": 2}', "format 2"],
  ["not UTF-8", Buffer.from("\ufeff{}", "utf16le"), "utf-8"],
])("settings that are %s refuse work and are kept", async ([, content, cause]) => {
  const { registry, session, root, python } = await boundSession();
  const file = write(join(root, "state/settings.json"), content);
  const unreadable = { code: "STATE_UNREADABLE" };
  expect(await session.run("python", "1")).toMatchObject({
    ...unreadable,
    error: expect.stringContaining(cause),
  });
  expect(await registry.createDefault("python")).toMatchObject(unreadable);
  for (const call of [
    registry.list,
    () => registry.enable(python),
    () => registry.register(python),
  ]) {
    await expect(call()).rejects.toMatchObject(unreadable);
  }
  expect(readFileSync(file)).toEqual(Buffer.from(content));
});

test("settings saved again by a Windows editor still open", async () => {
  const { session, root } = await boundSession();
  const file = join(root, "state/settings.json");
  write(file, `\ufeff${readFileSync(file, "utf8").replaceAll("\n", "\r\n\r\n")}`);
  expect(await session.run("python", "1")).toMatchObject({ status: "ok" });
});

test("a session that cannot be loaded does not fall back to the default", async () => {
  const { root, dir, python } = await boundSession();
  const name = readdirSync(join(root, "state")).find((each) => each.startsWith("session-"));
  const file = write(join(root, "state", name), "{");
  const session = (await setup({ buildDefaults: true }, dir)).registry.session("s");
  const refused = { code: "RUNTIME_SESSION_UNAVAILABLE", target: { selection: "unresolved" } };
  expect([
    await session.run("python", "1"),
    await session.install("python", ["x"]),
    await session.bind("python", python),
  ]).toMatchObject([refused, refused, refused]);
  expect(readFileSync(file, "utf8")).toBe("{");
});

test("format 1 of every stored file opens whole", async () => {
  const root = scratch();
  cpSync(join(PACKAGE, "fixtures/root-v1"), root, { recursive: true });
  const { enablement } = readJson(join(root, "state/settings.json"));
  const machine = fakeMachine(
    "linux",
    { HOME: "/h" },
    { ...pythonAt("/base"), ...venvAt("/srv/shop/.venv"), ...rAt("/srv/R") },
  );
  const registry = await openRegistry({ root, machine });
  expect(await registry.list()).toMatchObject([
    {
      envId: "/srv/shop/.venv/bin/python",
      enabled: true,
      installAuthorized: true,
      repairRequired: true,
    },
    { envId: "/srv/R/bin/R", enabled: true, installLibrary: "/srv/library", repairRequired: true },
  ]);
  expect(await registry.enablement()).toEqual(enablement);
  expect(await registry.session("shop").bindings()).toMatchObject({
    python: { label: "Python 3.12.1 (shop/.venv)", reason: "repair-required" },
  });
  expect(await readManifest(join(root, "envs/lab"))).toEqual(
    readJson(join(root, "envs/.manifests/lab.json")),
  );
  expect(await readReadyMarker(join(root, "envs/lab"))).toMatch(/^7c1d/);
});

test("a server list of format 1 opens whole", async () => {
  const servers = new Servers(createFileStore(join(PACKAGE, "fixtures/servers-v1")), {});
  const [address] = await servers.addresses();
  expect(address).toMatch(/\/user\/me$/);
  expect([
    await servers.byId("python", `${address}/kernelspecs/python3`),
    await servers.byId("r", `${address}/kernelspecs/ir`),
  ]).toMatchObject([
    { kind: "remote", label: expect.stringContaining("Python 3 (ipykernel)") },
    { kind: "remote", name: "ir" },
  ]);
});
