import { readFileSync } from "node:fs";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { AtifExportError } from "../index.ts";
import { fixture, imported } from "../testing/logs.ts";
import { failsWith, nested } from "../testing/records.ts";
import { importLog } from "./index.ts";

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
  ["unknown_format", "", "no log"],
  ["unknown_format", "a,b\n1,2\n", "no log"],
  ["unknown_format", '{"agent":{},"steps":[]}', "ATIF document already"],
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

test("damage to any field gives a strictly valid document or a typed error", async () => {
  const codex = [
    { type: "function_call", call_id: "a", name: "f", arguments: "{}" },
    { type: "function_call_output", call_id: "a", output: [{ type: "input_text", text: "x" }] },
  ].map((payload) => ({ type: "response_item", payload }));
  const logs = [
    log
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)),
    request.messages,
    codex,
  ];
  const junk = fc.oneof(
    fc.jsonValue({ maxDepth: 1 }),
    fc.constantFrom("\ud800", { toString: 1 }, [null], -1),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...logs),
      fc.nat(1000),
      junk,
      async (records, place, value) => {
        let index = 0;
        JSON.parse(JSON.stringify(records), () => index++);
        let left = place % (index - 1);
        const damaged = JSON.parse(JSON.stringify(records), (_key, original) =>
          left-- === 0 ? value : original,
        );
        await imported(damaged).catch((error) => expect(error).toBeInstanceOf(AtifExportError));
      },
    ),
    { seed: 12, numRuns: 1500 },
  );
});

test("a misspelt option, or a source that is not text, is named", async () => {
  await expect(importLog(log, { format: "codex" })).rejects.toThrow(/"format"/);
  for (const source of [undefined, new ArrayBuffer(1), request.messages]) {
    await expect(importLog(source)).rejects.toMatchObject({ code: "invalid_options" });
  }
});
