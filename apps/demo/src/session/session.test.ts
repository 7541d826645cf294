import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { validateTrajectory } from "@benchwork/atif-export";
import { expect, test, vi } from "vitest";
import { isAlive } from "../../../../packages/runtime-registry/src/testing/setup.ts";
import { notebookOf, pythonSession, shownBy, tempDir, testSession } from "../testing/setup.ts";
import { cellsView, filesView } from "./view.ts";

test("fork, revert and undo restore the variables, and add no cell", async () => {
  const { session, run, act, view } = await pythonSession();
  await run("seen = ['a']");
  const start = await act("checkpoint");
  await run("seen.append('b')");
  expect((await view()).variablesLost).toBeNull();

  const seenAfter = async (travel) => {
    await travel;
    expect((await view()).variablesLost).toBeNull();
    return shownBy(await run("''.join(seen)"));
  };
  expect(await seenAfter(act("fork", start))).toBe("'a'");
  expect(await seenAfter(act("openBranch", { branchId: session.id }))).toBe("'ab'");
  expect(await seenAfter(act("revert", start))).toBe("'a'");
  expect(await seenAfter(act("undo"))).toBe("'ab'");
  const { checkpoints } = await view();
  expect(checkpoints.map((checkpoint) => checkpoint.cellCount)).toEqual([1, 3, 1, 2, 3]);
});

test("a replay leaves out cells that crashed or hung, and reports new failures", async () => {
  const { run, act, view } = await pythonSession();
  await run("kept = 1\nopen('once', 'x').close()");
  expect((await run("while True: pass", { timeoutMs: 200 })).outcome).toBe("timeout");
  expect((await run("import os; os._exit(3)")).outcome).toBe("crashed");
  expect((await view()).variablesLost).toBe("crash");
  expect(await act("replay")).toMatchObject({ replayed: 1, total: 1, failed: [1] });
  expect(shownBy(await run("kept"))).toBe("1");
});

test("a replay that is interrupted early or refused is still on record", async () => {
  const { demo, session, run, envId, act } = await pythonSession();
  const { store } = session;
  await run("1");
  const stopListening = demo.changes.subscribe(() => session.queue.interrupt());
  expect(await act("replay")).toMatchObject({ replayed: 0, total: 1, failed: [] });
  stopListening();
  await (await demo.runtimes.registry.disable(envId)).drained;
  await expect(act("replay")).rejects.toMatchObject({ code: "RUNTIME_BINDING_UNAVAILABLE" });
  expect((await store.messages()).map(({ text }) => text)).toEqual(
    ["was skipped: the replay had stopped", "was refused"].map(
      (end) => `Replayed 0 of 1 cells.\nCell 1 ${end}.`,
    ),
  );
});

test("cells sent at once run in order with distinct revisions", async () => {
  const { run } = await pythonSession();
  const cells = await Promise.all([
    run("n = 0\nn"),
    ...Array.from({ length: 19 }, () => run("n += 1\nn")),
  ]);
  expect(cells.map((cell) => [cell.revision - 1, Number(shownBy(cell))])).toEqual(
    cells.map((_, at) => [at, at]),
  );
});

test("a refused cell is not recorded", async () => {
  const { demo, run, envId, view } = await pythonSession();
  await run("1");
  await (await demo.runtimes.registry.disable(envId)).drained;
  await expect(run("2")).rejects.toMatchObject({ code: "RUNTIME_BINDING_UNAVAILABLE" });
  await expect(run("3", { language: "r" })).rejects.toThrow("No R is enabled");
  expect(await view()).toMatchObject({
    revisions: [1],
    running: null,
    variablesLost: "runtime",
  });
});

test("kernels get none of the host's secrets, and end with the demo", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", "marker-1");
  vi.stubEnv("SOME_UNLISTED_VALUE", "marker-2");
  const { demo, session, run } = await pythonSession();
  expect(shownBy(await run("import os\nstr(dict(os.environ))"))).toMatch(/^(?!.*marker-).*PATH/s);
  vi.unstubAllEnvs();
  const pid = shownBy(await run("os.getpid()"));
  const running = run("print('up', flush=True)\nwhile True: pass");
  await vi.waitUntil(() => session.queue.progress.cell?.outputs.length, 30_000);
  await demo.close();
  expect((await running).outcome).toBe("cancelled");
  expect(isAlive(Number(pid))).toBe(false);
});

