import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { sql } from "kysely";
import sqlite from "node-sqlite3-wasm";
import { describe, expect, onTestFinished, test } from "vitest";
import { storeSuite } from "../../../../packages/notebook-session/src/testing/store-suite.ts";
import { isAlive } from "../../../../packages/runtime-registry/src/testing/setup.ts";
import { postgresDatabases } from "../testing/postgres.ts";
import { bareVenv, sessionOf, shownBy, spawnDemo, tempDir, until } from "../testing/setup.ts";
import { notebookStore } from "./notebook-store.ts";
import { openDatabase } from "./open.ts";
import { registryStateStore } from "./registry-state.ts";

const durable = {
  "a SQLite file": () => join(tempDir(), "new folder", "demo.db"),
  PostgreSQL: postgresDatabases(),
};

describe.each(Object.entries({ memory: () => undefined, ...durable }))("in %s", (_, locate) => {
  async function open(context) {
    const db = await openDatabase(await locate(context));
    onTestFinished(() => db.destroy());
    return db;
  }

  storeSuite("the store", async (context) => notebookStore(await open(context)));

  test("the registry's state loses no concurrent write", async (context) => {
    const state = registryStateStore(await open(context));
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
    await first.call("POST", "/runtimes/enable", { runtime: bareVenv() });
    const { id, run, send, printing } = await sessionOf(first);
    const finished = await run("import os, time\nkept = 42\nos.getpid()");
    await send("print(1, flush=True)\ntime.sleep(600)");
    await printing();
    await first.stop("SIGKILL");
    await until(() => !isAlive(Number(shownBy(finished))));

    const second = await sessionOf(await spawnDemo(args), id);
    expect(await second.call("GET", "cells?numbers=1,2")).toMatchObject([
      finished,
      { status: "interrupted", code: expect.stringContaining("sleep") },
    ]);
    expect(await second.call("GET", "notebook")).toMatchObject({
      variablesLost: "The demo stopped before it had saved the variables.",
      bindings: { python: { runtimeId: finished.target.runtimeId } },
    });
    await second.call("POST", "replay");
    expect(shownBy(await second.run("kept"))).toBe("42");
  });

  test("a database from a newer version is refused untouched", async (context) => {
    const location = await locate(context);
    const db = await openDatabase(location);
    await sql`insert into kysely_migration values ('9999', '2030-01-01')`.execute(db);
    await db.destroy();

    const snapshot = async () => {
      if (existsSync(location)) return readFileSync(location).toString("base64");
      const client = new (await import("pg")).Client(location);
      await client.connect();
      return (await client.query("select * from instance").finally(() => client.end())).rows;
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

test("only its owner can read a database file or its log, even an older one", async () => {
  const file = join(tempDir(), "demo.db");
  for (const _ of ["new", "older"]) {
    const db = await openDatabase(file);
    const modes = [file, `${file}-wal`].map((path) => statSync(path).mode & 0o777);
    await db.destroy();
    expect(modes).toEqual([0o600, 0o600]);
    chmodSync(file, 0o644);
  }
});
