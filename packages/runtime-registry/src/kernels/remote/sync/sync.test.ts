import { randomBytes } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
} from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { HUB, NEEDS_HUB, startHub } from "../../../testing/jupyter-hub.ts";
import { startProxy } from "../../../testing/jupyter-server.ts";
import { heldCell, scratch, setup, textOf, write } from "../../../testing/setup.ts";

let hub: Awaited<ReturnType<typeof startHub>>;
beforeAll(async () => {
  if (HUB) hub = await startHub();
}, 120_000);
afterAll(() => hub?.stop(), 60_000);

async function hubSession({ skip }, { dir = scratch(), address = hub?.address, ...options } = {}) {
  skip(!HUB, NEEDS_HUB);
  const cwd = join(dir, "my wörk");
  mkdirSync(cwd, { recursive: true });
  const env = { JUPYTER_TOKEN: hub.token, PATH: join(cwd, "tools") };
  const { registry } = await setup({ machine: { env } }, dir);
  await registry.register(`${address}/lab/tree/a.ipynb`, options);
  const { envId } = await registry.enable(`${address}/kernelspecs/python3`);
  const session = registry.session("s", { cwd });
  await session.bind("python", envId);
  const run = (code, more?) =>
    session.run("python", `import os, shutil; from pathlib import Path\n${code}`, {
      trackFiles: true,
      ...more,
    });
  const at = (path) => join(cwd, path);
  return {
    ...{ dir, cwd, registry, session, run, at },
    read: (path) => readFileSync(at(path), "utf8"),
    folder: async () => textOf(await run("print(os.getcwd())")).split("\n")[0],
  };
}

/** Jupyter makes a folder of its own whenever it deletes a file. */
const treeOf = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((path) => !path.endsWith(".ipynb_checkpoints"))
    .sort();
const reasonsOf = ({ unsynced }) =>
  Object.fromEntries(unsynced.map(({ name, reason }) => [name, reason]));

test("a CSV is analysed on the hub, and what the cells do to files is done here", async (context) => {
  const { run, at, read, session, folder, cwd } = await hubSession(context);
  write(at("données/sales 100%#?.csv"), "\ufeffitem,n\r\nrye,2\r\nspelt,5\r\n");
  const large = randomBytes(5 * 2 ** 20);
  // Jupyter has routes with these names, lists no `*.pyc`, and would rewrite a notebook.
  const odd = { "checkpoints/trust": "a", "old.pyc": "b", "a.ipynb": "{ not json", empty: "" };
  for (const [path, content] of Object.entries({ ...odd, "large.bin": large }))
    write(at(path), content);
  mkdirSync(at("out"));

  const first = await run(`import csv
rows = list(csv.DictReader(open("données/sales 100%#?.csv", encoding="utf-8-sig")))
Path("out/total.txt").write_text(str(sum(int(row["n"]) for row in rows)))
shutil.copy("large.bin", "out/large.bin"); shutil.copytree("checkpoints", "out/checkpoints");`);
  const created = ["out/checkpoints/trust", "out/large.bin", "out/total.txt"];
  expect(first).toMatchObject({ outputs: [], unsynced: [], files: { created, deleted: [] } });
  expect(read("out/total.txt")).toBe("7");
  expect(readFileSync(at("out/large.bin")).equals(large)).toBe(true);
  const there = await folder();
  for (const [path, content] of Object.entries(odd))
    expect(readFileSync(join(there, path), "utf8")).toBe(content);

  const { id, skipped } = await session.snapshot({ variables: false, files: true });
  expect(skipped).toEqual([]);
  const before = treeOf(cwd);
  const second = await run(`Path("out/total.txt").write_text("8"); os.rename("empty", "moved")
shutil.rmtree("checkpoints"); Path("checkpoints").write_text("now a file")`);
  expect(second.files).toEqual({
    created: ["checkpoints", "moved"],
    changed: ["out/total.txt"],
    deleted: ["checkpoints/trust", "empty"],
  });

  // What a person changes on the server is not the next cell's work, so a restore leaves it.
  write(join(there, "theirs.txt"), "by hand");
  expect((await run("1")).files).toEqual({ created: [], changed: [], deleted: [] });
  expect(await session.restore(id)).toMatchObject({ ok: true, left: ["theirs.txt"] });
  expect(textOf(await run(`print(open("out/total.txt").read())`))).toBe("7\n");
  expect([treeOf(there), treeOf(cwd)]).toEqual(Array(2).fill([...before, "theirs.txt"]));

  await session.close({ forget: true });
  expect(existsSync(there)).toBe(false);
  expect(treeOf(cwd)).toEqual([...before, "theirs.txt"]);
});

