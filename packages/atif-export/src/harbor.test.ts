/** Compares this package with Harbor's own validator, which defines what valid ATIF is. */
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { afterAll, beforeEach, expect, test } from "vitest";
import { importLog, importLogs } from "./import/index.ts";
import {
  exportTrajectory,
  stringifyTrajectory,
  trainingExamples,
  validateTrajectory,
} from "./index.ts";
import { importLogFile, logFilesIn } from "./node/index.ts";
import { LOG_WRITERS, SAMPLE_TURNS } from "./testing/log-writers.ts";
import { fixture } from "./testing/logs.ts";
import { message, response, session, tool, turn } from "./testing/records.ts";

const { BENCHWORK_HARBOR_PYTHON: python, BENCHWORK_DATA: data } = process.env;
const script = fileURLToPath(new URL("testing/harbor_verdicts.py", import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "atif-export-harbor-"));
afterAll(() => rmSync(folder, { recursive: true }));
beforeEach(({ skip }) => skip(!python, "needs a Python with Harbor: set BENCHWORK_HARBOR_PYTHON"));

function verdicts(texts: string[]) {
  const paths = texts.map((text, index) => {
    writeFileSync(join(folder, `${index}.json`), text);
    return `${index}.json`;
  });
  const errors = JSON.parse(
    execFileSync(python, [script, ...paths], { cwd: folder, encoding: "utf8", maxBuffer: 1e8 }),
  );
  const mediaExists = (path) => existsSync(join(folder, path));
  return texts.map((text, index) => ({
    harbor: errors[paths[index]],
    ours: validateTrajectory(JSON.parse(text), { mediaExists }).findings,
  }));
}

async function products() {
  const all = [
    (await importLogFile(fixture("claude-code.jsonl"))).trajectory,
    exportTrajectory(JSON.parse(readFileSync(fixture("records.json"), "utf8"))).trajectory,
    exportTrajectory({
      conversation: { id: "c" },
      messages: [message("m", 1, { content: "é".repeat(9000) })],
      turns: [
        turn("t", 2, {
          status: "failed",
          toolSteps: [tool({ rawArguments: "{" }), tool({ sequence: 1 })],
        }),
      ],
      voiceSessions: [
        session("v", 3, { responses: [response("r", 4, { usage: { inputTokens: 1 } })] }),
      ],
    }).trajectory,
  ];
  const saveMedia = ({ bytes }) => {
    writeFileSync(join(folder, "media"), bytes);
    return "media";
  };
  const content = [
    { type: "image_url", image_url: { url: "data:image/png;base64,aGk=" } },
    { type: "input_audio", input_audio: { format: "mp3", data: "aGk=" } },
  ];
  all.push((await importLog(JSON.stringify({ role: "user", content }), { saveMedia })).trajectory);
  for (const { write } of Object.values(LOG_WRITERS)) {
    const log = write(SAMPLE_TURNS, [])
      .map((line) => JSON.stringify(line))
      .join("\n");
    for (const redact of [false, { rules: [{ name: "word", pattern: /\w+/ }] }])
      all.push((await importLog(log, { redact })).trajectory);
  }
  for await (const outcome of importLogs(data ? await logFilesIn(join(data, "logs")) : [])) {
    if (outcome.ok) all.push(outcome.trajectory);
  }
  return all.map((trajectory) => stringifyTrajectory(trajectory));
}

test("Harbor accepts all that the importers and the exporter write", {
  timeout: 120_000,
}, async () => {
  const all = verdicts(await products());
  expect(all).toEqual(all.map(() => ({ harbor: [], ours: [] })));
});

test("Harbor and this validator agree on damaged and on public documents", {
  timeout: 120_000,
}, async () => {
  const values = [undefined, null, "", "1", "user", "2026-01-02 03:04", 0, -1, 1.5, true, [], {}];
  const texts = [];
  for (const text of (await products()).slice(0, 4).filter((each) => each.length < 5000)) {
    let fields = 0;
    JSON.parse(text, () => fields++);
    for (let place = 0; place < fields - 1; place++) {
      for (const value of values) {
        let left = place;
        texts.push(
          JSON.stringify(JSON.parse(text, (_key, original) => (left-- === 0 ? value : original))),
        );
      }
    }
  }
  for (const name of data ? readdirSync(join(data, "atif")) : []) {
    if (/-v1\.\d\.json$/.test(name)) texts.push(readFileSync(join(data, "atif", name), "utf8"));
  }
  const all = verdicts(texts);
  expect(all.filter(({ harbor, ours }) => harbor.length > 0 !== ours.length > 0)).toEqual([]);
  expect(all.filter(({ harbor }) => harbor.length > 0).length).toBeGreaterThan(500);
  expect(all.filter(({ harbor }) => harbor.length === 0).length).toBeGreaterThan(500);
});

test("a dataset says what Harbor's exporter says, which writes calls and results as text", async () => {
  const log = LOG_WRITERS["claude-code"]
    .write(SAMPLE_TURNS, [])
    .map((line) => JSON.stringify(line));
  const { trajectory } = await importLog(log.join("\n"));
  const path = join(folder, "trajectory.json");
  writeFileSync(path, stringifyTrajectory(trajectory));
  const exporter = fileURLToPath(new URL("testing/harbor_conversation.py", import.meta.url));
  const asText = ({ function: call }) =>
    `<tool_call>\n{"name": "${call.name}", "arguments": ${call.arguments.replace(":", ": ")}}\n</tool_call>`;
  const ours = trainingExamples(trajectory).examples[0]?.messages.map(
    ({ role, content, tool_calls = [] }) => ({
      role: role === "tool" ? "user" : role,
      content: [content, ...tool_calls.map(asText)].filter(Boolean).join("\n"),
    }),
  );
  expect(ours).toHaveLength(8);
  expect(ours).toEqual(JSON.parse(execFileSync(python, [exporter, path], { encoding: "utf8" })));
});
