import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseTrajectory, trajectorySchema, validateJson, validateTrajectory } from "../index.ts";
import { failsWith, nested } from "../testing/records.ts";

const document = (step = {}, root = {}) => ({
  schema_version: "ATIF-v1.8",
  agent: { name: "a", version: "1" },
  steps: [{ step_id: 1, source: "agent", message: "", ...step }],
  ...root,
});
const found = (value: unknown, strict = true) =>
  validateTrajectory(value, { strict }).findings.map(({ rule, pointer }) => `${rule} ${pointer}`);
const call = (id: string) => ({ tool_call_id: id, function_name: "f", arguments: {} });
const result = (fields: object) => ({ observation: { results: [fields] } });
const image = { media_type: "image/png", path: "a.png" };
const child = (step = {}) => document(step, { trajectory_id: "k" });
const REF = "/steps/0/observation/results/0/subagent_trajectory_ref/0";

test.each([
  ["R1 /steps", document({}, { steps: [] })],
  [
    "R2 /subagent_trajectories/0/steps/0/step_id",
    document({}, { subagent_trajectories: [child({ step_id: 2 })] }),
  ],
  ["R3 /steps/0/tool_calls", document({ source: "user", tool_calls: [], metrics: null })],
  ["R4 /steps/0/reasoning_content", document({ llm_call_count: 0, reasoning_content: "" })],
  ["R5 /steps/0/observation/results/0/source_call_id", document(result({ source_call_id: "x" }))],
  [`R6 ${REF}`, document(result({ subagent_trajectory_ref: [{ session_id: "s" }] }))],
  [
    "R7 /subagent_trajectories/1/trajectory_id",
    document({}, { subagent_trajectories: [child(), child()] }),
  ],
  ["R8 /steps/0/message/0/source", document({ message: [{ type: "audio", source: image }] })],
  ["R8 /steps/0/message/0/text", document({ message: [{ type: "text" }] })],
  ["R9 /steps/0/a~1b~0", document({ "a/b~": 1 })],
  ["R9 /steps/0/constructor", document({ constructor: 1 })],
  ["R10 /agent/version", document({}, { agent: { name: "a" } })],
  ["R10 /schema_version", document({}, { schema_version: null })],
  ["R10 /steps/0/llm_call_count", document({ llm_call_count: -1 })],
  [
    "R10 /steps/0/message/0/source/media_type",
    document({ message: [{ type: "image", source: { ...image, media_type: "IMAGE/PNG" } }] }),
  ],
  ["R10 ", []],
  ["S1 /steps/0/tool_calls/0/tool_call_id", document({ tool_calls: [call("")] })],
  [
    `S2 ${REF}/trajectory_id`,
    document(result({ subagent_trajectory_ref: [{ trajectory_id: "k" }] })),
  ],
  ["S3 /steps/0/metrics/cost_usd", document({ metrics: { cost_usd: -1 } })],
  [
    "S3 /steps/0/metrics/logprobs",
    document({ metrics: { logprobs: [0], completion_token_ids: [] } }),
  ],
  [
    "S4 /final_metrics/total_cost_usd",
    document({ metrics: { cost_usd: 2 } }, { final_metrics: { total_cost_usd: 1 } }),
  ],
  ["S4 /final_metrics/total_steps", document({}, { final_metrics: { total_steps: 2 } })],
  ["S5 /session_id", document({}, { schema_version: "ATIF-v1.6" })],
  [
    "S5 /steps/0/llm_call_count",
    document({ llm_call_count: 1 }, { schema_version: "ATIF-v1.6", session_id: "s" }),
  ],
  [
    "S5 /steps/0/message/0",
    document(
      { message: [{ type: "audio", source: { media_type: " Audio/X-WAV", path: "a" } }] },
      { schema_version: "ATIF-v1.7" },
    ),
  ],
  ["S6 /extra/a/0", document({}, { extra: { a: ["\ud800"] } })],
  ["S8 /steps/0/is_copied_context", document({ is_copied_context: "False" })],
])("%s", (finding, value) => {
  expect(found(value)).toEqual([finding]);
  expect(found(value, false)).toEqual(finding.startsWith("R") ? [finding] : []);
});

test("reports every finding, even beside a wrong type", () => {
  expect(found(document({ step_id: 2, source: "user", message: 1, model_name: "m" }))).toEqual([
    "R10 /steps/0/message",
    "R3 /steps/0/model_name",
    "R2 /steps/0/step_id",
  ]);
});

