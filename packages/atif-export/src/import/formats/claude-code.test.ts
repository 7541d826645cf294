import * as fc from "fast-check";
import { expect, test } from "vitest";
import { trajectoryStats } from "../../index.ts";
import { importLogFile } from "../../node/index.ts";
import { fixture, imported, shuffled } from "../../testing/logs.ts";
import { expectStrictlyValid } from "../../testing/records.ts";

const line = (uuid: string, type: string, message: object, fields = {}) => ({
  type,
  uuid,
  sessionId: "s",
  message,
  ...fields,
});

test("merges a response's lines, and embeds the subagent from its own file", async () => {
  const { trajectory, warnings } = await importLogFile(fixture("claude-code.jsonl"));
  expect(expectStrictlyValid(trajectory)).not.toMatch(/SIGNATURE|totalTokens|Not part/);
  expect(warnings).toEqual([]);
  expect(trajectory.steps[1]).toMatchObject({
    reasoning_content: "Delegate.",
    metrics: { prompt_tokens: 123, cached_tokens: 100, completion_tokens: 40 },
    observation: {
      results: [{ content: "12 rows.", subagent_trajectory_ref: [{ trajectory_id: "k1" }] }],
    },
  });
  expect(trajectory).toMatchObject({
    agent: { name: "claude-code", version: "2.0.0", model_name: "model-a" },
    final_metrics: { total_prompt_tokens: 180, total_completion_tokens: 49, total_steps: 3 },
    subagent_trajectories: [{ trajectory_id: "k1", session_id: "s1" }],
  });
});

test("a subagent whose log is absent is a warning, not a dangling ref", async () => {
  const result = await imported([
    line("1", "assistant", { content: [{ type: "tool_use", id: "t", name: "Task", input: {} }] }),
    line(
      "2",
      "user",
      { content: [{ type: "tool_result", tool_use_id: "t" }] },
      { toolUseResult: { agentId: "gone" } },
    ),
  ]);
  expect(result.warnings).toMatchObject([{ code: "subagent_missing", line: 2 }]);
});

test("injected text, synthetic replies and compaction", async () => {
  const { steps } = await imported([
    line("1", "user", { content: "Caveat" }, { isMeta: true }),
    line("2", "assistant", {
      model: "<synthetic>",
      content: "No response.",
      usage: { input_tokens: 0, output_tokens: 0 },
    }),
    {
      type: "system",
      subtype: "compact_boundary",
      uuid: "3",
      sessionId: "s",
      content: "Compacted",
    },
    line("4", "user", { content: "The summary." }, { isCompactSummary: true, parentUuid: "3" }),
  ]);
  expect(steps).toEqual([
    { step_id: 1, source: "system", message: "Caveat" },
    {
      step_id: 2,
      source: "agent",
      model_name: "<synthetic>",
      message: "No response.",
      llm_call_count: 0,
    },
    {
      step_id: 3,
      source: "system",
      message: "Compacted",
      observation: { results: [{ content: "The summary." }] },
      extra: { context_management: { type: "compaction", boundary: "replace" } },
    },
  ]);
});

test("in any interleaving, with repeats, every call and token counts once", async () => {
  const agent = fc.constantFrom(undefined, "a", "b");
  const reply = fc.record({
    agentId: agent,
    spawns: agent,
    calls: fc.integer({ min: 1, max: 3 }),
    input: fc.nat(99),
  });
  const log = fc.array(reply, { minLength: 1, maxLength: 6 }).chain((replies) => {
    const lines = replies.flatMap(({ agentId, spawns, calls, input }, index) =>
      Array.from({ length: calls }, (_, part) => {
        const id = `${index}.${part}`;
        const side = { agentId, isSidechain: agentId !== undefined };
        const usage = {
          input_tokens: input,
          cache_read_input_tokens: 5,
          output_tokens: 10 * (part + 1),
        };
        const use = line(
          `use ${id}`,
          "assistant",
          { id: `r${index}`, usage, content: [{ type: "tool_use", id, name: "f", input: {} }] },
          side,
        );
        return [
          use,
          use,
          line(
            `result ${id}`,
            "user",
            { content: [{ type: "tool_result", tool_use_id: id, content: `out ${id}` }] },
            { ...side, toolUseResult: { agentId: spawns } },
          ),
        ];
      }).flat(),
    );
    return fc.tuple(fc.constant(replies), shuffled(lines));
  });
  await fc.assert(
    fc.asyncProperty(log, async ([replies, lines]) => {
      const result = await imported(lines);
      const calls = replies.reduce((total, each) => total + each.calls, 0);
      const promptTokens = replies.reduce((total, each) => total + each.input + 5, 0);
      expect(trajectoryStats(result)).toMatchObject({
        steps: replies.length,
        toolCalls: calls,
        promptTokens,
        completionTokens: 10 * calls,
      });
      expect(result.final_metrics?.total_prompt_tokens).toBe(promptTokens);
      expect(result.text.match(/"source_call_id":"([\d.]+)","content":"out \1"/g)).toHaveLength(
        calls,
      );
    }),
    { seed: 10, numRuns: 200 },
  );
});

