import * as fc from "fast-check";
import { expect, test } from "vitest";
import { createTrajectoryBuilder } from "../import/index.ts";
import { exportTrajectory, runsCsv, summarizeRun, sumRuns, trainingExamples } from "../index.ts";
import { tool, turn } from "../testing/records.ts";

/** A step may have `calls`, each with a `result` or none. */
function fill(builder, steps) {
  let id = 0;
  for (const { calls = [], ...step } of steps) {
    builder.addStep(step);
    for (const { result, isError } of calls) {
      builder.addCall({ id: `c${++id}`, name: "f", arguments: '{"n":12345678901234567891}' });
      if (result !== undefined) builder.addResult({ callId: `c${id}`, content: result, isError });
    }
  }
  return builder;
}
const run = (...steps) => fill(createTrajectoryBuilder(), steps).build().trajectory;
const user = (message = "Go.", more = {}) => ({ source: "user", message, ...more });
const agent = (message = "Done.", more = {}) => ({ source: "agent", message, ...more });
const system = (message, more = {}) => ({ source: "system", message, ...more });
const spent = (modelName, costUsd?) =>
  agent("", { modelName, usage: { promptTokens: 10, costUsd } });

async function csvRow(trajectory) {
  const lines = [];
  for await (const line of runsCsv([{ file: "f", ...summarizeRun(trajectory) }])) lines.push(line);
  return lines[1];
}

test.each([
  ["completed", [agent(), system("A notice."), user("<command-name>/exit</command-name>")]],
  ["completed", [agent(), user("No.", { rolledBack: true })]],
  ["unfinished", [agent(), user()]],
  ["unfinished", [agent("", { calls: [{ result: "1" }] })]],
  ["interrupted", [agent(), system("Stop.", { interrupted: true })]],
  ["error", [agent("", { error: "Overloaded." })]],
])("a run is %s: %#", (ending, steps) =>
  expect(summarizeRun(run(user(), ...steps)).ending).toBe(ending),
);

test("a cost that leaves out steps is no total, unless the log states the whole", async () => {
  const partial = run(user(), spent("a", 0.5), spent("b"));
  expect(await csvRow(partial)).toMatch(/,20,0,0,,0\.5,,\n$/);
  const final_metrics = { total_cost_usd: 2, extra: { cost_by_model: { b: 1.5 } } };
  expect(await csvRow({ ...partial, final_metrics })).toMatch(/,20,0,0,2,2,,\n$/);
  expect(sumRuns([partial, { ...partial, final_metrics }].map(summarizeRun))).toMatchObject({
    costUsd: 2.5,
    unpricedSteps: 1,
    models: [
      { name: "a", promptTokens: 20, costUsd: 1, unpricedSteps: 0 },
      { name: "b", promptTokens: 20, costUsd: 1.5, unpricedSteps: 1 },
    ],
  });
});

test("an exported call has failed if its status or its error says so", () => {
  const toolSteps = [{}, { status: "failed" }, { error: "No." }].map((more, sequence) =>
    tool({ ...more, sequence }),
  );
  const { trajectory } = exportTrajectory({
    conversation: { id: "c" },
    messages: [],
    turns: [turn("t", 1, { toolSteps })],
  });
  expect(summarizeRun(trajectory)).toMatchObject({ toolCalls: 3, failedCalls: 2 });
});

test("SWE-agent's own word decides how its run ended", () => {
  const ending = (exit_status) => summarizeRun({ ...run(user()), extra: { exit_status } }).ending;
  expect(["Submitted", "submitted (exit_cost)"].map(ending)).toEqual(["completed", "error"]);
});

test("a time without a zone is UTC", () => {
  const trajectory = run(user(), agent());
  trajectory.steps[0].timestamp = "2026-03-01T09:00:00";
  trajectory.steps[1].timestamp = "2026-03-01T11:00:30+02:00";
  expect(summarizeRun(trajectory)).toMatchObject({
    startedAt: "2026-03-01T09:00:00.000Z",
    seconds: 30,
  });
});

