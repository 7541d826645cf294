import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { validateTrajectory } from "@benchwork/atif-export";
import { expect, test } from "vitest";
import { isAlive, venv } from "../../../../packages/runtime-registry/src/testing/setup.ts";
import { bareVenv, pythonSession, shownBy, tempDir, testSession, until } from "../testing/setup.ts";
import { filesView } from "./view.ts";
import { openInside } from "./workspace.ts";

test("a queued cell that is refused stays listed, unless it was removed", async () => {
  const { session, notebook, view } = await testSession();
  for (const code of ["kept", "removed"]) session.waiting.add({ language: "python", code });
  session.waiting.remove(2);
  await notebook.betweenCells(async () => {});
  expect(await view()).toMatchObject({
    numbers: [],
    queued: [{ code: "kept", refusal: expect.stringContaining("enabled") }],
  });
});

test("cells that still wait when the demo stops are kept as a note", async () => {
  const { demo, session, notebook } = await pythonSession();
  for (const code of ["import time; time.sleep(100)", "if x:\n  y"])
    session.waiting.add({ language: "python", code });
  await until(() => notebook.progress.cell);
  await demo.close();
  expect(notebook.history.cells.at(-1).code).toMatch(/still waiting.*\n\n {4}if x:\n {6}y$/);
});

test("the runtime that is named for the first cell is the one that it gets", async () => {
  const { demo, session, run } = await pythonSession();
  await demo.runtimes.enable(bareVenv());
  expect(await session.firstRuntime("python")).toBeUndefined();
  const { label } = await demo.runtimes.enable(venv(join(session.workspace.path, ".venv")));
  expect(await session.firstRuntime("python")).toBe(label);
  expect(await session.notebook.runtimes.bindings()).toEqual({});
  expect((await run("1")).target.label).toBe(label);
});

test("a file that comes while a cell runs is the person's, and outlasts a revert", async () => {
  const { session, notebook, run } = await pythonSession();
  await notebook.checkpoint();
  const running = run(
    "import time\nopen('made', 'w').close()\nprint(1, flush=True)\ntime.sleep(0.3)",
  );
  await until(() => notebook.progress.cell?.outputs.length);
  await session.workspace.save("data/new.csv", Buffer.from("a"));
  expect((await running).files.created).toEqual(["made"]);
  await notebook.revert("k1");
  expect((await session.workspace.list()).files).toEqual([{ name: "data/new.csv", size: 1 }]);
});

test("a citation pins the content, on the branch that made it", async () => {
  const { session, notebook, exported } = await testSession();
  const start = await notebook.checkpoint();
  await session.workspace.save("mare\u0301e.csv", Buffer.from("abc"));
  await session.cite("marée.csv");
  const report = async () => exported("markdown");
  expect(await report()).toContain("- `marée.csv` — version `sha256:ba7816bf8f01cfea");
  await notebook.revert(start.id);
  expect(await report()).not.toContain("marée");
});

test("any listed file can be cited, and nothing outside the workspace", async () => {
  const { session, notebook } = await testSession();
  const names = ["run 12:30.csv", "a\\b", "...", "x".repeat(240)];
  for (const name of [...names, "../outside"])
    writeFileSync(join(session.workspace.path, name), "abc");
  for (const { name } of (await session.workspace.list()).files) await session.cite(name);
  expect(notebook.history.branch.citations.map(({ name }) => name)).toEqual(names.sort());
  for (const name of ["../outside", "..", "", "a\0"]) {
    await expect(session.cite(name)).rejects.toMatchObject({ code: "not_found" });
  }
});

test("uploads, moves and deletions stay in the workspace, and replace nothing unasked", async () => {
  const { workspace } = (await testSession()).session;
  const outside = tempDir();
  symlinkSync(join(outside, "target"), join(workspace.path, "link"));
  symlinkSync(outside, join(workspace.path, "out"));
  for (const name of [
    "../a",
    "..",
    "",
    "/a",
    "a//b",
    "out/a",
    "a\\b",
    "a\0",
    "link",
    "x".repeat(201),
  ]) {
    const saving = workspace.save(name, Buffer.from("x"), { replace: true });
    await expect(saving).rejects.toMatchObject({ code: "invalid_name" });
  }
  await workspace.save("a", Buffer.from("1"));
  await expect(workspace.save("a", Buffer.from("22"))).rejects.toMatchObject({
    code: "file_exists",
  });
  await workspace.save("b", Buffer.from("22"));
  writeFileSync(join(outside, "theirs"), "");
  await expect(workspace.move("a", "b")).rejects.toMatchObject({ code: "file_exists" });
  await expect(workspace.move("a", "out/a")).rejects.toMatchObject({ code: "invalid_name" });
  await expect(workspace.move("out/theirs", "c")).rejects.toMatchObject({ code: "not_found" });
  await expect(workspace.remove("out/theirs")).rejects.toMatchObject({ code: "not_found" });
  expect((await workspace.list()).files.map(({ size }) => size)).toEqual([1, 2]);
  expect(readdirSync(outside)).toEqual(["theirs"]);
});

