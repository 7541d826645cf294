import { linkSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import { expect, test } from "vitest";
import { postgresDatabases } from "../testing/postgres.ts";
import { bareVenv, sessionOf, shownBy, spawnDemo, tempDir, until } from "../testing/setup.ts";
import { openDatabase } from "./open.ts";

const postgres = postgresDatabases();
const WAIT_FOR_GO =
  "import os, time\nprint('up', flush=True)\nwhile not os.path.exists('go'): time.sleep(0.02)\n";

async function start(db, launcher) {
  const data = tempDir();
  const demo = await spawnDemo(["--db", db, "--data", data], {}, launcher);
  await demo.call("POST", "/runtimes/enable", { runtime: bareVenv() });
  const session = await sessionOf(demo);
  return { demo, ...session, workspace: join(data, "workspaces", session.id) };
}

test("a second demo is refused under any name of the file", async () => {
  const dir = tempDir();
  const [file, early, link, hard] = ["s.db", "early", "link", "hard"].map((name) =>
    join(dir, name),
  );
  symlinkSync(file, early);
  await spawnDemo(["--db", early, "--data", dir]);
  symlinkSync("s.db", link);
  linkSync(file, hard);
  for (const name of [file, link, hard]) {
    await expect(openDatabase(name)).rejects.toMatchObject({ code: "database_in_use" });
  }
});

test("a full disk fails an upload and keeps the old file", async () => {
  const ignoreSignal = join(tempDir(), "ignore.cjs");
  writeFileSync(ignoreSignal, "process.on('SIGXFSZ', () => {})");
  const launcher = [
    "bash",
    "-c",
    'ulimit -f 1000; exec "$@"',
    "-",
    process.execPath,
    "-r",
    ignoreSignal,
  ];
  const { call, run, workspace } = await start(join(tempDir(), "s.db"), launcher);
  await call("PUT", "files?name=a", "old");
  const failure = await call("PUT", "files?name=a&replace=true", "x".repeat(1_500_000));
  expect(failure).toMatchObject({ code: "EFBIG" });
  expect([readdirSync(workspace), readFileSync(join(workspace, "a"), "utf8")]).toEqual([
    ["a"],
    '"old"',
  ]);

  await run("import os\nprint(os.urandom(1_000_000).hex())");
  expect(await until(async () => (await call("GET", "progress")).unsaved)).toMatch(/disk/);
});

test("a restart of PostgreSQL loses no result, and the lock is taken again", async (context) => {
  const url = await postgres(context);
  const { call, send, run, printing, workspace } = await start(url);
  await send(`${WAIT_FOR_GO}6 * 7`);
  await printing();
  postgres.stop();
  writeFileSync(join(workspace, "go"), "");
  const unsaved = async () => (await call("GET", "progress")).unsaved;
  expect(await until(unsaved)).toContain("the database failed");
  expect(await call("POST", "checkpoints", {})).toMatchObject({
    error: expect.stringContaining("the database failed"),
  });

  postgres.start();
  await until(async () => !(await unsaved()));
  expect(shownBy((await call("GET", "cells?numbers=1"))[0])).toMatch(/^up\s+42/);
  expect(await run("1")).toMatchObject({ status: "ok" });
  await expect(openDatabase(url)).rejects.toMatchObject({ code: "database_in_use" });
});

test("a demo that lost its lock to another stops writing for good", async (context) => {
  const url = await postgres(context);
  const { demo, id } = await start(url);
  process.kill(demo.pid, "SIGSTOP");
  try {
    const admin = new pg.Client(url);
    await admin.connect();
    await admin.query(`select pg_terminate_backend(pid, 10000) from pg_stat_activity
      where datname = current_database() and pid <> pg_backend_pid()`);
    await admin.end();
    await (await openDatabase(url)).destroy();
  } finally {
    process.kill(demo.pid, "SIGCONT");
  }
  const rename = () => demo.call("PATCH", `/sessions/${id}`, { title: "Mine" });
  const refusal = await until(async () => {
    const { code, error } = await rename();
    return code === "database_in_use" && error;
  });
  expect(refusal).toContain("another demo has opened this database");
});