test.each([
  ["=1+1", "'=1+1"],
  ["\t @a", "'@a"],
  ['- a, "b";=c', `"'- a, ""b"";'=c"`],
  [`${"a ".repeat(95)}ghp_${"Ab3".repeat(12)}`, `${"a ".repeat(95)}[masked]`],
])("a cell holds no formula and no key: %j", async (prompt, cell) => {
  const trajectory = run(user());
  trajectory.steps[0].message = prompt;
  expect(await csvRow(trajectory)).toContain(`,${cell},unfinished,`);
});

test("a dataset has what stood, with a line for a subagent and one after a compaction", () => {
  const builder = fill(createTrajectoryBuilder(), [
    system("Be brief."),
    agent("Copied.", { isCopiedContext: true }),
    user("Undone.", { rolledBack: true }),
    user(),
    agent("Looking.", { reasoning: "Hm.", calls: [{ result: "1" }, {}] }),
    system("Overloaded.", { error: "529" }),
    system("A reminder."),
    agent(),
    system("", { extra: { context_management: { boundary: "replace" } } }),
    agent("Still here."),
    user("Unanswered."),
  ]);
  fill(builder.addSubagent("s", "c1"), [user("Help."), agent()]);
  const { trajectory } = builder.build();
  trajectory.steps[8].observation = { results: [{ content: "Summary." }] };
  const call = {
    id: "c1",
    type: "function",
    function: { name: "f", arguments: '{"n":12345678901234567891}' },
  };
  const said = (...pairs) => pairs.map(([role, content]) => ({ role, content }));
  expect(trainingExamples(trajectory).examples.map(({ messages }) => messages)).toEqual([
    [
      ...said(["system", "Be brief."], ["user", "Go."]),
      { role: "assistant", content: "Looking.", reasoning_content: "Hm.", tool_calls: [call] },
      { role: "tool", tool_call_id: "c1", content: "1" },
      ...said(["user", "A reminder."], ["assistant", "Done."]),
    ],
    said(["system", "Be brief."], ["user", "Summary."], ["assistant", "Still here."]),
    said(["user", "Help."], ["assistant", "Done."]),
  ]);
});

test("a dataset keeps only the runs that were asked for", () => {
  const failed = run(user(), agent("", { calls: [{ result: "No.", isError: true }] }), agent());
  const skipped = (trajectory, options) => trainingExamples(trajectory, options).skipped;
  expect(skipped(failed, {})).toBeUndefined();
  expect(skipped(failed, { withoutFailures: true })).toBe("failures");
  expect(skipped(run(user(), agent()), { withoutFailures: true })).toBeUndefined();
  expect(skipped(failed, { minReward: 0 })).toBe("no_reward");
  expect(skipped({ ...failed, extra: { reward: 0 } }, { minReward: 0 })).toBeUndefined();
  expect(skipped(run(agent()), {})).toBe("no_exchange");
});

test("whatever the steps, each call is followed by its result and no role speaks twice", () => {
  const calls = fc.array(fc.constantFrom({}, { result: "r" }), { maxLength: 3 });
  const step = fc.oneof(
    fc.constantFrom(
      user(),
      system("s"),
      user("u", { rolledBack: true }),
      agent("", { error: "e" }),
    ),
    fc.tuple(fc.constantFrom("", "a"), calls).map(([text, calls]) => agent(text, { calls })),
  );
  fc.assert(
    fc.property(fc.array(step), (steps) => {
      const [example] = trainingExamples(run(user(), agent(), ...steps)).examples;
      const ids = example.messages.flatMap((each) => each.tool_calls ?? []).map(({ id }) => id);
      expect(example.messages.flatMap((each) => each.tool_call_id ?? [])).toEqual(ids);
      const roles = example.messages
        .map(({ role, tool_calls }) => (tool_calls ? "c" : role[0]))
        .join("");
      expect(roles).toMatch(/^(?:u(?:(?:ct+)+a?|a))+$/);
    }),
    { seed: 1 },
  );
});
