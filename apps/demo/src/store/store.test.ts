import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { validateTrajectory } from "@benchwork/atif-export";
import { Kysely, Migrator, sql } from "kysely";
import sqlite from "node-sqlite3-wasm";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { isAlive } from "../../../../packages/runtime-registry/src/testing/setup.ts";
import { createApp } from "../server/app.ts";
import { postgresDatabases } from "../testing/postgres.ts";
import { demoFile, handleOf, PYTHON, spawnDemo, tempDir, testDemo } from "../testing/setup.ts";
import { up } from "./format-0001.ts";
import { isPostgresUrl, openDatabase } from "./open.ts";
import { postgresDialect } from "./postgres.ts";
import { registryStateStore } from "./registry-state.ts";
import { insertSession, SessionStore } from "./session-store.ts";
import { sqliteDialect } from "./sqlite.ts";

const running = (branchId, code) => ({
  branchId,
  code,
  cellType: "code",
  language: "python",
  outcome: "running",
});

const durable = {
  "a SQLite file": () => join(tempDir(), "new folder", "demo.db"),
  PostgreSQL: postgresDatabases(),
};

describe.each(Object.entries({ memory: () => undefined, ...durable }))("in %s", (_, locate) => {
  async function open(context) {
    const db = await openDatabase(await locate(context));
    onTestFinished(() => db.destroy());
    await insertSession(db, "s");
    return { db, store: new SessionStore(db, "s") };
  }

  test("any text comes back as it went in", async (context) => {
    const { store } = await open(context);
    const text = "nul\0 lone\ud800 '); drop table cells; -- é😀\r\n";
    const cell = { ...(await store.cells.add(running("s", text))), outcome: "ok" };
    const jupyterOutputs = [{ output_type: "stream", name: "stdout", text }];
    const displayUpdates = [{ displayId: text, data: {}, metadata: {} }];
    // Twice, as after an answer that was lost.
    await store.cells.finish(cell, { jupyterOutputs, displayUpdates });
    await store.cells.finish(cell, { jupyterOutputs, displayUpdates });
    const addMessage = store.messageWriter("s", { kind: "question", text });
    expect([await addMessage(), await addMessage()]).toEqual([0, 0]);
    expect(await store.cells.list()).toEqual([cell]);
    expect(await store.cells.outputs(1)).toEqual(jupyterOutputs);
    expect(await store.cells.outputs(1, 10)).toBeNull();
    expect(await store.cells.displayUpdates(1)).toEqual(displayUpdates);
    expect(await store.messages("s")).toMatchObject([{ seq: 0, text }]);
  });

  test("concurrent writers get distinct numbers, counted for each session", async (context) => {
    const { db, store } = await open(context);
    await insertSession(db, "other");
    await new SessionStore(db, "other").cells.add(running("other", "0"));
    const forty = Array.from({ length: 40 }, (_, at) => at);
    await Promise.all([
      ...forty.map(() => store.cells.add(running("s", "1"))),
      ...forty.map(() => store.addMessage("s", { kind: "event", text: "" })),
    ]);
    expect((await store.cells.outlines()).map((cell) => cell.revision - 1)).toEqual(forty);
    expect((await store.messages()).map((message) => message.seq)).toEqual(forty);
  });

  test("a branch change is saved whole or not at all", async (context) => {
    const { store } = await open(context);
    const k1 = { id: "k1", branchId: "s", cellCursor: 0, messageCursor: 0, cellCount: 0 };
    const change = { branch: { id: "s", headId: "k1" }, event: { kind: "event", text: "" } };
    await expect(store.saveChange({ ...change, checkpoints: [k1, k1] })).rejects.toThrow();
    expect(await store.checkpoints()).toEqual([]);
    await store.saveChange({ ...change, checkpoints: [k1] });
    expect(await store.branches()).toEqual([change.branch]);
  });

  test("the registry's state loses no concurrent write", async (context) => {
    const state = registryStateStore((await open(context)).db);
    const add = () => state.update("n", (current) => String(Number(current ?? 0) + 1));
    await Promise.all(Array.from({ length: 20 }, add));
    await expect(state.update("n", () => JSON.parse("{"))).rejects.toThrow(SyntaxError);
    expect(await state.read("n")).toBe("20");
    await state.update("n", () => undefined);
    expect(await state.read("n")).toBeUndefined();
  });
});

