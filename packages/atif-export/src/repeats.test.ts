import { expect, test } from "vitest";
import { importLogs } from "./import/index.ts";
import { expectStrictlyValid } from "./testing/records.ts";

/** A prompt and a reply of ten prompt tokens, as Claude Code logs them. */
const turn = (n: number, fields = {}) =>
  [
    { type: "user", message: { content: `Question ${n}` } },
    { type: "assistant", message: { id: `m${n}`, content: "Answer", usage: { input_tokens: 10 } } },
  ].map((line) => ({
    ...line,
    uuid: `${line.type}${n}`,
    timestamp: `2026-03-01T09:00:0${n}.123Z`,
    ...fields,
  }));

async function importFolder(logs: Record<string, object[]>) {
  const files = Object.entries(logs).map(([name, lines]) => ({
    name,
    open: () => lines.map((line) => JSON.stringify({ sessionId: name, ...line })).join("\n"),
  }));
  const outcomes = [];
  for await (const { trajectory, warnings } of importLogs(files)) {
    expectStrictlyValid(trajectory);
    outcomes.push([
      trajectory.final_metrics.total_prompt_tokens,
      ...warnings.map((w) => w.message),
    ]);
  }
  return outcomes;
}

test("what a resumed session copied counts once, whichever file comes first", async () => {
  const original = [...turn(1), ...turn(2)];
  const resumed = [...turn(1), ...turn(3), ...turn(4)];
  expect(await importFolder({ original, resumed })).toEqual([
    [20],
    [20, expect.stringMatching(/^2 steps are also in original/)],
  ]);
  expect(await importFolder({ resumed, original })).toEqual([
    [30],
    [10, expect.stringMatching(/^2 steps are also in resumed/)],
  ]);
});

test("a copy that names its original leaves the tokens to it", async () => {
  const branch = [...turn(1, { forkedFrom: { sessionId: "original" } }), ...turn(2), ...turn(3)];
  expect(await importFolder({ branch, original: turn(1) })).toEqual([[20], [10]]);
});

test("like calls that share only a whole second are separate calls", async () => {
  const lines = turn(1, { timestamp: "2026-03-01T09:00:00.000Z" });
  expect(await importFolder({ a: lines, b: lines })).toEqual([[10], [10]]);
});