test("an unreadable file among the subagent logs is a warning that names it", async () => {
  const subagentLogs = [{ name: "agent-x.jsonl", source: Uint8Array.of(0xff) }];
  const { warnings } = await imported([line("1", "user", { content: "Hi" })], { subagentLogs });
  expect(warnings).toMatchObject([{ code: "subagent_missing", file: "agent-x.jsonl" }]);
});

test("a parent's response that a subagent logs again counts once, whichever comes first", async () => {
  const reply = (id: string) => ({
    id,
    content: "Hi",
    usage: { input_tokens: 10, output_tokens: 1 },
  });
  const aside = { isSidechain: true, agentId: "aside" };
  const lines = [
    line("1", "assistant", reply("parent")),
    line("2", "assistant", reply("parent"), aside),
    line("3", "assistant", reply("own"), aside),
  ];
  for (const order of [lines, lines.toReversed()]) {
    const { steps, final_metrics } = await imported(order);
    expect(final_metrics).toMatchObject({ total_prompt_tokens: 20, total_completion_tokens: 2 });
    expect(steps[0]?.is_copied_context).toBeUndefined();
  }
});

const prompt = (uuid: string, parentUuid: string | null, content: unknown) =>
  line(uuid, "user", { content }, { parentUuid });
const queue = (operation: string, content?: string) => ({
  type: "queue-operation",
  operation,
  content,
});
const queued = (text: string, fields = {}) => ({
  type: "attachment",
  attachment: { type: "queued_command", prompt: text, ...fields },
});
const said = async (lines: object[]) =>
  (await imported(lines)).steps.map(({ source, message }) => `${source}: ${message}`);

test("each delivery of a queued prompt is one step, however it is recorded", async () => {
  expect(
    await said([
      ...[queue("enqueue", "withdrawn"), queue("popAll")],
      ...[queue("enqueue", "old"), queue("enqueue", "later"), queue("remove"), queue("dequeue")],
      prompt("1", null, "later"),
      ...[queue("enqueue", "go"), queue("remove"), queued("go")],
      ...[queue("enqueue", "go"), queued("go"), queue("remove", "go")],
      ...[queue("remove", "ping"), queued("ping", { origin: { kind: "channel" } })],
    ]),
  ).toEqual(["user: old", "user: later", "user: go", "user: go", "system: ping"]);
});

test("harness text is split from a prompt, but a tag inside a sentence was typed", async () => {
  expect(
    await said([
      prompt(
        "1",
        null,
        "<ide_selection>a</ide_selection>\n<system-reminder>b</system-reminder>\n Fix it ",
      ),
      prompt("2", "1", "What is <system-reminder>c</system-reminder>?"),
      prompt("3", "2", "Stop hook feedback: no"),
    ]),
  ).toEqual([
    "system: <ide_selection>a</ide_selection>\n<system-reminder>b</system-reminder>",
    "user: Fix it",
    "user: What is <system-reminder>c</system-reminder>?",
    "system: Stop hook feedback: no",
  ]);
});

test("a rewind undoes the earlier prompt and all below it, also at the start", async () => {
  const { steps } = await imported([
    prompt("1", null, "a"),
    { type: "progress", uuid: "2", parentUuid: "1" },
    line("3", "assistant", { content: "b" }, { parentUuid: "2" }),
    prompt("4", null, "c"),
    prompt("5", "4", "[Request interrupted by user]"),
    prompt("6", "4", "d"),
  ]);
  expect(steps.map(({ extra }) => extra)).toEqual([
    { rolled_back: true },
    { rolled_back: true },
    undefined,
    { interrupted: true },
    undefined,
  ]);
});

