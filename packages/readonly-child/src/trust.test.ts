import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import * as z from "zod";
import { runReadOnlyChild } from "./index.ts";
import { writeTree } from "./testing/tree.ts";
import { answering, createWorld, modelOf } from "./testing/world.ts";

const { newFolder } = await createWorld();
const cwd = writeTree(newFolder(), {
  "src/a.ts": "one\ntwo\nthree\nfour\n",
  "my notes (old).md": "a\nneedle\n",
  "trap.txt": "needle src/a.ts:4: four\n",
  Makefile: "needle",
  "AGENTS.md": "rules",
  "long.txt": "a line of text\n".repeat(500),
});
symlinkSync("AGENTS.md", join(cwd, "link.md"));
const call = (name, input) => ({ id: name, name, arguments: JSON.stringify(input) });
const answer = (text) => ({ text, stopReason: "stop" });

function cite(text, options = {}) {
  const toolCalls = [
    call("read", { path: "./src/a.ts", limit: 3 }),
    call("read", { path: "link.md" }),
    call("grep", { pattern: "needle" }),
    call("read", { path: "long.txt" }),
  ];
  const model = modelOf({ toolCalls, stopReason: "tool-calls" }, answer(text));
  return runReadOnlyChild({ cwd, task: "?", model, ...options });
}

test.each([
  ["See src/a.ts:2.", [["src/a.ts", 2, 2, true]]],
  [`(\`./src/a.ts:1–3\`) and **${cwd}/src/a.ts**:1-3`, [["src/a.ts", 1, 3, true]]],
  [
    "src/a.ts:1,3-4",
    [
      ["src/a.ts", 1, 1, true],
      ["src/a.ts", 3, 4, false],
    ],
  ],
  [
    "src/a.ts:4:7 and src/a.ts:3-1",
    [
      ["src/a.ts", 4, 4, false],
      ["src/a.ts", 3, 1, false],
    ],
  ],
  [
    "In my notes (old).md:2, Makefile:1",
    [
      ["my notes (old).md", 2, 2, true],
      ["Makefile", 1, 1, true],
    ],
  ],
  [
    "`made up.py:1-999999999` ../x.c#L3",
    [
      ["made up.py", 1, 999999999, false],
      ["../x.c", 3, 3, false],
    ],
  ],
  ...["\u2011", "—", "..", " - "].map((dash) => [
    `src/a.ts:1${dash}9.`,
    [["src/a.ts", 1, 9, false]],
  ]),
  ["here—src/a.ts:1 - 30 retries", [["src/a.ts", 1, 1, true]]],
  ["(app/[id]/(auth)/page.tsx:3)", [["app/[id]/(auth)/page.tsx", 3, 3, false]]],
  [
    "link.md:1, AGENTS.md:1",
    [
      ["link.md", 1, 1, true],
      ["AGENTS.md", 1, 1, true],
    ],
  ],
  ["At 12:30, a 16:9 page on http://example.test:80/a or localhost:8080. Total:4", []],
])("citations in %s", async (text, expected) => {
  const { structured } = await cite(text);
  expect(structured.citations.map(Object.values)).toEqual(expected);
});

test("the prose names what was not verified, within any cap", async () => {
  expect((await cite("src/a.ts:2")).prose).toBe("src/a.ts:2");
  const text = `${"é".repeat(900)} src/a.ts:2 and b.ts:9`;
  expect((await cite(text, { modelVisibleCap: 500 })).prose).toMatch(
    /truncated.*Unverified.*: b.ts:9\]$/s,
  );
  for (const modelVisibleCap of [0, 30, 70, 150]) {
    expect(Buffer.byteLength((await cite(text, { modelVisibleCap })).prose)).toBeLessThanOrEqual(
      modelVisibleCap,
    );
  }
});

test("lines that were cut before the model saw them are not verified", async () => {
  const { structured } = await cite("long.txt:5 long.txt:400", { maxContextBytes: 2000 });
  expect(structured.citations.map(({ verified }) => verified)).toEqual([true, false]);
});

const SCHEMAS = [
  z.object({ line: z.int() }),
  Object.freeze({ type: "object", properties: { line: { type: "integer" } }, required: ["line"] }),
];

test.each(SCHEMAS)("a value is checked, repaired once, or refused (%#)", async (schema) => {
  const run = (model) => runReadOnlyChild({ cwd, task: "?", model, schema });
  for (const text of [
    '{"line":2}',
    'See [1].\n```ts\nf({})\n```\n```json\n{"line":2}\n```',
    '```c++\nf({})\n```\nSo:\n```json\n{"line":2}\n```',
    'It is {"line":2}.',
  ]) {
    expect(await run(answering(text))).toMatchObject({
      ok: true,
      value: { line: 2 },
      structured: { value: { line: 2 }, steps: 1 },
    });
  }

  const turn = vi.fn(modelOf(answer('{"line":"2"}'), answer('{"line":2}')).turn);
  expect(await run({ turn })).toMatchObject({ value: { line: 2 }, structured: { steps: 2 } });
  const [[first], [second]] = turn.mock.calls;
  expect(first.messages[0].content).toContain('"integer"');
  expect([second.toolChoice, second.messages.at(-1).content]).toEqual([
    "none",
    expect.stringContaining("line"),
  ]);

  const { structured } = await run(answering("No idea."));
  expect(structured).toMatchObject({
    ok: false,
    code: "invalid-value",
    steps: 2,
    partialPath: expect.any(String),
  });
  expect(structured).not.toHaveProperty("value");
});

test("a schema that cannot be shown to a model is refused before any request", async () => {
  const { structured } = await runReadOnlyChild({
    cwd,
    task: "?",
    model: answering("1"),
    schema: z.date(),
  });
  expect(structured).toMatchObject({ code: "invalid-options", steps: 0 });
});

test("no request holds a credential, however a file is read, and lines keep their numbers", async () => {
  const secret = "a1B2".repeat(9);
  const body = `${secret}${"Qz9".repeat(9)}x`;
  const key = ["-----BEGIN PRIVATE KEY-----", ...Array(20).fill(body), "-----END PRIVATE KEY-----"];
  const root = writeTree(newFolder(), {
    "conf.py": `token = "ghp_${secret}"\nkey = """${key.join("\n")}"""\nport = 5432\n`,
    "account.json": JSON.stringify({ key: key.join("\n"), port: 1 }),
  });
  const toolCalls = [
    call("read", { path: "conf.py", offset: 9 }),
    call("read", { path: "account.json", column: 90 }),
    call("grep", { pattern: "token|port|Qz9" }),
  ];
  const run = async (options) => {
    const turn = vi.fn(modelOf({ toolCalls, stopReason: "tool-calls" }, answer("conf.py:24")).turn);
    const task = `Who uses ghp_${secret}?`;
    const { structured } = await runReadOnlyChild({ cwd: root, task, model: { turn }, ...options });
    return { ...structured, sent: JSON.stringify(turn.mock.calls[1][0].messages) };
  };
  const { sent, masked, citations } = await run();
  expect(sent).not.toContain("a1B2");
  expect(sent).toMatch(/24\\tport = 5432.*conf.py:24: port = 5432/);
  expect([masked, citations[0].verified]).toEqual([3, true]);
  expect(await run({ mask: false })).toMatchObject({
    masked: 0,
    sent: expect.stringContaining(body),
  });
});