test("the keyword searcher finds accented words in any case, with zero usage", async () => {
  const { session } = await testSession();
  await session.workspace.save("notes.txt", Buffer.from("first\r\nLa MARÉE monte (a+b)\r\n"));
  await session.questions.ask("Where is the mare\u0301e?");
  const [{ answer, calls }] = session.questions.list();
  expect(calls.map((call) => call.name)).toEqual(["ls", "grep", "grep"]);
  expect(answer.prose).toContain("notes.txt:2: La MARÉE monte");
  expect(answer.usage).toMatchObject({ inputTokens: 0, outputTokens: 0, estimated: false });
});

test("an empty session and a failed question still give a strictly valid trajectory", async () => {
  const model = { turn: () => Promise.reject(new Error("no credit")) };
  const { session, notebook } = await testSession({ llm: { name: "m", model } });
  const steps = async () => {
    const trajectory = await notebook.trajectory();
    expect(validateTrajectory(trajectory, { strict: true }).findings).toEqual([]);
    return trajectory.steps;
  };
  expect(await steps()).toHaveLength(1);
  await session.questions.ask("why?");
  expect((await steps())[1].extra.turn_error).toContain("no credit");
});

test("every file can be listed or found, and opened, but nothing outside", async () => {
  const { workspace } = (await testSession()).session;
  const at = (name) => join(workspace.path, name);
  for (const folder of ["out/2026", ".git"]) mkdirSync(at(folder), { recursive: true });
  for (const name of ["out/2026/Résumé.csv", ".git/HEAD", "../secret"])
    writeFileSync(at(name), "abc");
  symlinkSync("..", at("up"));
  execFileSync("mkfifo", [at("pipe")]);
  const files = [{ name: "out/2026/Résumé.csv", size: 3 }];
  expect(await workspace.list()).toEqual({ files, isComplete: false });
  expect(await workspace.list("re\u0301sum")).toEqual({ files, isComplete: true });
  expect((await workspace.list("head")).files).toEqual([{ name: ".git/HEAD", size: 3 }]);
  expect(await workspace.version(files[0].name)).toMatch(/^sha256:ba7816bf/);
  for (const name of ["up/secret", "../secret", "pipe", "out"]) {
    await expect(openInside(workspace.path, name)).rejects.toMatchObject({ code: "not_found" });
  }
});

test("a cited file that changes or goes is marked", async () => {
  const { session } = await testSession();
  const state = async () => (await filesView(session)).cited[0].state;
  await session.workspace.save("a", Buffer.from("1"));
  await session.cite("a");
  expect(await state()).toBe("same");
  writeFileSync(join(session.workspace.path, "a"), "2");
  expect(await state()).toBe("changed");
  rmSync(join(session.workspace.path, "a"));
  expect(await state()).toBe("missing");
});

test("deleting a busy session ends its kernel and removes its files", async () => {
  const { demo, session, run } = await pythonSession();
  const pid = Number(shownBy(await run("import os\nos.getpid()")));
  const running = run("print(1, flush=True)\nwhile True: pass");
  await until(() => session.notebook.progress.cell?.outputs.length);
  await demo.sessions.delete(session.id);
  expect((await running).status).toBe("interrupted");
  expect([isAlive(pid), existsSync(session.workspace.path)]).toEqual([false, false]);
  expect(demo.sessions.list()).toEqual([]);
});

test("the keyword searcher keeps words whole, in any script, and names every file", async () => {
  const { session } = await testSession();
  const words = [
    "O'Brien",
    "3.14",
    "C++",
    "co-op",
    "WHO",
    "İzmir",
    "हिन्दी",
    "می‌روم",
    "東京",
    "a_b.csv",
  ];
  for (const [at, word] of words.entries())
    await session.workspace.save(`${at}.txt`, Buffer.from(word));
  await session.workspace.save("0-busy.txt", Buffer.from("WHO\n".repeat(500)));
  await session.questions.ask(`Where is "${words.join('", "').replace("東京", "東京の天気")}"?`);
  const answer = await session.questions.fullAnswer(session.questions.list()[0].seq);
  expect(answer).toContain("Not searched for: Where, is.");
  for (const [at, word] of words.entries()) {
    const busy = word === "WHO" ? "0-busy.txt (500)\n" : "";
    expect(answer).toContain(`Files with "${word}":\n${busy}${at}.txt (1)`);
  }
});