describe.each(Object.entries(durable))("in %s", (_, locate) => {
  test("kill -9 loses no finished cell and leaves no kernel", async (context) => {
    const data = tempDir();
    const args = ["--db", await locate(context), "--data", data];
    const first = await spawnDemo(args);
    await expect(spawnDemo(args)).rejects.toThrow("database_in_use");
    await first.call("POST", "/runtimes/enable", { runtime: PYTHON });
    const { id } = await first.call("POST", "/sessions");
    const run = ({ call }, code) =>
      call("POST", `/sessions/${id}/cells`, { language: "python", code });
    const finished = await run(first, "import os, time\nkept = 42\nos.getpid()");
    run(first, "open('started', 'w')\ntime.sleep(600)").catch(() => {});
    await vi.waitUntil(() => existsSync(join(data, "workspaces", id, "started")), 30_000);
    await first.stop("SIGKILL");
    await vi.waitUntil(() => !isAlive(Number(finished.outputs[0].text)), 30_000);

    const second = await spawnDemo(args);
    expect(await second.call("GET", `/sessions/${id}/cells?revisions=1,2`)).toMatchObject([
      finished,
      { outcome: "interrupted", code: expect.stringContaining("sleep") },
    ]);
    expect(await second.call("GET", `/sessions/${id}/notebook`)).toMatchObject({
      variablesLost: "restart",
      bindings: { python: { runtimeId: finished.receipt.runtimeId } },
    });
    await second.call("POST", `/sessions/${id}/replay`);
    expect(await run(second, "kept")).toMatchObject({ revision: 3, outputs: [{ text: "42" }] });
  });

  test("a database from a newer version is refused untouched", async (context) => {
    const location = await locate(context);
    const db = await openDatabase(location);
    await insertSession(db, "s");
    await new SessionStore(db, "s").cells.add(running("s", "1"));
    await sql`insert into kysely_migration values ('9999', '2030-01-01')`.execute(db);
    await db.destroy();

    const snapshot = async () => {
      if (existsSync(location)) return readFileSync(location).toString("base64");
      const client = new (await import("pg")).Client(location);
      await client.connect();
      return (await client.query("select * from cells").finally(() => client.end())).rows;
    };
    const before = await snapshot();
    await expect(openDatabase(location)).rejects.toMatchObject({ code: "newer_database" });
    expect(await snapshot()).toEqual(before);
  });
});

test("a file that is no database is refused untouched", async () => {
  const file = join(tempDir(), "notes.txt");
  writeFileSync(file, "my notes\n".repeat(100));
  await expect(openDatabase(file)).rejects.toMatchObject({ code: "database_unavailable" });
  expect(readFileSync(file, "utf8")).toBe("my notes\n".repeat(100));
});

test("another program's database, or a folder, is refused and nothing is left beside it", async () => {
  const dir = tempDir();
  const [file, folder] = [join(dir, "data.db"), join(dir, "folder")];
  mkdirSync(folder);
  const other = new sqlite.Database(file);
  other.exec("create table tides (height)");
  other.close();
  const before = readFileSync(file);
  await expect(openDatabase(file)).rejects.toMatchObject({ code: "foreign_database" });
  await expect(openDatabase(folder)).rejects.toMatchObject({ code: "database_unavailable" });
  expect(readFileSync(file).equals(before)).toBe(true);
  expect(readdirSync(dir)).toEqual(["data.db", "folder"]);
});

/** The fixture itself, or its rows in a PostgreSQL database of the same format. */
async function format0001(location) {
  const file = join(tempDir(), "demo.db");
  copyFileSync(demoFile("fixtures/format-0001.db"), file);
  if (!isPostgresUrl(location)) return file;
  const from = new Kysely({ dialect: sqliteDialect(file) });
  const to = new Kysely({ dialect: postgresDialect(location, "") });
  const provider = { getMigrations: async () => ({ "0001": { up } }) };
  await new Migrator({ db: to, provider }).migrateToLatest();
  const tables = "sessions branches checkpoints cells figures messages turns registryState";
  for (const table of tables.split(" ")) {
    await to
      .insertInto(table)
      .values(await from.selectFrom(table).selectAll().execute())
      .execute();
  }
  await Promise.all([from.destroy(), to.destroy()]);
  return location;
}

test.for(Object.keys(durable))("format 0001 opens whole in %s", async (kind, context) => {
  const db = await format0001(await durable[kind](context));
  const demo = await testDemo({ db, dataDir: tempDir() });
  const [{ id }] = await demo.sessions.list();
  const { view, exported, trajectory } = handleOf(demo, id);
  expect(await view()).toMatchObject({
    revisions: [1, 2, 3, 4, 7],
    branches: [{ cellCount: 5 }, { id: "medians", cellCount: 5 }],
    inputs: [{ name: "sample-tides.csv" }],
    bindings: { python: { language: "python" } },
  });
  const app = await createApp(demo, "t", demoFile("dist/web"));
  const get = async (path) =>
    (
      await app.request(`/api/sessions/${id}/${path}`, { headers: { authorization: "Bearer t" } })
    ).json();

  // The routes give back exactly what format 0001 stored.
  const old = new Kysely({ dialect: sqliteDialect(await format0001("")) });
  onTestFinished(() => old.destroy());
  for (const { revision, body } of await old.selectFrom("cells").selectAll().execute()) {
    expect(await get(`cells?revisions=${revision}`)).toMatchObject([JSON.parse(body)]);
  }
  const { name, body } = await old.selectFrom("figures").selectAll().executeTakeFirstOrThrow();
  expect(await get(`figures/${name}`)).toEqual(JSON.parse(body));
  expect(await get("questions")).toMatchObject([{ answer: { success: true } }]);

  expect(JSON.parse(await exported("python")).cells.map((cell) => cell.execution_count)).toEqual([
    1, 2, 3, 4, 7,
  ]);
  const document = await trajectory();
  expect(document.steps).toHaveLength(23);
  expect(validateTrajectory(document, { strict: true }).findings).toEqual([]);
  expect(await demo.sessions.get(id).store.cells.add(running(id, "1"))).toMatchObject({
    revision: 8,
    number: 8,
  });
});
