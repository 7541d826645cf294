import { getEventListeners } from "node:events";
import { join } from "node:path";
import { describe, expect, test, vi } from "vitest";
import {
  type ChildEvent,
  type ChildModel,
  createReadOnlySession,
  type ModelRequest,
  readFullAnswer,
  runReadOnlyChild,
  SDK_READ_ONLY_TOOLS,
} from "./index.ts";
import { writeTree } from "./testing/tree.ts";
import { answering, createWorld, modelOf } from "./testing/world.ts";

const { cwd, newFolder } = await createWorld();
const task = "Where is the needle?";
const never = () => new Promise<never>(() => {});
const call = (name: string, input: object, id = name) => ({
  id,
  name,
  arguments: JSON.stringify(input),
});
const fakeSession = (fields = {}) => ({
  messages: [],
  prompt: vi.fn(),
  abort: vi.fn(),
  dispose: vi.fn(),
  ...fields,
});

test("hands back capped prose and saves the whole answer", async () => {
  const answer = "漢字😀 ".repeat(1000);
  const { prose, structured, scratchPath } = await runReadOnlyChild({
    cwd,
    task,
    model: answering(answer),
    modelVisibleCap: 500,
  });
  expect(Buffer.byteLength(prose)).toBeLessThanOrEqual(500);
  expect(prose).toContain(
    `${11_000 - structured.bytesShown} bytes omitted. Full output preserved at ${scratchPath}.]`,
  );
  expect(structured).toMatchObject({ prose, bytesTotal: 11_000, truncated: true });
  expect(JSON.parse(JSON.stringify(structured))).toStrictEqual(structured);
  expect(await readFullAnswer(structured)).toBe(answer);
});

test("reports turns, calls and results, whatever the listener does", async () => {
  const usage = { inputTokens: 5, outputTokens: 1 };
  const model = modelOf(
    { toolCalls: [call("read", { path: "README.md" })], stopReason: "tool-calls", usage },
    { text: "Done.", stopReason: "stop", usage },
  );
  const events: ChildEvent[] = [];
  const onEvent = (event: ChildEvent) => {
    if (events.push(event) % 2 === 0) throw new Error("thrown");
    return Promise.reject(new Error("rejected"));
  };
  expect((await runReadOnlyChild({ cwd, task, model, onEvent })).ok).toBe(true);
  const turnUsage = { ...usage, cachedInputTokens: 0, estimated: false };
  expect(events).toEqual([
    { type: "turn", step: 1, text: "", usage: turnUsage },
    { type: "tool-call", id: "read", name: "read", arguments: '{"path":"README.md"}' },
    { type: "tool-result", id: "read", name: "read", text: "1\t# App", isError: false },
    { type: "turn", step: 2, text: "Done.", usage: turnUsage },
  ]);
});

describe("invalid options", () => {
  test.each([
    [{ tools: ["read", "bash"] }, "tools.1"],
    [{ cwd: join(cwd, "README.md") }, "cwd"],
    [{ cwd: join(cwd, "nothing") }, "cwd"],
    [{ scratchDir: cwd }, "scratchDir"],
    [{ task: " " }, "task"],
    [{ runId: "../up" }, "runId"],
    [{ step: ".hidden" }, "step"],
    [{ modelVisibleCap: -1 }, "modelVisibleCap"],
    [{ maxStep: 3 }, "maxStep"],
    [{ model: undefined }, "no default"],
    [{ model: "gpt-6.1-sol" }, "openai/ID"],
    [{ model: { baseURL: "localhost:11434", id: "x" } }, "model.baseURL"],
    [{ model: { specificationVersion: "v2" } }, "v3 or v4"],
    [{ model: { id: "x", api: "y", provider: "z" } }, "modelRegistry"],
  ])("%j names %s before any request", async (options, named) => {
    const turn = vi.fn();
    const { structured } = await runReadOnlyChild({
      cwd,
      task,
      model: { turn },
      ...options,
    } as never);
    expect(structured).toMatchObject({
      code: "invalid-options",
      error: expect.stringContaining(named),
      bytesTotal: 0,
      truncated: false,
    });
    expect(turn).not.toHaveBeenCalled();
  });

  test("no options at all", async () => {
    expect((await runReadOnlyChild(undefined as never)).structured.code).toBe("invalid-options");
  });

  test("the complaint obeys the cap", async () => {
    const { prose, structured } = await runReadOnlyChild({ cwd, task: "", modelVisibleCap: 9 });
    expect([prose, structured.error]).toEqual(["The child", "task: exp"]);
  });
});

