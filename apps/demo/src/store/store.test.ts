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
import { sql } from "kysely";
import sqlite from "node-sqlite3-wasm";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { isAlive } from "../../../../packages/runtime-registry/src/testing/setup.ts";
import { sessionTrajectory } from "../session/trajectory.ts";
import { postgresDatabases } from "../testing/postgres.ts";
import { demoFile, PYTHON, spawnDemo, tempDir, testDemo } from "../testing/setup.ts";
import { openDatabase } from "./open.ts";
import { registryStateStore } from "./registry-state.ts";
import { insertSession, SessionStore } from "./session-store.ts";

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
    const started = await store.startCell("s", "r", text);
    const cell = { ...started, outcome: "ok", outputs: [{ type: "result", text }] };
    await store.finishCell(cell, new Map([["f.svg", { mimeType: "image/svg+xml", data: text }]]));
    await store.addMessage("s", { kind: "question", text });
    expect(await store.cells()).toEqual([cell]);
    expect((await store.figure("f.svg")).data).toBe(text);
    expect(await store.messages("s")).toMatchObject([{ seq: 0, text }]);
  });

  test("concurrent writers get distinct numbers, counted for each session", async (context) => {
    const { db, store } = await open(context);
    await insertSession(db, "other");
    await new SessionStore(db, "other").startCell("other", "python", "0");
    const forty = Array.from({ length: 40 }, (_, at) => at);
    await Promise.all([
      ...forty.map(() => store.startCell("s", "python", "1")),
      ...forty.map(() => store.addMessage("s", { kind: "event", text: "" })),
    ]);
    expect((await store.cellOutlines()).map((cell) => cell.revision - 1)).toEqual(forty);
    expect((await store.messages()).map((message) => message.seq)).toEqual(forty);
  });

  test("a branch change is saved whole or not at all", async (context) => {
    const { store } = await open(context);
    const k1 = { id: "k1", branchId: "s", cellCursor: 0, messageCursor: 0, cellCount: 0 };
    const change = { branch: { id: "s", headId: "k1" }, description: "" };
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
    await new SessionStore(db, "s").startCell("s", "python", "1");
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

test("a database of format 0001 opens whole", async () => {
  const dataDir = tempDir();
  const db = join(dataDir, "demo.db");
  copyFileSync(demoFile("fixtures/format-0001.db"), db);
  const { sessions } = await testDemo({ db, dataDir });
  const session = sessions.get((await sessions.list())[0].id);
  expect(await session.view()).toMatchObject({
    revisions: [1, 2, 3, 4, 7],
    branches: [{ cellCount: 5 }, { id: "medians", cellCount: 5 }],
    inputs: [{ name: "sample-tides.csv" }],
    bindings: { python: { language: "python" } },
  });
  expect((await session.store.figure("figure-3-1.svg")).data).toContain("Saltmere");
  expect(await session.questions.list()).toMatchObject([{ answer: { success: true } }]);
  const { trajectory } = await sessionTrajectory(session.store);
  expect(trajectory.steps).toHaveLength(23);
  expect(validateTrajectory(trajectory, { strict: true }).findings).toEqual([]);
});
