import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  linkSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  watch,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { orNone } from "../../machine/process-tree.ts";
import { Listing, stampOf } from "../../machine/workspace/listing.ts";
import { workspaceSession } from "../../testing/sessions.ts";
import { contentOf, PACKAGE, scratch, venv, write } from "../../testing/setup.ts";

const FILES = { variables: false, files: true };
const writes = (...names) =>
  `for name in ${JSON.stringify(names)}:\n  with open(name, 'w') as file: file.write('cell')`;

async function withFiles(names, options = {}) {
  const made = await workspaceSession("bare Python", options);
  const put = (name, text = "old") => write(join(made.cwd, name), text);
  for (const name of names) put(name);
  const reopen = async (cwd = made.cwd) => {
    await made.registry.session("s").close();
    return made.registry.session("s", { cwd });
  };
  return { ...made, put, reopen };
}

test("a cell's changes are told from everyone else's", async () => {
  const { session, put, cwd } = await withFiles(["a", "d/b", "d/c"]);
  expect(await session.changedByOthers()).toEqual(["a", "d/b", "d/c"]);
  put("by hand");
  const code = `import shutil; shutil.rmtree('d')\n${writes("a", "é")}\n1 / 0`;
  expect((await session.run("python", code, { trackFiles: true })).files).toEqual({
    created: ["é"],
    changed: ["a"],
    deleted: ["d/b", "d/c"],
  });
  rmSync(join(cwd, "a"));
  expect(await session.changedByOthers()).toEqual(["a", "by hand"]);
  expect(await session.changedByOthers()).toEqual([]);
});

test.for([false, true])("a restore leaves other people's work, reopened: %s", async (reopened) => {
  const made = await withFiles(["ours", "edited", "before", "after", "deleted"]);
  const { put, cwd, run } = made;
  const { id } = await made.session.snapshot(FILES);
  put("before", "person");
  await run(`import os; os.mkdir('out')\n${writes("ours", "before", "after", "out/a", "out/b")}`);
  const session = reopened ? await made.reopen() : made.session;
  await session.run("python", writes("later"));
  for (const name of ["edited", "after", "out/b", "new"]) put(name, "person");
  rmSync(join(cwd, "deleted"));
  const replaced = contentOf(cwd);

  const { left, skipped, previous } = await session.restore(id);
  expect([left, skipped]).toEqual([["after", "before", "deleted", "edited", "new", "out/b"], []]);
  const { later, ...kept } = replaced;
  const restored = { ...kept, ours: "420 old", out: { b: "420 person" } };
  expect(contentOf(cwd)).toEqual(restored);
  expect(await session.restore(previous.id)).toMatchObject({ left: [] });
  expect(contentOf(cwd)).toEqual(replaced);
  await session.restore(id);
  expect(contentOf(cwd)).toEqual(restored);
});

test("someone's file is still theirs after a cell has moved it", async () => {
  const { session, put, run, cwd } = await withFiles([]);
  const { id } = await session.snapshot(FILES);
  put("notes", "person");
  await run("import os; os.renames('notes', 'old/notes')");
  expect(await session.restore(id)).toMatchObject({ left: ["old/notes"] });
  expect(contentOf(cwd)).toEqual({ old: { notes: "420 person" } });
});

test("a snapshot's files do not go into another workspace", async () => {
  const { session, reopen } = await withFiles(["a"]);
  const { id } = await session.snapshot({ files: true });
  const other = scratch();
  write(join(other, "b"), "other");
  const moved = await reopen(other);
  expect(await moved.restore(id)).toMatchObject({ code: "SNAPSHOT_INCOMPATIBLE" });
  expect(await moved.restore(id, { files: false })).toMatchObject({ ok: true });
  expect(readdirSync(other)).toEqual(["b"]);
});

test("large and hidden files stay in place, and are named only if a cell changed them", async () => {
  const { session, cwd, run } = await withFiles(["d/a", "b", ".env", "huge"]);
  truncateSync(join(cwd, "huge"), 20e9);
  const { id, skipped } = await session.snapshot(FILES);
  expect(skipped).toMatchObject([{ name: "huge" }]);
  expect(await session.savedFiles(id)).toEqual([
    { path: ".env", size: 3, saved: false },
    { path: "b", size: 3, saved: true },
    { path: "d/a", size: 3, saved: true },
    { path: "huge", size: 20e9, saved: false },
  ]);
  const [all, some] = [scratch(), join(scratch(), "new")];
  await session.copyFiles(id, all);
  await session.copyFiles(id, some, ["d/a"]);
  const d = { a: "420 old" };
  expect([contentOf(all), contentOf(some)]).toEqual([{ b: "420 old", d }, { d }]);
  await expect(session.copyFiles(id, all)).rejects.toThrow("is not empty");
  await expect(session.copyFiles(id, scratch(), [".env"])).rejects.toThrow("no copy of .env");

  expect(await session.restore(id)).toMatchObject({ skipped: [], left: [] });
  await run(writes("huge", ".env"));
  expect((await session.restore(id)).skipped).toMatchObject([{ name: ".env" }, { name: "huge" }]);
});