describe("budgets", () => {
  function tireless(requests: ModelRequest[], path = "README.md"): ChildModel {
    return {
      turn(request) {
        requests.push(request);
        if (request.toolChoice === "none")
          return { text: "So far. ".repeat(50), stopReason: "stop" };
        const toolCalls = [call("read", { path }, "a"), call("read", { path }, "b")];
        return {
          toolCalls,
          stopReason: "tool-calls",
          usage: { inputTokens: 90, outputTokens: 10 },
        };
      },
    };
  }

  test.each([
    [{}, "maxSteps", 26, 50],
    [{ maxToolCalls: 3 }, "maxToolCalls", 3, 3],
    [{ maxTotalTokens: 250 }, "maxTotalTokens", 4, 6],
  ])("%j ends with %s", async (budget, limitReached, steps, toolCalls) => {
    const { prose, structured } = await runReadOnlyChild({
      cwd,
      task,
      model: tireless([]),
      modelVisibleCap: 300,
      ...budget,
    });
    expect(structured).toMatchObject({ ok: true, limitReached, steps, toolCalls });
    expect(prose.split("\n")[0]).toContain(limitReached);
    expect(Buffer.byteLength(prose)).toBe(300);
  });

  test("a result that would overflow the history is cut", async () => {
    const requests: ModelRequest[] = [];
    const root = writeTree(newFolder(), { "long.txt": "line\n".repeat(900) });
    const { structured } = await runReadOnlyChild({
      cwd: root,
      task,
      model: tireless(requests, "long.txt"),
      maxContextBytes: 10_000,
    });
    expect(structured).toMatchObject({ limitReached: "maxContextBytes", steps: 2 });
    const results =
      requests[1]?.messages.filter(({ role }) => role === "tool").map(({ content }) => content) ??
      [];
    expect(results.join("").length).toBeLessThan(10_000);
    expect(results[1]).toContain("Output truncated");
  });

  test("a child that will not wrap up fails, and runs no more tools", async () => {
    const model = modelOf({
      toolCalls: [call("ls", {})],
      stopReason: "tool-calls",
    });
    const { structured } = await runReadOnlyChild({ cwd, task, model, maxSteps: 1 });
    expect(structured).toMatchObject({ code: "budget", steps: 2, toolCalls: 1 });
  });

  test("a narrowed tool list hides the other tools", async () => {
    const requests: ModelRequest[] = [];
    await runReadOnlyChild({ cwd, task, model: tireless(requests), tools: ["ls"], maxSteps: 1 });
    expect(requests[0]?.tools.map(({ name }) => name)).toEqual(["ls"]);
    expect(requests[1]?.messages[2]).toMatchObject({
      isError: true,
      content: 'There is no tool "read". Available tools: ls.',
    });
    expect(Object.isFrozen(SDK_READ_ONLY_TOOLS)).toBe(true);
  });
});

