import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixture, imported } from "../testing/logs.ts";
import { failsWith, nested } from "../testing/records.ts";
import { importLog, importLogs } from "./index.ts";

const log = readFileSync(fixture("claude-code.jsonl"), "utf8");
const request = JSON.parse(readFileSync(fixture("openai.json"), "utf8"));

test("a BOM, CRLF, blank lines and any chunking change nothing", async () => {
  const bytes = Buffer.from(`\uFEFF\r\n${log.replaceAll("\n", "\r\n \r\n")}`);
  const stream = new Blob([bytes]).stream();
  const { trajectory } = await importLog(log);
  expect((await importLog(Array.from(bytes, (byte) => Uint8Array.of(byte)))).trajectory).toEqual(
    trajectory,
  );
  expect((await importLog(stream)).trajectory).toEqual(trajectory);
});

test("messages read the same as lines, an array or a request, however indented", async () => {
  const { steps } = await imported(request.messages);
  const lines = request.messages.map((message) => JSON.stringify(message));
  const layouts = [
    JSON.stringify(request.messages),
    JSON.stringify(request, undefined, 2),
    `[\n${lines.join("\n,")}\n]`,
    `{"messages": [\n${lines.join(",\n")}\n]}`,
  ];
  for (const text of layouts) expect((await imported([text])).steps).toEqual(steps);
  expect((await imported(['{"messages": [', lines[1], "]}"])).steps).toHaveLength(1);
});

test("a torn line, an unknown record and a bad time are warnings with line numbers", async () => {
  const user = { type: "user", message: { content: "café" }, timestamp: "yesterday" };
  const whole = Buffer.from(
    ['{"type":"us', JSON.stringify(user), "", '{"type":"novel"}', "7", '{"text":"é'].join("\n"),
  );
  const { trajectory, warnings } = await importLog(whole.subarray(0, -1));
  expect(trajectory.steps).toEqual([{ step_id: 1, source: "user", message: "café" }]);
  expect(warnings.map(({ line, code }) => `${line} ${code}`)).toEqual([
    "1 invalid_line",
    "2 invalid_timestamp",
    "4 unknown_record",
    "5 unknown_record",
    "6 invalid_line",
  ]);
});

test.each([
  ["unknown_format", "", "is empty"],
  ["unknown_format", "a,b\n1,2\n", "no log"],
  [
    "unknown_format",
    '{"type":"user","content":"Hi"}\n{"type":"reasoning","summary":[{"type":"summary_text","text":"Hm"}]}',
    "no log",
  ],
  ["invalid_document", '{"agent":{},"steps":[]}', "R10 at /agent/name"],
  [
    "unknown_format",
    `${JSON.stringify(request)}\n${JSON.stringify(request)}`,
    "one conversation at a time",
  ],
  ["invalid_json", JSON.stringify(request, undefined, 2).slice(0, -9), "not JSON"],
  ["invalid_encoding", Uint8Array.of(0x1f, 0x8b, 8, 0), "UTF-8"],
  ["empty_conversation", '{"type":"summary"}', "no message"],
  ["too_deep", `${log}{"type":"user","message":${nested(100_000)}}`, "Line 7"],
])("refuses with %s: %#", async (code, source, text) => {
  await expect(importLog(source)).rejects.toEqual(failsWith(code, text));
});

test("a log of another format than the one named is refused", async () => {
  await expect(importLog(log, { from: "codex" })).rejects.toEqual(
    failsWith("unknown_format", "claude-code"),
  );
});

test.each(["plain text\n", "[INFO] started\n", '{"level":"info"}\n'])(
  "gives up early on an endless stream that is no log: %#",
  async (line) => {
    function* endless() {
      for (let sent = 0; sent < 1000; sent++) yield line;
      throw new Error("read too far");
    }
    await expect(importLog(endless())).rejects.toEqual(failsWith("unknown_format"));
  },
);

test("a misspelt option, or a source that is not text, is named", async () => {
  await expect(importLog(log, { format: "codex" })).rejects.toThrow(/"format"/);
  for (const source of [undefined, new ArrayBuffer(1), request.messages]) {
    await expect(importLog(source)).rejects.toMatchObject({ code: "invalid_options" });
  }
});

