import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test, vi } from "vitest";
import { createReadOnlySession, runReadOnlyChild } from "./index.ts";
import { answering, createWorld } from "./testing/world.ts";

const { cwd } = await createWorld();

test("a refused prompt leaves the history as it was", async () => {
  const { session } = await createReadOnlySession({
    cwd,
    model: answering("ok"),
    maxContextBytes: 50,
  });
  await session.prompt("first");
  await expect(session.prompt("x".repeat(99))).rejects.toMatchObject({ code: "budget" });
  for (const task of [" ", undefined])
    await expect(session.prompt(task)).rejects.toMatchObject({ code: "invalid-options" });
  await session.prompt("second");
  expect(session.messages.map(({ content }) => content)).toEqual(["first", "ok", "second", "ok"]);
  await session.dispose();
});

test("a listener that a model leaves on its signal does not keep the history alive", async () => {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const parent = new AbortController();
  let history: WeakRef<object> | undefined;
  const model = {
    turn({ signal, messages }) {
      history = new WeakRef(messages);
      signal.addEventListener("abort", () => messages);
      return { text: "ok", stopReason: "stop" };
    },
  };
  const { ok } = await runReadOnlyChild({ cwd, task: "t", model, signal: parent.signal });
  expect(ok).toBe(true);
  await vi.waitFor(() => {
    collectGarbage();
    expect(history?.deref()).toBeUndefined();
  }, 5000);
  parent.abort();
});
