import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { startKernel } from "../../kernels/index.ts";
import { hashOf } from "../../machine/chunks.ts";
import { workspaceSession } from "../../testing/sessions.ts";
import {
  contentOf,
  PACKAGE,
  scratch,
  setup,
  textOf,
  until,
  venv,
  write,
} from "../../testing/setup.ts";

const filesIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());

test("after random cells and moves, the state is what it was at that point", async () => {
  const { run, session, cwd } = await workspaceSession("bare Python");
  const [name, path] = [fc.constantFrom("a", "b", "c"), fc.constantFrom("x", "y", "x/z", "é")];
  const cell = fc
    .tuple(name, name, path, fc.nat(10))
    .map(([one, other, file, kind]) =>
      [
        `${one} = [random.random()]`,
        `${one} = ${other}`,
        `${one}.append(${other})`,
        `${one}.append(os.urandom(2)); 1 / 0`,
        `del ${one}`,
        `${one} = [lambda held=${other}: held]`,
        `os.environ['MINE'] = str(random.random())`,
        `pathlib.Path('${file}').write_text(os.urandom(4).hex())`,
        `shutil.rmtree('${file}', True); os.unlink('${file}')`,
        `os.makedirs('${file}')`,
        `os.symlink('y', '${file}')`,
      ].at(kind),
    );
  const describe = `def describe(value, seen):
  if callable(value): return describe(value(), seen)
  if not isinstance(value, list): return value
  if id(value) in seen: return seen[id(value)]
  seen[id(value)] = len(seen)
  return [describe(each, seen) for each in value]`;
  const look =
    "describe([globals().get(k) for k in 'abc'], {}), hash(random.getstate()[1]), os.getenv('MINE')";
  const state = async () => [textOf(await run(look)), contentOf(cwd)];
  await run(`import os, pathlib, random, shutil\na = []; b = []; c = a\n${describe}`);
  const points = [{ ...(await session.snapshot({ files: true })), state: await state() }];
  expect(points[0].state[0]).toMatch(/^\(\[\[], \[], 1]/);

  const steps = fc.array(fc.tuple(fc.array(cell, { minLength: 1, maxLength: 6 }), fc.nat()), {
    minLength: 2,
    maxLength: 4,
  });
  await fc.assert(
    fc.asyncProperty(steps, async (moves) => {
      for (const [cells, choice] of moves) {
        for (const code of cells) await run(code);
        const [left, target] = [await state(), points[choice % points.length]];
        const result = await session.restore(target.id);
        expect(result).toMatchObject({ ok: true, skipped: [] });
        expect(await state()).toEqual(target.state);
        points.push({ id: result.previous.id, state: left });
        if (choice % 5 === 0 && points.length > 2)
          await session.deleteSnapshots([points.shift().id]);
      }
    }),
    { seed: 16, numRuns: 6, endOnFailure: true },
  );
});

test("a restore writes through no link, and leaves alone what it has no copy of", async () => {
  const { session, cwd } = await workspaceSession("bare Python");
  const outside = scratch();
  for (const file of ["data/a.csv", "note", "project/main.py", ".git/HEAD"])
    write(join(cwd, file), "old", 0o755);
  const [before, { id }] = [contentOf(cwd), await session.snapshot({ files: true })];
  write(join(outside, "a.csv"), "outside");
  for (const name of ["data", "note"]) rmSync(join(cwd, name), { recursive: true });
  symlinkSync(outside, join(cwd, "data"));
  symlinkSync(join(outside, "a.csv"), join(cwd, "note"));
  for (const file of [".git/HEAD", "new/.venv/pyvenv.cfg", "new/gone", "project/pyvenv.cfg"])
    write(join(cwd, file), "new");
  const [left, result] = [contentOf(cwd), await session.restore(id, { force: true })];
  expect(result).toMatchObject({ ok: true, skipped: [] });
  expect(contentOf(cwd)).toEqual({
    ...before,
    ".git": left[".git"],
    project: left.project,
    new: { ".venv": left.new[".venv"] },
  });
  expect(contentOf(outside)).toEqual({ "a.csv": "420 outside" });
  await session.restore(result.previous.id);
  expect(contentOf(cwd)).toEqual(left);
});

test("variables and files come back apart, and an open file cannot spoil them", async () => {
  const { run, session, cwd } = await workspaceSession("bare Python");
  write(join(cwd, "log"), "old");
  await run("x = 1");
  const { id } = await session.snapshot({ files: true });
  await run("x = 2; log = open('log', 'a'); log.write('unflushed'); open('new', 'w').close()");
  expect(await session.restore(id, { variables: false })).toMatchObject({
    restored: { variables: false, files: true },
  });
  expect([textOf(await run("x")), readdirSync(cwd)]).toEqual(["2", ["log"]]);
  write(join(cwd, "new"), "");
  expect(await session.restore(id, { files: false })).toMatchObject({
    previous: { skipped: [{ name: "log" }] },
  });
  expect([textOf(await run("x")), contentOf(cwd)]).toEqual(["1", { log: "420 old", new: "420 " }]);
});

test.for([
  ["bare Python", false, "import os; x = os.urandom(5 * 2**20)", "y = 2"],
  ["bare Python", true, "import os; x = os.urandom(5 * 2**20)", "y = 2"],
  ["R with repr", false, "x <- runif(7e5)", "a <- 2"],
])(
  "%s, sandbox %s: data is stored once, checked, limited and freed",
  async ([driver, sandbox, big, small], context) => {
    const { run, session, root, cwd } = await workspaceSession(
      driver,
      { sandbox, maxSnapshotBytes: 8e6 },
      {},
      context,
    );
    await run(big);
    const first = await session.snapshot({ files: true });
    expect(first.addedBytes).toBeGreaterThan(5e6);
    const { kernelId } = await run(small);
    const second = await session.snapshot();
    expect(second.addedBytes).toBeLessThan(50_000);
    expect(await session.snapshot()).toMatchObject({ addedBytes: 0 });

    write(join(cwd, "large"), Buffer.alloc(4e6));
    const stored = filesIn(root);
    expect(await session.snapshot({ files: true })).toMatchObject({ skipped: [{ name: "large" }] });
    write(join(cwd, "large"), "kept");

    write(
      stored.find((path) => statSync(path).size === 2 ** 20),
      Buffer.alloc(2 ** 20),
    );
    expect(await session.restore(first.id)).toMatchObject({ code: "SNAPSHOT_DAMAGED" });
    expect([await run(""), readdirSync(cwd)]).toMatchObject([{ kernelId }, ["large"]]);
    const third = await session.snapshot();
    await session.restart();
    expect(await session.restore(third.id)).toMatchObject({ ok: true });
    write(
      stored.find((path) => path.endsWith(second.id)),
      "{}",
    );
    expect(await session.restore(second.id)).toMatchObject({ code: "SNAPSHOT_DAMAGED" });

    expect((await session.deleteSnapshots([first.id])).freedBytes).toBeLessThan(50_000);
    expect(await session.restore(first.id)).toMatchObject({ code: "SNAPSHOT_NOT_FOUND" });
    expect((await session.deleteSnapshots()).freedBytes).toBeGreaterThan(5e6);
    expect([await session.snapshots(), filesIn(join(root, "snapshots"))]).toEqual([[], []]);
  },
);

test("another runtime, or another version of a package, is refused", async () => {
  const { run, session, registry, interpreter } = await workspaceSession("bare Python");
  const site = textOf(await run("import site; print(site.getsitepackages()[0], end='')"));
  const install = (name, version) => {
    write(join(site, `${name}.dist-info/METADATA`), `Name: ${name}\nVersion: ${version}\n`);
    write(join(site, `${name}.py`), `__version__ = '${version}'`);
  };
  install("lib", "1");
  await run("import lib");
  const { id } = await session.snapshot();
  install("other", "1");
  await run("1");
  expect(await session.restore(id)).toMatchObject({ ok: true });
  install("lib", "22");
  await run("1");
  const stale = await session.snapshot();
  const { kernelId } = await run("1");
  for (const each of [id, stale.id])
    expect(await session.restore(each)).toMatchObject({
      code: "SNAPSHOT_INCOMPATIBLE",
      error: expect.stringContaining("lib was 1, and is 22"),
    });
  expect(await run("lib")).toMatchObject({ ok: true, kernelId });
  await session.switch("python", (await registry.enable(venv(scratch()))).envId);
  expect(await session.restore(id)).toMatchObject({
    code: "SNAPSHOT_INCOMPATIBLE",
    error: expect.stringContaining(interpreter),
  });
});

test("a snapshot enters the sandbox freely, and leaves it only on trust", async (context) => {
  const { run, session } = await workspaceSession("bare Python", { sandbox: true }, {}, context);
  await session.confine({ sandbox: false });
  await run("x = 1");
  const outside = await session.snapshot();
  await session.confine({ sandbox: true });
  expect(await session.restore(outside.id)).toMatchObject({ ok: true });
  expect(await run("x += 1")).toMatchObject({ ok: true, freshKernel: false });
  const inside = await session.snapshot();
  for (const sandbox of [{ network: true }, false]) {
    await session.confine({ sandbox });
    expect(await session.restore(inside.id)).toMatchObject({ code: "SNAPSHOT_UNTRUSTED" });
  }
  expect(await session.restore(inside.id, { trust: true })).toMatchObject({ ok: true });
  expect(textOf(await run("x"))).toBe("2");
});

test("a stored snapshot of format 1 opens whole", async () => {
  const { run, session, cwd, root } = await workspaceSession("bare Python");
  await run("pass");
  const folder = join(root, "snapshots", hashOf("s"));
  const own = JSON.parse(readFileSync(join(folder, (await session.snapshot()).id), "utf8"));
  cpSync(join(PACKAGE, "fixtures/snapshot-v1"), folder, { recursive: true });
  // A snapshot fits only its own runtime. This one has no bytecode, so any Python can stand in.
  const manifest = JSON.parse(readFileSync(join(folder, "manifest.json"), "utf8"));
  const { runtimeId, version } = own.kernels.python;
  Object.assign(manifest.kernels.python, { runtimeId, version });
  const id = hashOf(JSON.stringify(manifest)).slice(0, 16);
  write(join(folder, id), JSON.stringify(manifest));

  expect(await session.restore(id)).toMatchObject({ ok: true, skipped: [{ name: "lazy" }] });
  const look = "point.rows is rows, rows, point.count, done.name, os.environ['MINE'], sys.path";
  expect(textOf(await run(look))).toBe("(True, [1, 2], 1, 'out/note.txt', 'é', ['', '/srv/lib'])");
  expect(contentOf(cwd)).toEqual({ link: "-> out/note.txt", out: { "note.txt": "420 kept" } });
  expect(await session.savedFiles(id)).toContainEqual({
    path: "out/note.txt",
    size: 4,
    saved: true,
  });

  // It has no stamps, so only a file that a cell has made since is known to be the session's work.
  await run("open('made', 'w').close()");
  for (const file of ["out/note.txt", "by hand"]) write(join(cwd, file), "person");
  expect(await session.restore(id)).toMatchObject({ left: ["by hand", "out/note.txt"] });
  expect(readdirSync(cwd)).toEqual(["by hand", "link", "out"]);
});

test("a value that does not load is named, and costs only those that hold it", async () => {
  const { run, session } = await workspaceSession("bare Python");
  await run(`class Brittle:
  def __setstate__(self, state): raise ValueError('no')
  def __getattr__(self, name): return getattr(self.x, name)
first = [1]; bad = Brittle(); bad.x = first; holder = [bad]; last = [first, Brittle, 'x']`);
  const { id } = await session.snapshot();
  await session.restart();
  expect(await session.restore(id)).toMatchObject({
    ok: true,
    skipped: [
      { name: "bad", reason: expect.stringContaining("ValueError: no") },
      { name: "holder" },
    ],
  });
  expect(textOf(await run("last[0] is first, last[2], 'bad' in globals()"))).toBe(
    "(True, 'x', False)",
  );
});

test("cancelling a snapshot keeps the kernel, and a kernel without snapshots says so", async () => {
  const { run, session, cwd } = await workspaceSession("bare Python");
  await run(
    "import time\nclass Slow:\n  def __reduce__(self): open('begun', 'w'); time.sleep(60)\nslow = Slow()",
  );
  const cancel = new AbortController();
  const saving = session.snapshot({ signal: cancel.signal });
  await until(() => expect(existsSync(join(cwd, "begun"))).toBe(true));
  cancel.abort();
  expect([await saving, await run("slow"), await session.snapshots()]).toMatchObject([
    { code: "ABORTED" },
    { ok: true },
    [],
  ]);

  async function plainKernel(launch) {
    const kernel = await startKernel(launch);
    return {
      state: "idle",
      exited: kernel.exited,
      execute: (code) => kernel.execute(code),
      stop: () => kernel.stop(),
    };
  }
  const plain = await workspaceSession("bare Python", {}, { startKernel: plainKernel });
  await plain.run("1");
  expect(await plain.session.snapshot()).toMatchObject({ code: "SNAPSHOT_UNSUPPORTED" });
  expect(await plain.session.snapshot({ variables: false, files: true })).toMatchObject({
    ok: true,
  });
});

test("snapshots outlast a host that is killed while it saves", async () => {
  const { dir, root, registry } = await setup();
  const cwd = join(dir, "work");
  mkdirSync(cwd);
  await registry
    .session("s", { cwd })
    .bind("python", (await registry.enable(venv(join(dir, "a")))).envId);
  const program = `
    import { openRegistry } from "./dist/index.js";
    import { startKernel } from "./dist/kernel.js";
    const session = (await openRegistry({ root: process.argv[1], startKernel })).session("s", { cwd: process.argv[2] });
    for (let round = 0; ; round++) {
      await session.run("python", "import os; x = os.urandom(2**22); _ = open('copy', 'wb').write(x)");
      if (round === 2) console.log("saving");
      await session.snapshot({ files: true });
    }`;
  const host = spawn(process.execPath, ["--input-type=module", "-e", program, root, cwd], {
    cwd: PACKAGE,
    env: { TMPDIR: scratch() },
  });
  await once(host.stdout, "data");
  host.kill("SIGKILL");
  await once(host, "exit");
  const session = registry.session("s");
  const snapshots = await session.snapshots();
  expect(snapshots.length).toBeGreaterThanOrEqual(2);
  for (const { id } of snapshots) {
    await session.restore(id);
    expect(textOf(await session.run("python", "x == open('copy', 'rb').read()"))).toBe("True");
  }
  await session.close({ forget: true });
  expect(readdirSync(join(root, "snapshots"))).toEqual([]);
});