test("secrets and guarded paths stay on their side, and no link is followed", async (context) => {
  const { run, at, read, folder, cwd, dir } = await hubSession(context);
  const outside = join(dir, "outside");
  write(join(outside, "private.txt"), "private");
  for (const path of [
    ".git/config",
    ".cache/a",
    "a/key.PEM",
    "prod.txt",
    "venv/pyvenv.cfg",
    "b.txt",
  ])
    write(at(path), "here");
  symlinkSync("prod.txt", at(".env"));
  symlinkSync(outside, at("linked"));
  symlinkSync(join(outside, "private.txt"), at("link.txt"));
  const first = await run("1");
  const names = ["a/key.PEM", "link.txt", "linked", "prod.txt", "venv"];
  expect(Object.keys(reasonsOf(first))).toEqual(names);
  expect(textOf(first)).toContain("Sync: a/key.PEM: not sent, since it may hold credentials.");
  expect(textOf(await run("1"))).toBe("1");
  expect(treeOf(await folder())).toEqual(["a", "b.txt"]);

  const before = treeOf(cwd);
  const shared = join(dir, "shared");
  write(join(shared, "b.txt"), "shared");
  const result =
    await run(`for path in [".git/hooks/pre-commit", ".Rprofile", "a/key.PEM", "a/id_rsa", "prod.txt",
    "venv/lib/a.pth", "new/pyvenv.cfg", "new/bin/python", "pyvenv.cfg", "a/Node_Modules/a.js", "tools/ls",
    "linked/private.txt", "link.txt", "a\\\\..\\\\b"]:
  Path(path).parent.mkdir(parents=True, exist_ok=True); Path(path).write_text("there")
os.symlink(${JSON.stringify(shared)}, "data")
os.remove("b.txt"); os.symlink("data/b.txt", "b.txt")`);
  expect(result).toMatchObject({ ok: true, files: { created: [], changed: [], deleted: [] } });
  expect(Object.keys(reasonsOf(result)).sort()).toEqual(
    [
      ...names,
      "a/id_rsa",
      "a/Node_Modules",
      "a\\..\\b",
      "b.txt",
      "data",
      "new",
      "pyvenv.cfg",
      "tools",
    ].sort(),
  );
  expect(treeOf(cwd)).toEqual(before);
  expect(["a/key.PEM", "prod.txt", "link.txt"].map(read)).toEqual(["here", "here", "private"]);

  write(at("b.txt"), "changed");
  write(at("data/b.txt"), "changed");
  await run("1");
  expect(readFileSync(join(shared, "b.txt"), "utf8")).toBe("shared");
});

test("a conflict or a large file is named, and nothing is overwritten", async (context) => {
  const { run, at, read, folder, session, dir } = await hubSession(context, { maxFileMiB: 1 });
  for (const name of ["both", "same", "kept", "grows"]) write(at(name), "first");
  const there = await folder();
  const held = heldCell(dir);
  const running = run(
    `${held.code}
Path("both").write_text("there"); Path("same").write_text("equal"); os.remove("kept")
Path("model").write_bytes(bytes(2**20 + 1))`,
    held,
  );
  await held.begun;
  for (const name of ["both", "kept"]) write(at(name), "local");
  write(at("same"), "equal");
  held.release();
  expect(reasonsOf(await running)).toEqual({
    both: expect.stringContaining("both sides have changed it"),
    kept: "deleted only on the server: it has changed here",
    model: "not fetched, since it is larger than 1 MiB",
  });
  expect(["both", "kept"].map(read)).toEqual(["local", "local"]);
  const { skipped } = await session.snapshot({ variables: false, files: true });
  expect(skipped.map(({ name }) => name)).toEqual(["both on the server", "model on the server"]);

  truncateSync(at("grows"), 2 ** 21);
  expect(textOf(await run(`print(open("both").read(), os.path.exists("grows"))`))).toMatch(
    /^there False\nSync: both: both sides.*\nSync: grows: not sent, since it is larger than 1 MiB.\n$/,
  );
  await run(`os.rename("both", "theirs")`);
  expect(textOf(await run(`print(open("both").read())`))).toBe("local\n");
  expect(read("theirs")).toBe("there");

  for (let n = 0; n < 9; n++) write(at(`part-${n}`), Buffer.alloc(2 ** 20));
  expect(await run("1")).toMatchObject({ status: "refused", code: "WORKSPACE_TOO_LARGE" });

  const warn = vi.spyOn(process, "emitWarning").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  await session.close({ forget: true });
  expect(warn).toHaveBeenCalledWith(expect.stringContaining("never fetched"));
  expect(existsSync(join(there, "model"))).toBe(true);
});