test("a change behind a link is reported, and files beside a venv's come back", async () => {
  const { session, cwd, run } = await withFiles(["project/main.py"]);
  const data = scratch();
  write(join(data, "a.csv"), "old");
  symlinkSync(data, join(cwd, "data"));
  const before = await session.snapshot(FILES);
  venv(join(cwd, "project"));
  const after = await session.snapshot(FILES);
  expect(await session.restore(after.id)).toMatchObject({ skipped: [] });
  for (const { id } of [after, before]) {
    await run(writes("data/a.csv", "project/main.py"));
    expect(await session.restore(id)).toMatchObject({ skipped: [{ name: "data" }], left: [] });
    expect(contentOf(cwd).project).toMatchObject({ "main.py": "420 old", bin: {} });
  }
});

test("a restore that was killed halfway is taken back when the session is next used", async () => {
  const names = Array.from({ length: 300 }, (_, n) => `f${n + 100}`);
  const { session, cwd, root, run, put, reopen } = await withFiles(names);
  const first = contentOf(cwd);
  const { id } = await session.snapshot(FILES);
  await run(writes(...names));
  const replaced = contentOf(cwd);
  const program = `
    import { openRegistry } from "./dist/index.js";
    const [, root, cwd, id] = process.argv;
    await (await openRegistry({ root })).session("s", { cwd }).restore(id);`;
  const host = spawn(process.execPath, ["--input-type=module", "-e", program, root, cwd, id], {
    cwd: PACKAGE,
  });
  const watcher = watch(cwd, (_, name) => name === "f110" && host.kill("SIGKILL"));
  await once(host, "exit");
  watcher.close();
  expect(contentOf(cwd)).toMatchObject({ f110: "420 old", f399: "420 cell" });
  put("f100", "person");

  const next = await reopen();
  await next.run("python", "1");
  expect(contentOf(cwd)).toEqual({ ...replaced, f100: "420 person" });
  expect(await next.restore(id)).toMatchObject({ left: ["f100"] });
  expect(contentOf(cwd)).toEqual({ ...first, f100: "420 person" });
});

test("in a large workspace, a snapshot has the changes that raise no event", async () => {
  const names = Array.from({ length: 1100 }, (_, n) => `many/${n}`);
  const { session, run, cwd } = await withFiles([...names, "mapped", "-d/linked"]);
  await session.snapshot(FILES);
  await run("import mmap; file = open('mapped', 'r+b'); view = mmap.mmap(file.fileno(), 0)");
  await session.snapshot(FILES);
  await run("view[:] = b'new'");
  const elsewhere = join(scratch(), "link");
  linkSync(join(cwd, "-d/linked"), elsewhere);
  write(elsewhere, "new");
  const { id } = await session.snapshot(FILES);
  const copy = scratch();
  await session.copyFiles(id, copy, ["mapped", "-d/linked"]);
  expect(contentOf(copy)).toEqual({ mapped: "420 new", "-d": { linked: "420 new" } });
});

test("files are stored again after the snapshot that held them is deleted", async () => {
  const { session, cwd } = await withFiles(["a"]);
  await session.snapshot({ files: false });
  // An older file is not read again for its age alone.
  await sleep(50);
  const first = await session.snapshot(FILES);
  await session.deleteSnapshots([first.id]);
  const { id } = await session.snapshot(FILES);
  const copy = scratch();
  await session.copyFiles(id, copy);
  expect(contentOf(copy)).toEqual(contentOf(cwd));
});

test("in a large workspace, a quick look finds what a full one does", async () => {
  const root = scratch();
  for (let n = 0; n < 1100; n++) write(join(root, `many/${n}`), "");
  const quick = new Listing(root);
  onTestFinished(() => quick.close());
  const path = fc
    .array(fc.constantFrom("a", "b", "lib"), { minLength: 1, maxLength: 3 })
    .map((parts) => join(root, ...parts));
  const steps = [
    (at, other) => write(at, other),
    (at) => mkdirSync(at, { recursive: true }),
    (at) => rmSync(at, { recursive: true }),
    (at, other) => renameSync(at, other),
    (at, other) => symlinkSync(join(other, "absent"), at),
    (at) => write(join(at, "pyvenv.cfg"), ""),
    (at) => rmSync(join(at, "pyvenv.cfg")),
  ];
  async function compare() {
    const full = new Listing(root);
    await Promise.all([full.refresh(), quick.refresh({ quick: true })]);
    const stamps = (listing) =>
      listing.sorted().paths.map((path) => path + stampOf(listing.entries.get(path)));
    expect(stamps(quick).join("\n")).toBe(stamps(full).join("\n"));
  }
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(fc.constantFrom(...steps), path, path)), async (moves) => {
      for (const [step, at, other] of moves) orNone(() => step(at, other));
      await compare();
    }),
    { seed: 27, numRuns: 100, endOnFailure: true },
  );
  // More events than Linux queues, and then one that is dropped.
  for (let n = 0; n < 17_000; n++) utimesSync(join(root, `many/${n % 2}`), n, n);
  write(join(root, "last"), "");
  await compare();
});
