import * as fc from "fast-check";
import { expect, test } from "vitest";
import { trajectoryStats } from "../../index.ts";
import { imported, shuffled } from "../../testing/logs.ts";
import { importLogs } from "../index.ts";

const record = (type: string, payload: object) => ({
  timestamp: "2026-03-01T09:00:00Z",
  type,
  payload,
});
const item = (type: string, fields: object) => record("response_item", { type, ...fields });
const event = (type: string, fields: object) => record("event_msg", { type, ...fields });
const say = (role: string, text: string) =>
  item("message", { role, content: [{ type: "input_text", text }] });
const call = (id: string) => item("function_call", { call_id: id, name: "shell", arguments: "{}" });
const output = (id: string) => item("function_call_output", { call_id: id, output: `out ${id}` });
const usage = (input: number) => ({
  input_tokens: input,
  cached_input_tokens: 1,
  output_tokens: 2,
  reasoning_output_tokens: 1,
});
const count = (input: number, sum: number) =>
  event("token_count", { info: { last_token_usage: usage(input), total_token_usage: usage(sum) } });
const promptTokens = async (lines: object[]) =>
  (await imported(lines)).steps.map((step) => step.metrics?.prompt_tokens);

test("one step for each model call, without the echoes", async () => {
  const result = await imported([
    record("session_meta", { id: "s", cli_version: "0.1.0" }),
    say("developer", "Rules"),
    say("user", "<environment_context>…"),
    record("turn_context", { model: "m", effort: "high" }),
    say("user", "List"),
    event("user_message", { message: "List" }),
    event("token_count", { info: null }),
    item("reasoning", {
      summary: [{ type: "summary_text", text: "Hm." }],
      encrypted_content: "SECRET",
    }),
    item("web_search_call", { action: { query: "q" } }),
    item("custom_tool_call", { call_id: "a", name: "patch", input: "diff" }),
    count(10, 10),
    item("custom_tool_call_output", { call_id: "a", output: { ok: true } }),
    say("assistant", "Done."),
    count(10, 10),
    count(10, 20),
    record("compacted", { message: "Summary" }),
  ]);
  expect(result.text).not.toContain("SECRET");
  expect(result).toMatchObject({
    session_id: "s",
    agent: { name: "codex", version: "0.1.0" },
    warnings: [],
  });
  expect(result.steps).toMatchObject([
    { source: "system" },
    { source: "system" },
    { source: "user" },
    {
      model_name: "m",
      reasoning_effort: "high",
      reasoning_content: "Hm.",
      tool_calls: [
        { function_name: "web_search", arguments: { query: "q" } },
        { arguments: { input: "diff" } },
      ],
      observation: { results: [{ source_call_id: "a", content: '{"ok":true}' }] },
      metrics: {
        prompt_tokens: 10,
        cached_tokens: 1,
        completion_tokens: 2,
        extra: { reasoning_output_tokens: 1 },
      },
    },
    { message: "Done.", metrics: { prompt_tokens: 10 } },
    {
      observation: { results: [{ content: "Summary" }] },
      extra: { context_management: { boundary: "replace" } },
    },
  ]);
});

test("usage that is stated in both kinds of line counts once, in either order", async () => {
  const stated = (id: string) =>
    record("token_usage_record", { response_id: id, usage: usage(10) });
  expect(
    await promptTokens([
      call("a"),
      stated("1"),
      output("a"),
      count(10, 10),
      call("b"),
      count(10, 20),
      stated("2"),
      stated("2"),
    ]),
  ).toEqual([10, 10]);
});

test("outputs divide calls only where no usage does", async () => {
  const lines = [call("a"), output("a"), call("b"), output("b")];
  expect(await promptTokens(lines)).toEqual([undefined, undefined]);
  expect(await promptTokens([...lines, count(10, 10)])).toEqual([10]);
});

test("a fork's replayed turns are copied context, outside its totals", async () => {
  const id = (time: string) => `019f0000-${time}-7000-8000-000000000000`;
  const result = await imported([
    record("session_meta", { id: id("0005"), forked_from_id: id("0001") }),
    record("session_meta", { id: id("0001") }),
    event("task_started", { turn_id: id("0002") }),
    say("assistant", "Old"),
    count(1000, 1000),
    event("task_started", { turn_id: id("0006") }),
    say("assistant", "New"),
    count(10, 1010),
  ]);
  expect(result.steps.map((step) => step.is_copied_context)).toEqual([true, undefined]);
  expect(result).toMatchObject({
    session_id: id("0005"),
    final_metrics: { total_prompt_tokens: 10 },
  });
});