test("R12 asks about local media only", () => {
  const message = ["a.png", "https://example.com/b.png"].map((path) => ({
    type: "image",
    source: { ...image, path },
  }));
  const { findings } = validateTrajectory(document({ message }), { mediaExists: () => false });
  expect(findings).toMatchObject([{ rule: "R12", pointer: "/steps/0/message/0/source/path" }]);
});

test("coerces as the reference does, on a copy", () => {
  for (const id of [true, "1", " 1 ", "+1", "01", "1.0"]) {
    const given = document({ step_id: id });
    expect(validateTrajectory(given).trajectory?.steps[0]?.step_id).toBe(1);
    expect(given.steps[0]?.step_id).toBe(id);
  }
  for (const count of [1.5, "1e0", "0x1", 1e30, ""])
    expect(found(document({ llm_call_count: count }), false)).toHaveLength(1);
  for (const cost of [true, "0.5", "1e3", "nan"])
    expect(found(document({ metrics: { cost_usd: cost } }), false)).toEqual([]);
  expect(
    found(document({ metrics: { cost_usd: "abc" }, is_copied_context: 2, model_name: 4 }), false),
  ).toHaveLength(3);
});

test.each([
  [[], ["2024-02-29T03:04:05.123456789Z", "2026-01-02T03:04:05-05:30"]],
  [
    ["S7"],
    [
      "2026-01-02",
      "20260102",
      "2026-01-02 03",
      "2026-01-02T03:04",
      "20260102T030405",
      "2026-01-02 03:04:05,5+05",
      "2026-01-02T03:04:05+0530",
      "2026-01-02T03:04:05+05:30:15",
    ],
  ],
  [
    ["R11"],
    [
      "",
      "2026-01",
      "2026-002",
      "2026-1-2",
      "2026-02-29",
      "0000-01-01",
      " 2026-01-02",
      "2026-01-02 ",
      "2026-01-02T24:00",
      "2026-01-02T03:04:60",
      "2026-01-02T03:04:05z",
      "2026-01-02T03:04:05+24:00",
    ],
  ],
])("timestamps that give %j", (rules, timestamps) => {
  for (const timestamp of timestamps)
    expect(found(document({ timestamp })), timestamp).toEqual(
      rules.map((rule) => `${rule} /steps/0/timestamp`),
    );
});

test("damage anywhere is a finding, never a crash, and what passes fits the zod schema", () => {
  const whole = document(
    {
      tool_calls: [call("a")],
      metrics: { prompt_tokens: 1, logprobs: [0] },
      ...result({
        source_call_id: "a",
        content: [{ type: "image", source: image }],
        subagent_trajectory_ref: [{ trajectory_id: "k" }],
      }),
    },
    { subagent_trajectories: [child()], final_metrics: { total_prompt_tokens: 1 } },
  );
  fc.assert(
    fc.property(fc.nat(50), fc.jsonValue({ maxDepth: 1 }), (place, junk) => {
      let index = 0;
      const damaged = JSON.parse(JSON.stringify(whole), (_key, value) =>
        index++ === place ? junk : value,
      );
      const { trajectory, findings } = validateTrajectory(damaged, { strict: true });
      if (trajectory) expect(trajectorySchema.safeParse(trajectory).error).toBeUndefined();
      else expect(findings).not.toEqual([]);
    }),
    { seed: 9, numRuns: 1500 },
  );
});

test("reads bytes with a BOM, split anywhere", async () => {
  const bytes = Buffer.from(`\uFEFF${JSON.stringify(document({ message: "é😀" }))}\r\n`);
  const { trajectory } = await validateJson(Array.from(bytes, (byte) => Uint8Array.of(byte)));
  expect(trajectory?.steps[0]?.message).toBe("é😀");
});

test.each([
  ["invalid_json", "", "empty"],
  ["invalid_json", '{"steps": [', "not JSON"],
  ["invalid_encoding", Buffer.from("\uFEFF{}", "utf16le"), "UTF-8"],
  ["unsupported_version", '{"type":"meta"}\n{"type":"step"}\n', "v2.0"],
  ["too_deep", `{"extra":${nested(100_000)}}`, "/extra nests more than 200"],
  [
    "too_deep",
    `${'{"subagent_trajectories":['.repeat(20_000)}${"]}".repeat(20_000)}`,
    "more than 50",
  ],
])("throws %s: %#", async (code, source, text) => {
  await expect(validateJson(source)).rejects.toEqual(failsWith(code, text));
});

test("parseTrajectory throws with the findings", () => {
  expect(() => parseTrajectory(JSON.stringify(document({ step_id: 2 })))).toThrow(
    expect.objectContaining({
      code: "invalid_document",
      findings: [{ rule: "R2", pointer: "/steps/0/step_id", message: "expected 1, got 2" }],
    }),
  );
});