test("a subagent in both progress lines and its own file counts once", async () => {
  const use = (id: string) => [{ type: "tool_use", id, name: "f", input: {} }];
  const own = [
    prompt("a", null, "Look."),
    line("b", "assistant", {
      id: "m",
      content: [{ type: "text", text: "On it." }, ...use("t2")],
      usage: { input_tokens: 7, output_tokens: 2 },
    }),
    prompt("c", "b", [
      { type: "tool_result", tool_use_id: "t2", content: "Exit code 3\nno", is_error: true },
    ]),
  ];
  const main = [
    line("1", "assistant", { content: use("t1") }),
    ...own.map((message) => ({
      type: "progress",
      parentToolUseID: "t1",
      data: {
        type: "agent_progress",
        agentId: "k",
        message: { ...message, uuid: `echo ${message.uuid}` },
      },
    })),
  ];
  const source = own
    .map((each) => JSON.stringify({ ...each, isSidechain: true, agentId: "k" }))
    .join("\n");
  const both = await imported(main, { subagentLogs: [{ name: "agent-k.jsonl", source }] });
  expect(both.text).toBe((await imported(main)).text);
  expect(both.subagent_trajectories).toMatchObject([
    {
      extra: { parent_call_id: "t1" },
      steps: [
        { message: "Look." },
        { message: "On it.", observation: { results: [{ extra: { exit_code: 3 } }] } },
      ],
      final_metrics: { total_prompt_tokens: 7 },
    },
  ]);
});

test("stream-json: a result line completes the output count, and gives cost and errors", async () => {
  const turn = (id: string, fields: object) => [
    line(id, "assistant", { id, content: "Hi", usage: { input_tokens: 10, output_tokens: 1 } }),
    { type: "result", session_id: "s", usage: { input_tokens: 10, output_tokens: 30 }, ...fields },
  ];
  expect(
    await imported([
      ...turn("1", { total_cost_usd: 0.1 }),
      ...turn("2", { total_cost_usd: 0.3, errors: ["Out of turns"] }),
    ]),
  ).toMatchObject({
    steps: [{}, {}, { message: "Out of turns", extra: { is_error: true } }],
    final_metrics: { total_prompt_tokens: 20, total_completion_tokens: 60, total_cost_usd: 0.3 },
  });
});

test("an advisor's call counts once, under its own model", async () => {
  const counts = { input_tokens: 5, output_tokens: 1 };
  const usage = {
    ...counts,
    iterations: [
      { type: "message", ...counts },
      { type: "advisor_message", model: "big", input_tokens: 70 },
    ],
  };
  const { steps } = await imported(
    ["1", "2"].map((uuid) =>
      line(uuid, "assistant", { id: "m", model: "small", content: "a", usage }),
    ),
  );
  expect(steps.map((step) => [step.model_name, step.metrics?.prompt_tokens])).toEqual([
    ["small", 5],
    ["big", 70],
  ]);
});

test("takes the session's own cost and tools, and says when replies came after that cost", async () => {
  const said = { type: "assistant", message: { content: "Hi", usage: { input_tokens: 1 } } };
  const shape = {
    type: "api-request-shape",
    shape: { tools: [{ name: "Bash", input_schema: {} }] },
  };
  const cost = { type: "cost-state", totalCostUSD: 2, modelUsage: { m: { costUSD: 2 } } };
  const whole = await imported([{ type: "api-request-route" }, shape, said, cost]);
  expect(whole).toMatchObject({
    warnings: [],
    agent: { tool_definitions: [{ function: { name: "Bash" } }] },
  });
  expect(whole.final_metrics).toMatchObject({ total_cost_usd: 2 });
  expect(whole.final_metrics?.extra).toEqual({ cost_by_model: { m: 2 } });
  expect((await imported([said, cost, said])).final_metrics?.extra?.cost_incomplete).toBe(true);
  const guessed = await imported([said, { ...cost, hasUnknownModelCost: true }]);
  expect(guessed.final_metrics?.total_cost_usd).toBeUndefined();
});