test("a citation pins the content, on the branch that made it", async () => {
  const { session, act, exported } = await testSession();
  const start = await act("checkpoint");
  await session.workspace.save("mare\u0301e.csv", Buffer.from("abc"));
  await act("cite", { name: "marée.csv" });
  const report = async () => exported("markdown");
  expect(await report()).toContain("- `marée.csv` — version `sha256:ba7816bf8f01cfea");
  await act("revert", start);
  expect(await report()).not.toContain("marée");
});

test("any listed file can be cited, and nothing outside the workspace", async () => {
  const { session, act, view } = await testSession();
  const names = ["run 12:30.csv", "a\\b", "...", "x".repeat(240)];
  for (const name of [...names, "../outside"])
    writeFileSync(join(session.workspace.path, name), "abc");
  for (const { name } of (await session.workspace.list()).files) await act("cite", { name });
  expect((await view()).inputs.map(({ name }) => name)).toEqual(names.sort());
  for (const name of ["../outside", "..", "", "a\0"]) {
    await expect(act("cite", { name })).rejects.toMatchObject({ code: "not_found" });
  }
});

test("downloads say when output was cut", async () => {
  const { run, exported } = await pythonSession();
  await run("print('x' * 5_000_000)");
  const report = await exported("markdown");
  expect(report.slice(-300)).toMatch(/truncated.*limit/);
});

test("a queued cell that is refused stays listed, unless it was removed", async () => {
  const { demo, session, run, envId, act, view } = await pythonSession();
  await run("1");
  await (await demo.runtimes.registry.disable(envId)).drained;
  let release;
  session.queue.run(() => new Promise((resolve) => (release = resolve)));
  await act("queueCell", { language: "python", code: "kept" });
  await act("unqueueCell", await act("queueCell", { language: "python", code: "removed" }));
  await act("unqueueCell", await act("queueCell", { language: "r", code: "removed" }));
  release();
  await session.queue.idle();
  expect((await view()).queued).toMatchObject([{ code: "kept", refusal: expect.any(String) }]);
});

test("an upload stays in the workspace and replaces nothing unasked", async () => {
  const { workspace } = (await testSession()).session;
  const outside = tempDir();
  symlinkSync(join(outside, "target"), join(workspace.path, "link"));
  for (const name of ["../a", "..", "", "a/b", "a\\b", "a\0", "link", "x".repeat(201)]) {
    const saving = workspace.save(name, Buffer.from("x"), { replace: true });
    await expect(saving).rejects.toMatchObject({ code: "invalid_name" });
  }
  await workspace.save("a", Buffer.from("1"));
  await expect(workspace.save("a", Buffer.from("22"))).rejects.toMatchObject({
    code: "file_exists",
  });
  expect((await workspace.list()).files).toEqual([{ name: "a", size: 1 }]);
  expect(readdirSync(outside)).toEqual([]);
});

test("the keyword searcher finds accented words in any case, with zero usage", async () => {
  const { session, act } = await testSession();
  await session.workspace.save("notes.txt", Buffer.from("first\r\nLa MARÉE monte (a+b)\r\n"));
  const { answer, calls } = await act("ask", { text: "Where is the mare\u0301e?" });
  expect(calls.map((call) => call.name)).toEqual(["ls", "grep", "grep"]);
  expect(answer.summary).toContain("notes.txt:2: La MARÉE monte");
  expect(answer.usage).toMatchObject({ inputTokens: 0, outputTokens: 0, estimated: false });
});

test("an empty session and a failed question still give a strictly valid trajectory", async () => {
  const model = { turn: () => Promise.reject(new Error("no credit")) };
  const { act, trajectory: read } = await testSession({ llm: { name: "m", model } });
  const steps = async () => {
    const trajectory = await read();
    expect(validateTrajectory(trajectory, { strict: true }).findings).toEqual([]);
    return trajectory.steps;
  };
  expect(await steps()).toHaveLength(1);
  await act("ask", { text: "why?" });
  expect((await steps())[1].extra.turn_error).toContain("no credit");
});

