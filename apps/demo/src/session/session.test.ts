import { readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { validateTrajectory } from "@benchwork/atif-export";
import { expect, test, vi } from "vitest";
import { isAlive } from "../../../../packages/runtime-registry/src/testing/setup.ts";
import { pythonSession, tempDir, testDemo } from "../testing/setup.ts";
import { sessionTrajectory } from "./trajectory.ts";

const shownBy = (cell) => cell.outputs.at(-1).text;

test("fork, revert and undo restart the kernel, and a replay restores it", async () => {
  const { session, run } = await pythonSession();
  const { branches, notebook } = session;
  await run("seen = ['a']");
  const start = await branches.checkpoint();
  await run("seen.append('b')");
  expect((await session.view()).variablesLost).toBeNull();

  const seenAfter = async (travel) => {
    await travel;
    expect((await session.view()).variablesLost).toBe("branch");
    const { revisions } = await session.view();
    await notebook.replay();
    expect(await session.view()).toMatchObject({ revisions, variablesLost: null });
    return shownBy(await run("''.join(seen)"));
  };
  expect(await seenAfter(branches.fork(start))).toBe("'a'");
  expect(await seenAfter(branches.switchTo(session.id))).toBe("'ab'");
  expect(await seenAfter(branches.revert(start))).toBe("'a'");
  expect(await seenAfter(branches.undo())).toBe("'ab'");
  const { checkpoints } = await session.view();
  expect(checkpoints.map((checkpoint) => checkpoint.cellCount)).toEqual([1, 3, 1, 2, 3]);
});

test("a replay leaves out cells that crashed or hung, and reports new failures", async () => {
  const { session, run } = await pythonSession();
  await run("kept = 1\nopen('once', 'x').close()");
  expect((await run("while True: pass", { timeoutMs: 200 })).outcome).toBe("timeout");
  expect((await run("import os; os._exit(3)")).outcome).toBe("crashed");
  expect((await session.view()).variablesLost).toBe("crash");
  expect(await session.notebook.replay()).toEqual({ replayed: 1, total: 1, failed: [1] });
  expect(shownBy(await run("kept"))).toBe("1");
});

test("a replay that is interrupted early or refused is still on record", async () => {
  const { demo, session, run, envId } = await pythonSession();
  const { notebook, store } = session;
  await run("1");
  const stopListening = demo.changes.subscribe(() => notebook.interrupt());
  expect(await notebook.replay()).toEqual({ replayed: 0, total: 1, failed: [] });
  stopListening();
  await (await demo.runtimes.registry.disable(envId)).drained;
  await expect(notebook.replay()).rejects.toMatchObject({ code: "RUNTIME_BINDING_UNAVAILABLE" });
  expect((await store.messages()).map(({ text }) => text)).toEqual(
    Array(2).fill("Replayed 0 of 1 cells."),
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
  const { demo, session, run, envId } = await pythonSession();
  await run("1");
  await (await demo.runtimes.registry.disable(envId)).drained;
  await expect(run("2")).rejects.toMatchObject({ code: "RUNTIME_BINDING_UNAVAILABLE" });
  await expect(session.runCell({ language: "r", code: "3" })).rejects.toThrow("No R is enabled");
  expect(await session.view()).toMatchObject({
    revisions: [1],
    running: null,
    variablesLost: "runtime",
  });
});

test("kernels get none of the host's secrets, and end with the demo", async () => {
  vi.stubEnv("ANTHROPIC_API_KEY", "marker-1");
  vi.stubEnv("SOME_UNLISTED_VALUE", "marker-2");
  const { demo, run } = await pythonSession();
  expect(shownBy(await run("import os\nstr(dict(os.environ))"))).toMatch(/^(?!.*marker-).*PATH/s);
  vi.unstubAllEnvs();
  const pid = shownBy(await run("os.getpid()"));
  const running = run("print('up', flush=True)\nwhile True: pass");
  await vi.waitUntil(
    () => demo.sessions.list().then(([{ id }]) => demo.sessions.get(id).notebook.activity?.output),
    30_000,
  );
  await demo.close();
  expect((await running).outcome).toBe("cancelled");
  expect(isAlive(Number(pid))).toBe(false);
});

test("a citation pins the content, on the branch that made it", async () => {
  const session = await (await testDemo()).sessions.create();
  const start = await session.branches.checkpoint();
  await session.workspace.save("mare\u0301e.csv", Buffer.from("abc"));
  await session.cite("marée.csv");
  const report = async () => text(await session.export("markdown"));
  expect(await report()).toContain("- `marée.csv` — version `sha256:ba7816bf8f01cfea");
  await session.branches.revert(start);
  expect(await report()).not.toContain("marée");
});

test("any listed file can be cited, and nothing outside the workspace", async () => {
  const session = await (await testDemo()).sessions.create();
  const names = ["run 12:30.csv", "a\\b", "...", "x".repeat(240)];
  for (const name of [...names, "../outside"])
    writeFileSync(join(session.workspace.path, name), "abc");
  for (const { name } of await session.workspace.list()) await session.cite(name);
  expect((await session.view()).inputs.map(({ name }) => name)).toEqual(names.sort());
  for (const name of ["../outside", "..", "", "a\0"]) {
    await expect(session.cite(name)).rejects.toMatchObject({ code: "not_found" });
  }
});

test("downloads say when output was cut", async () => {
  const { session, run } = await pythonSession();
  await run("print('x' * 5_000_000)");
  const report = await text(await session.export("markdown"));
  expect(report.slice(-60)).toContain("[Output cut at its limit]");
});

test("a queued cell that is refused stays listed, unless it was removed", async () => {
  const { demo, session, run, envId } = await pythonSession();
  await run("1");
  await (await demo.runtimes.registry.disable(envId)).drained;
  const queue = (language, code) => session.queueCell({ language, code }).id;
  queue("python", "kept");
  session.queue.remove(queue("python", "removed"));
  session.queue.remove(queue("r", "removed"));
  await session.notebook.idle();
  expect((await session.view()).queued).toMatchObject([
    { code: "kept", refusal: expect.any(String) },
  ]);
});

test("an upload stays in the workspace and replaces nothing unasked", async () => {
  const { workspace } = await (await testDemo()).sessions.create();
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
  expect(await workspace.list()).toEqual([{ name: "a", size: 1 }]);
  expect(readdirSync(outside)).toEqual([]);
});

test("the keyword searcher finds accented words in any case, with zero usage", async () => {
  const session = await (await testDemo()).sessions.create();
  await session.workspace.save("notes.txt", Buffer.from("first\r\nLa MARÉE monte (a+b)\r\n"));
  const { answer, calls } = await session.questions.ask(session.id, "Where is the mare\u0301e?");
  expect(calls.map((call) => call.name)).toEqual(["ls", "grep"]);
  expect(answer.summary).toContain("notes.txt:2: La MARÉE monte");
  expect(answer.usage).toMatchObject({ inputTokens: 0, outputTokens: 0, estimated: false });
});

test("an empty session and a failed question still give a strictly valid trajectory", async () => {
  const model = { turn: () => Promise.reject(new Error("no credit")) };
  const session = await (await testDemo({ llm: { name: "m", model } })).sessions.create();
  const steps = async () => {
    const { trajectory } = await sessionTrajectory(session.store);
    expect(validateTrajectory(trajectory, { strict: true }).findings).toEqual([]);
    return trajectory.steps;
  };
  expect(await steps()).toHaveLength(1);
  await session.questions.ask(session.id, "why?");
  expect((await steps())[1].extra.turn_error).toContain("no credit");
});