test.each([
  ['\n[\n\n  {"role": user}\n]', 'unexpected "u" at line 4, column 12'],
  ['{\r\n"messages": [1,]\r\n}', 'unexpected "]" at line 2, column 16'],
  ['[{"role":"user","content":"a', "ends too early at line 1, column 29"],
  ['[{"a":"\\q"}]', "line 1, column 8"],
  ['{"a":{}} x', "line 1, column 10"],
])("a JSON error gives its line and column: %#", async (text, where) => {
  await expect(importLog(text)).rejects.toEqual(failsWith("invalid_json", where));
});

test("Zstandard reads like plain text in any chunking, and a cut file is refused", async () => {
  const packed = readFileSync(fixture("claude-code.jsonl.zst"));
  const plain = await importLog(log);
  expect(await importLog(packed)).toEqual(plain);
  expect(await importLog(Array.from(packed, (byte) => Uint8Array.of(byte)))).toEqual(plain);
  await expect(importLog(packed.subarray(0, -40))).rejects.toEqual(
    failsWith("invalid_encoding", "Zstandard"),
  );
});

async function outcomes(files: Record<string, string>) {
  const all = [];
  const list = Object.entries(files).map(([name, text]) => ({ name, open: () => text }));
  for await (const each of importLogs(list)) {
    all.push([
      each.name,
      each.part,
      each.ok
        ? (each.trajectory.final_metrics?.total_prompt_tokens ?? each.format)
        : each.error.message,
    ]);
  }
  return all;
}

test("several files: subagents join their session, and a bad file or line stops nothing", async () => {
  const subagent = readFileSync(fixture("claude-code/subagents/agent-k1.jsonl"), "utf8");
  const chat = '[{"role":"user","content":"Hi"}]';
  expect(
    await outcomes({
      "s/subagents/agent-k1.jsonl": subagent,
      "agent-stray.jsonl": subagent.replaceAll('"s1"', '"s9"'),
      "notes.json": "{}",
      "s.jsonl": log,
      "set.jsonl": `${chat}\n\n[{"role"}]\n{"messages":${chat}}`,
      "set.json": `[${chat},${chat}]`,
    }),
  ).toEqual([
    ["notes.json", undefined, expect.stringContaining("no log")],
    ["s.jsonl", undefined, 180],
    ["set.jsonl", 1, "openai"],
    ["set.jsonl", 3, expect.stringContaining("line 3, column 9")],
    ["set.jsonl", 4, "openai"],
    ["set.json", 1, "openai"],
    ["set.json", 2, "openai"],
    ["agent-stray.jsonl", undefined, expect.any(Number)],
  ]);
});

test("a caller's importer is tried first, and writes through the builder", async () => {
  const notes = {
    name: "notes",
    recognizes: (record) => "said" in record,
    read: (builder) => ({
      add: ({ said }) =>
        said
          ? builder.addStep({ source: "user", message: said })
          : builder.warn("unknown_record", "No text."),
    }),
  };
  expect(
    await imported([{}, { said: "Hi", role: "tool", tool_call_id: "a" }], { importers: [notes] }),
  ).toMatchObject({
    format: "notes",
    steps: [{ message: "Hi" }],
    warnings: [{ line: 1, message: "No text." }],
  });
  await expect(importLog(log, { from: "notes" })).rejects.toEqual(
    failsWith("invalid_options", "notes"),
  );
});

test("arguments keep their spelling in a line that has no role", async () => {
  const line = '{"type":"mcp_call","id":"c","name":"f","arguments":{"b":1.0,"1":2},"output":"ok"}';
  expect((await imported([line])).text).toContain('"arguments":{"b":1.0,"1":2}');
});

test.each(["§", "[§]", "[\n§\n]"])(
  "Python's NaN and Infinity are null, with a warning: %j",
  async (form) => {
    const call =
      '{"type":"tool_use","id":"c","name":"f","input":{"a":[NaN,-Infinity],"b":"\\"NaN"}}';
    const { steps, warnings } = await imported([
      form.replace("§", `{"role":"assistant","content":[${call}]}`),
    ]);
    expect(steps[0]?.tool_calls?.[0]?.arguments).toEqual({ a: [null, null], b: '"NaN' });
    expect(warnings).toMatchObject([{ code: "number_replaced" }]);
  },
);