test("a notebook file keeps its prose, ids, tags and skipped cells in place", async () => {
  const { act, exported } = await pythonSession();
  const old = [{ output_type: "stream", name: "stdout", text: ["from the file\n"] }];
  const attachments = { "dot.png": { "image/png": "AAAA" } };
  const notebook = notebookOf(
    [
      { cell_type: "markdown", source: "# Title ![](attachment:dot.png)", attachments },
      "1 / 0",
      { source: "while True: pass", metadata: { tags: ["skip-execution"] }, outputs: old },
      { cell_type: "raw", source: "as it is", colour: "red" },
      "6 * 7",
    ],
    { language_info: { name: "python", version: "2.7" } },
  );
  expect(await act("runNotebook", { notebook })).toEqual({
    cells: 5,
    ran: 2,
    failed: [1],
    notReached: 0,
    warnings: ["c3: field_ignored: colour"],
  });
  const { cells, metadata } = JSON.parse(await exported("python"));
  expect(metadata.language_info.version).toMatch(/^3\./);
  expect(cells).toMatchObject([
    { id: "c0", cell_type: "markdown", attachments },
    { id: "c1", execution_count: 1, outputs: [{ ename: "ZeroDivisionError" }] },
    { id: "c2", execution_count: null, metadata: { tags: ["skip-execution"] }, outputs: old },
    { id: "c3", cell_type: "raw", source: ["as it is"] },
    {
      id: "c4",
      execution_count: 2,
      outputs: [{ execution_count: 2, data: { "text/plain": ["42"] } }],
    },
  ]);
});

test("an interrupted notebook keeps the cells that it did not reach", async () => {
  const { session, act, view } = await pythonSession();
  const notebook = notebookOf(["print(1, flush=True)\nwhile True: pass", "2", "3"]);
  const running = act("runNotebook", { notebook });
  await vi.waitUntil(() => session.queue.progress.cell?.outputs.length, 30_000);
  await act("interrupt");
  expect(await running).toEqual({ cells: 3, ran: 1, failed: [1], notReached: 2, warnings: [] });
  expect((await view()).revisions).toEqual([1, 2, 3]);
});

test("a display update shows in the earlier cell, on its own branch alone", async () => {
  const { session, run, act, exported } = await pythonSession();
  await run("bar = display('fir' + 'st', display_id=True)");
  const start = await act("checkpoint");
  await run("bar.update('sec' + 'ond')");
  expect(shownBy((await cellsView(session, [1]))[0])).toBe("'second'");
  expect(await exported("markdown")).toMatch(/^(?!.*first).*second/s);
  await act("fork", start);
  expect(shownBy((await cellsView(session, [1]))[0])).toBe("'first'");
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
    await expect(workspace.open(name)).rejects.toMatchObject({ code: "not_found" });
  }
});

test("a cited file that changes or goes is marked", async () => {
  const { session, act } = await testSession();
  const state = async () => (await filesView(session)).cited[0].state;
  await act("upload", { name: "a", bytes: Buffer.from("1") });
  await act("cite", { name: "a" });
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
  await vi.waitUntil(() => session.queue.progress.cell?.outputs.length, 30_000);
  await demo.sessions.delete(session.id);
  expect((await running).outcome).toBe("interrupted");
  expect([isAlive(pid), existsSync(session.workspace.path)]).toEqual([false, false]);
  expect(await demo.sessions.list()).toEqual([]);
  expect(await session.store.cells.outlines()).toEqual([]);
});

test("the keyword searcher keeps words whole, in any script, and names every file", async () => {
  const { session, act } = await testSession();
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
  const question = await act("ask", {
    text: `Where is "${words.join('", "').replace("東京", "東京の天気")}"?`,
  });
  await act("ask", { text: "And C++?" });
  const turns = vi.spyOn(session.store, "turns");
  expect(await session.questions.list()).toMatchObject([question, { answer: { success: true } }]);
  expect(turns).toHaveBeenCalledOnce();
  const answer = await session.questions.fullAnswer(question);
  expect(answer).toContain("Not searched for: Where, is.");
  for (const [at, word] of words.entries()) {
    const busy = word === "WHO" ? "0-busy.txt (500)\n" : "";
    expect(answer).toContain(`Files with "${word}":\n${busy}${at}.txt (1)`);
  }
});