test("nothing is lost to a crash, a cut upload, a new host or an emptied server", async (context) => {
  const proxy = await startProxy(hub?.port);
  onTestFinished(proxy.stop);
  const address = `${proxy.address}/user/ada`;
  const first = await hubSession(context, { address });
  const { at, read, dir } = first;
  write(at("input.csv"), "one");
  const there = await first.folder();
  const crashed = await first.run(`Path("last words").write_text("a"); os._exit(1)`);
  expect(crashed).toMatchObject({ status: "crashed", files: { created: ["last words"] } });

  await first.run("1");
  const large = randomBytes(5 * 2 ** 20);
  write(at("large.bin"), large);
  // The first of its two pieces arrives.
  proxy.intercepts = (request) => {
    if (!/^PUT \S+large\.bin/.test(request) || !existsSync(join(there, "large.bin"))) return;
    proxy.refuses = true;
    proxy.cut();
    return "502 Bad Gateway";
  };
  expect(await first.run("1")).toMatchObject({
    status: "refused",
    error: expect.stringContaining("not run"),
  });
  expect(statSync(join(there, "large.bin")).size).toBe(4 * 2 ** 20);
  Object.assign(proxy, { refuses: false, intercepts: undefined, sent: "" });
  await first.registry.close();

  write(at("input.csv"), "two");
  const { run } = await hubSession(context, { address, dir });
  const sizes = `print(open("input.csv").read(), os.path.getsize("large.bin"))`;
  expect(textOf(await run(sizes))).toBe(`two ${large.length}\n`);
  expect(proxy.sent).not.toMatch(/PUT \S+last%20words/);
  expect(readFileSync(at("large.bin")).equals(large)).toBe(true);

  rmSync(at("large.bin"));
  rmSync(join(there, "input.csv"));
  await run("1");
  expect(treeOf(there)).toEqual(["input.csv", "last words"]);
  expect(textOf(await run("shutil.rmtree(os.getcwd())"))).toContain("is gone from the server");
  expect(["input.csv", "last words"].map(read)).toEqual(["two", "a"]);
});

test("without sync nothing is sent, and the home folder never is", async (context) => {
  const { run, at, registry, dir, session, folder } = await hubSession(context, { sync: false });
  write(at("input.csv"), "one");
  const result = await run(`print(os.getcwd(), os.path.exists("input.csv"))`);
  expect([textOf(result), result.unsynced[0].name]).toEqual([`${hub.home} False\n`, "."]);

  await registry.register(hub.address, { sync: true });
  await session.restart();
  const there = await folder();
  await registry.register(hub.address, { sync: false });
  write(at("later.csv"), "two");
  expect([textOf(await run("")), treeOf(there)]).toEqual([
    expect.stringContaining("without sync"),
    ["input.csv"],
  ]);

  await registry.register(hub.address, { sync: true });
  const home = registry.session("home", { cwd: dir });
  await home.bind("python", hub.address);
  expect(await home.run("python", "1")).toMatchObject({ code: "WORKSPACE_TOO_LARGE" });
});

test("a stopped server is said to be stopped, and a new one gets the files", async (context) => {
  const { run, at, registry, session } = await hubSession(context);
  const said = async (address) => {
    await registry.register(address);
    const messages = {};
    await registry.list({ onDiagnostic: (each) => (messages[each.source] = each.message) });
    return messages[address];
  };
  expect(await said(`${hub.url}/hub/home`)).toContain(`Register ${hub.url}/user/NAME`);
  write(at("input.csv"), "one");
  await run("1");

  await hub.setRunning(false);
  const stopped = `is stopped. Start it at ${hub.url}/hub/spawn/ada`;
  await session.restart();
  expect((await run("1")).error).toContain(stopped);
  expect(await said(hub.address)).toContain(stopped);
  await registry.register(hub.address, { sync: false });
  expect((await run("1")).error).toContain(stopped);

  await registry.register(hub.address, { sync: true });
  rmSync(join(hub.home, "benchwork"), { recursive: true });
  await hub.setRunning(true);
  expect(textOf(await run(`print(open("input.csv").read())`))).toBe("one\n");
});
