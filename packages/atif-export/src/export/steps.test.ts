import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { exported, nested, tool, turn } from "../testing/records.ts";

const withTools = (...toolSteps: ReturnType<typeof tool>[]) => ({
  turns: [turn("t", 1, { toolSteps })],
});

const EXACT = '{"b":12345678901234567890,"2":[1e400,1.0,-0],"__proto__":{"1":"\\"5","0":0.10}}';

test("arguments keep their digits and key order", () => {
  const records = withTools(
    tool({ rawArguments: EXACT.replaceAll(",", ", "), result: { id: 2n ** 64n } }),
  );
  expect(exported(records).text).toContain(`"arguments":${EXACT}`);
  expect(exported(records).steps[0]?.observation?.results[0]?.content).toBe(
    '{"id":18446744073709551616}',
  );
});

test("collections keep their content, and one that holds itself is refused", () => {
  const result = {
    map: new Map([["a", new Set([1])]]),
    byId: new Map([[7, /x/g]]),
    query: new URLSearchParams("a=1&a=2"),
    bytes: Uint8Array.of(9).buffer,
  };
  const [step] = exported({
    turns: [turn("t", 1, { toolSteps: [tool({ result })], extra: new Map([["b", 2]]) })],
  }).steps;
  expect(step?.extra).toMatchObject({ b: 2 });
  expect(step?.observation?.results[0]?.content).toBe(
    '{"map":{"a":[1]},"byId":[[7,"/x/g"]],"query":[["a","1"],["a","2"]],"bytes":[9]}',
  );
  const loop = new Set();
  expect(() => exported(withTools(tool({ result: loop.add(loop) })))).toThrow(/200 levels/);
});

test.each([
  [undefined, { arguments_state: "missing" }],
  ['{"q":', { arguments_state: "invalid", raw_arguments: '{"q":' }],
  ["[1]", { arguments_state: "not_object", raw_arguments: "[1]" }],
  [nested(5000), { arguments_state: "invalid", truncated: true }],
])("unreadable arguments are flagged: %#", (rawArguments, extra) => {
  expect(exported(withTools(tool({ rawArguments }))).steps[0]?.tool_calls?.[0]).toMatchObject({
    arguments: {},
    extra,
  });
});

test("arguments at the nesting limit can be written and read", () => {
  expect(exported(withTools(tool({ rawArguments: nested(200) }))).text).toContain(
    `"arguments":${nested(200)}`,
  );
});

test("empty and repeated ids become unique without taking a later call's", () => {
  const [step] = exported(
    withTools(...["a", "a", "", "a_2"].map((callId, sequence) => tool({ callId, sequence }))),
  ).steps;
  const ids = ["a", "a_3", "call_1", "a_2"];
  expect(step?.tool_calls?.map((call) => call.tool_call_id)).toEqual(ids);
  expect(step?.observation?.results.map((result) => result.source_call_id)).toEqual(ids);
  expect(step?.tool_calls?.map((call) => call.extra?.original_call_id)).toEqual([
    undefined,
    "a",
    "",
    undefined,
  ]);
});

test.each([
  ['{"b":2,"a":1}', '{"a":1,"b":2}'],
  [
    '{"n":12345678901234567890,"10":1.0,"9":[1e3,"é"]}',
    '{"10":1,"9":[1000,"é"],"n":12345678901234567890}',
  ],
])("the digest of %s is that of its canonical form", (rawArguments, canonical) => {
  const [step] = exported(withTools(tool({ rawArguments })), {
    computeDigests: true,
    limits: { argumentBytes: 8 },
  }).steps;
  expect(step?.tool_calls?.[0]?.extra).toMatchObject({
    argument_digest: createHash("sha256").update(canonical).digest("hex"),
    truncated: true,
  });
});