describe("abort", () => {
  test("before the start creates no session", async () => {
    const createSession = vi.fn();
    const { prose } = await runReadOnlyChild(
      { cwd, task, signal: AbortSignal.abort() },
      { createSession },
    );
    expect(prose).toBe("The child was aborted before it started.");
    expect(createSession).not.toHaveBeenCalled();
  });

  test("resolves within 100 ms of the clock though everything injected hangs, and leaves no timer", async () => {
    vi.useFakeTimers();
    const controller = new AbortController();
    const session = fakeSession({ prompt: never, dispose: vi.fn(never), abort: vi.fn(never) });
    const done = vi.fn();
    runReadOnlyChild(
      { cwd, task, signal: controller.signal },
      { createSession: async () => ({ session }) },
    ).then(done);
    await vi.advanceTimersByTimeAsync(10);
    controller.abort();
    await vi.advanceTimersByTimeAsync(99);
    const timers = vi.getTimerCount();
    vi.useRealTimers();
    expect(done.mock.calls[0]?.[0].prose).toBe("The child was aborted while it was running.");
    expect([timers, session.abort.mock.calls.length, session.dispose.mock.calls.length]).toEqual([
      0, 1, 1,
    ]);
    expect(getEventListeners(controller.signal, "abort")).toEqual([]);
  });

  test("disposes of a session that arrives too late", async () => {
    const session = fakeSession();
    let deliver = () => {};
    const createSession = () =>
      new Promise<{ session: typeof session }>((resolve) => {
        deliver = () => resolve({ session });
      });
    expect(
      (await runReadOnlyChild({ cwd, task, timeoutMs: 1 }, { createSession })).structured.code,
    ).toBe("timeout");
    deliver();
    await vi.waitFor(() => expect(session.dispose).toHaveBeenCalledOnce());
    expect(session.prompt).not.toHaveBeenCalled();
  });
});

describe("never rejects", () => {
  const revoked = Proxy.revocable({}, {});
  revoked.revoke();

  test.each(
    [
      ["an object with no prototype", Object.create(null)],
      ["a revoked proxy", revoked.proxy],
      ["undefined", undefined],
    ].map(([name, thrown]) => [name, () => Promise.reject(thrown)]),
  )("when %s is thrown", async (_name, fail) => {
    expect(
      (await runReadOnlyChild({ cwd, task }, { createSession: fail as never })).structured.code,
    ).toBe("internal");
    expect((await runReadOnlyChild({ cwd, task, model: { turn: fail as never } })).ok).toBe(false);
  });

  test("when dispose throws", async () => {
    const dispose = () => {
      throw new Error("no");
    };
    const session = fakeSession({ dispose, messages: [{ role: "assistant", content: "Done." }] });
    expect(
      (await runReadOnlyChild({ cwd, task }, { createSession: async () => ({ session }) })).prose,
    ).toBe("Done.");
  });

  test("when another library's session notes a failure on its message", async () => {
    const session = fakeSession({
      messages: [{ role: "assistant", content: "It is", stopReason: "error", errorMessage: "401" }],
    });
    expect(
      (await runReadOnlyChild({ cwd, task }, { createSession: async () => ({ session }) })).prose,
    ).toBe("The child failed: 401");
  });

  test("when a model returns nonsense", async () => {
    const { structured } = await runReadOnlyChild({
      cwd,
      task,
      model: { turn: () => ({ text: "x" }) as never },
    });
    expect(structured).toMatchObject({
      code: "provider",
      error: expect.stringContaining("stopReason"),
    });
  });
});

test("a session keeps its history, survives an abort and can be disposed twice", async () => {
  const model = modelOf(
    { toolCalls: [call("ls", {})], stopReason: "tool-calls" },
    { text: "Done.", stopReason: "stop" },
  );
  const onEvent = ({ type }: ChildEvent) => type === "tool-call" && session.abort();
  const { session } = await createReadOnlySession({ cwd, model, onEvent });
  await expect(session.prompt("First")).rejects.toMatchObject({ code: "aborted" });
  expect(await session.prompt("Second")).toBe("Done.");
  expect(session.messages.map(({ content }) => content)).toEqual(["First", "Second", "Done."]);
  await session.dispose();
  await session.dispose();
  await expect(session.prompt("Third")).rejects.toThrow("disposed");
});