test("rolled-back turns stay, flagged", async () => {
  const turn = (text: string) => [say("user", text), say("assistant", text)];
  const undo = event("thread_rolled_back", { num_turns: 1 });
  const { steps } = await imported([
    ...turn("a"),
    ...turn("b"),
    ...turn("c"),
    undo,
    undo,
    ...turn("d"),
  ]);
  expect(steps.filter((step) => step.extra?.rolled_back).map((step) => step.message)).toEqual([
    "b",
    "b",
    "c",
    "c",
  ]);
  expect(steps).toHaveLength(8);
});

test("in any interleaving, every call and token counts once", async () => {
  const log = fc
    .array(fc.integer({ min: 1, max: 3 }), { minLength: 1, maxLength: 6 })
    .chain((inputs) => {
      const lines = inputs.flatMap((input, index) => [
        call(`${index}`),
        output(`${index}`),
        say(index % 2 ? "user" : "assistant", "text"),
        count(input, 100 + index),
        record("token_usage_record", { usage: usage(input) }),
      ]);
      return fc.tuple(fc.constant(inputs), shuffled(lines));
    });
  await fc.assert(
    fc.asyncProperty(log, async ([inputs, lines]) => {
      const result = await imported(lines);
      expect(trajectoryStats(result)).toMatchObject({
        toolCalls: inputs.length,
        promptTokens: inputs.reduce((a, b) => a + b),
        completionTokens: 2 * inputs.length,
      });
      expect(result.text.match(/"source_call_id":"(\d)","content":"out \1"/g)).toHaveLength(
        inputs.length,
      );
    }),
    { seed: 11, numRuns: 300 },
  );
});

test("injected text is no turn for a rollback, and failures leave a step", async () => {
  const { steps } = await imported([
    say("user", "kept"),
    event("error", { message: "Lost" }),
    event("task_complete", { error: { message: "Lost" } }),
    say("user", "undone"),
    say("user", "<turn_aborted>Stopped</turn_aborted>"),
    event("turn_aborted", { reason: "interrupted" }),
    event("thread_rolled_back", { num_turns: 1 }),
  ]);
  const undone = { rolled_back: true };
  expect(steps.map(({ extra }) => extra)).toEqual([
    undefined,
    { is_error: true },
    undone,
    undone,
    { interrupted: true, ...undone },
  ]);
});

test("usage before any item belongs to the items after it, unless they get their own", async () => {
  const turn = record("turn_context", {});
  const first = [turn, count(10, 10), call("a"), output("a"), call("b"), output("b")];
  expect(await promptTokens([...first, turn, count(10, 10), count(20, 30), call("c")])).toEqual([
    10, 20,
  ]);
  const { steps } = await imported([...first, count(20, 30)]);
  expect(steps.map((step) => [step.metrics?.prompt_tokens, step.tool_calls?.length])).toEqual([
    [10, undefined],
    [20, 2],
  ]);
});

test("an exit code is read from the header, never from what the command printed", async () => {
  const outputs = [
    "Process exited with code 0\nOutput:\nExit code: 9\nOutput:",
    '{"metadata":{"exit_code":2}}',
    "Exit code: 9",
    "x",
  ];
  const { steps } = await imported([
    ...outputs.map((_, id) => call(`${id}`)),
    ...outputs.map((text, id) => item("function_call_output", { call_id: `${id}`, output: text })),
    event("exec_command_end", { call_id: "3", exit_code: -1 }),
  ]);
  expect(steps[0]?.observation?.results.map(({ extra }) => extra)).toEqual([
    { exit_code: 0 },
    { is_error: true, exit_code: 2 },
    undefined,
    { is_error: true, exit_code: -1 },
  ]);
});

test("a replay is told by ordinal, or else by the parent's log, or else is a warning", async () => {
  const id = "00000000-0000-4000-8000-000000000001";
  const parent = [record("session_meta", { id }), say("user", "a"), call("a"), count(1000, 1000)];
  const child = (meta = {}) => [
    record("session_meta", { id: "c", parent_thread_id: id, ...meta }),
    ...parent,
    say("user", "b"),
    call("b"),
    count(10, 1010),
  ];
  const numbered = child({ subagent_history_start_ordinal: 5 }).map((each, ordinal) => ({
    ...each,
    ordinal,
  }));
  expect(await imported(numbered)).toMatchObject({
    final_metrics: { total_prompt_tokens: 10 },
    warnings: [],
  });
  expect((await imported(child())).warnings).toMatchObject([{ code: "replay_unmarked" }]);
  const file = (name: string, lines: object[]) => ({
    name,
    open: () => lines.map((each) => JSON.stringify(each)).join("\n"),
  });
  const { value } = await importLogs([
    file("child.jsonl", child()),
    file(`rollout-${id}.jsonl`, parent),
  ]).next();
  expect(value).toMatchObject({
    trajectory: { final_metrics: { total_prompt_tokens: 10 } },
    warnings: [],
  });
});

test("a message from another agent is a step, and a turn for a rollback", async () => {
  const { steps, warnings } = await imported([
    say("user", "Start"),
    record("inter_agent_communication", { author: "/root", content: "Check the tests" }),
    say("user", "Warning: apply_patch was requested via exec_command."),
    say("assistant", "Checked."),
    record("retained_context", {}),
    item("context_compaction", {}),
    event("thread_rolled_back", { num_turns: 1 }),
  ]);
  expect(warnings).toEqual([]);
  expect(steps.map(({ source, extra }) => [source, extra])).toEqual([
    ["user", undefined],
    ["system", { author: "/root", rolled_back: true }],
    ["system", { rolled_back: true }],
    ["agent", { rolled_back: true }],
  ]);
});

test("completed items tell how a call ended", async () => {
  const completed = (fields: object) => event("item_completed", { item: fields });
  const { steps } = await imported([
    ...["a", "b", "c"].map(call),
    completed({ type: "CommandExecution", id: "a", status: "failed", exit_code: 2 }),
    completed({ type: "FileChange", id: "b", status: "completed" }),
    completed({ type: "McpToolCall", id: "c", status: "failed", error: { message: "No server" } }),
    ...["a", "b"].map(output),
  ]);
  expect(steps[0].observation.results.map(({ content, extra }) => [content, extra])).toEqual([
    ["out a", { is_error: true, exit_code: 2 }],
    ["out b", undefined],
    ["No server", { is_error: true }],
  ]);
});

test("reads the early rollouts, whose items have no envelope", async () => {
  const items = [say("user", "<environment_context>"), say("user", "List"), call("a"), output("a")];
  const result = await imported([
    { id: "s", timestamp: "2025-08-20T13:20:47.060Z", instructions: null },
    { record_type: "state" },
    ...items.map(({ payload }) => payload),
  ]);
  expect(result).toMatchObject({ format: "codex", session_id: "s", warnings: [] });
  expect(result.steps.map(({ source }) => source)).toEqual(["system", "user", "agent"]);
});

test("a script fails if it throws, or if one of its commands does", async () => {
  const start = (call_id: string, input: string) =>
    item("custom_tool_call", { call_id, name: "exec", input });
  const ran = (command: string, exit_code: number) =>
    event("item_completed", {
      item: { type: "CommandExecution", id: `exec-${command}`, command: [command], exit_code },
    });
  const end = (call_id: string, how: string) =>
    item("custom_tool_call_output", {
      call_id,
      output: `Script ${how}\nWall time 0.1 seconds\nOutput:\n`,
    });
  const { steps, agent, warnings } = await imported([
    item("additional_tools", {
      role: "developer",
      tools: [{ type: "namespace", tools: [{ type: "custom", name: "exec" }] }],
    }),
    ...[start("a", "make; ls"), start("b", "pwd"), start("c", "throw 1")],
    ...[ran("make", 2), ran("ls", 0), ran("pwd", 0)],
    ...[end("a", "completed"), end("b", "completed"), end("c", "failed")],
  ]);
  expect(steps[0]?.observation?.results.map(({ extra }) => extra)).toEqual([
    { is_error: true, exit_code: 2 },
    undefined,
    { is_error: true },
  ]);
  expect(agent.tool_definitions).toMatchObject([{ function: { name: "exec" } }]);
  expect(warnings).toEqual([]);
});

test("reads what codex exec prints, where a resumed thread goes on counting", async () => {
  const command = { id: "i", type: "command_execution", command: "make" };
  const start = [{ type: "thread.started", thread_id: "t" }, { type: "turn.started" }];
  const turn = (input_tokens: number) => [
    ...start,
    { type: "item.started", item: command },
    { type: "item.completed", item: { ...command, aggregated_output: "No.", exit_code: 2 } },
    { type: "item.completed", item: { id: "j", type: "agent_message", text: "Done." } },
    { type: "turn.completed", usage: { input_tokens } },
  ];
  const failure = [
    { type: "error", message: "Quota." },
    { type: "turn.failed", error: { message: "Quota." } },
  ];
  const { steps, format } = await imported([...turn(100), ...turn(250), ...start, ...failure]);
  const expected = (prompt_tokens: number) => [
    { observation: { results: [{ content: "No.", extra: { exit_code: 2 } }] } },
    { message: "Done.", metrics: { prompt_tokens } },
  ];
  expect(format).toBe("codex");
  expect(steps).toMatchObject([...expected(100), ...expected(150), { extra: { is_error: true } }]);
});
