import { spawnSync } from "node:child_process";
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { afterAll, expect, test, vi } from "vitest";
import { runCommand } from "./cli/program.ts";
import { fixture } from "./testing/logs.ts";

const dist = fileURLToPath(new URL("../dist", import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), "atif-export-test-"));
afterAll(() => rmSync(cwd, { recursive: true }));

/** Runs the command in this process, which is far cheaper than starting one. */
async function run(args: string[], input = "") {
  const printed = { stdout: "", stderr: "" };
  const printTo = (name, ending) => (text) => {
    printed[name] += text + ending;
    return true;
  };
  vi.spyOn(process.stdout, "write").mockImplementation(printTo("stdout", ""));
  vi.spyOn(process.stderr, "write").mockImplementation(printTo("stderr", ""));
  vi.spyOn(console, "log").mockImplementation(printTo("stdout", "\n"));
  vi.spyOn(console, "error").mockImplementation(printTo("stderr", "\n"));
  vi.spyOn(process, "stdin", "get").mockReturnValue(Readable.from([Buffer.from(input)]));
  const home = process.cwd();
  process.chdir(cwd);
  await runCommand(args);
  const status = process.exitCode ?? 0;
  process.exitCode = undefined;
  process.chdir(home);
  vi.restoreAllMocks();
  return { status, ...printed };
}

test("exports, validates and counts", async () => {
  const { stdout } = await run(["export", fixture("records.json")]);
  expect(stdout).toContain('{"order":12345678901234567890}');
  expect(stdout).toContain("98765432109876543210");
  const built = [join(dist, "cli.js"), "validate", "--strict", "-"];
  expect(spawnSync(process.execPath, built, { input: stdout, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "-: valid\n",
  });
  expect((await run(["stats", "-"], stdout)).stdout).toMatch(
    /completed +2 +1 +0 +120 +0 +30 +0\.0008 +3s\n[\s\S]*model-a +120[\s\S]*track +1 +0\n/,
  );
});

test("export --redact covers the warnings, which quote the records", async () => {
  const records = JSON.parse(readFileSync(fixture("records.json"), "utf8"));
  records.turns[0].receipt.usage.inputTokens = "/home/ann/tokens";
  const { stderr } = await run(["export", "-", "--redact"], JSON.stringify(records));
  expect(stderr).toContain('"[redacted:home_folder:1]/tokens" is no token count');
});

test("stats counts once what two of its files share", async () => {
  const reply = { content: "Hi", usage: { input_tokens: 1 } };
  const line = { type: "assistant", timestamp: "2026-03-01T09:00:00.5Z", message: reply };
  const { stdout } = await run(["import", "-"], JSON.stringify(line));
  writeFileSync(join(cwd, "first.json"), stdout);
  expect(await run(["stats", "first.json", "-"], stdout)).toMatchObject({
    stdout: expect.stringMatching(/total of 2 runs +1 +0 +0 +1 /),
    stderr: expect.stringMatching(/^warning: steps_repeated: -: .* also in first.json/),
  });
});

test("imports to a file, with media beside it and warnings on stderr", async () => {
  const line = JSON.stringify({
    role: "user",
    content: [{ type: "image_url", image_url: { url: "data:image/png;base64,aGk=" } }],
  });
  const result = await run(
    ["import", "-", "--out", "made/t.json", "--media", "made/media"],
    `${line}\n{"role":`,
  );
  expect(result).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringMatching(/^warning: invalid_line: line 2: /),
  });
  expect((await run(["validate", "--check-media", "made/t.json"])).status).toBe(0);
  expect(readdirSync(join(cwd, "made"))).toEqual(["media", "t.json"]);
});

test("validate goes through every file, and exits 1 on a finding", async () => {
  writeFileSync(join(cwd, "bad.json"), '{"agent":{"name":"a","version":"1"},"steps":[]}');
  const { status, stdout, stderr } = await run(["validate", "--json", "absent.json", "bad.json"]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject([
    { error: { code: "io" } },
    { valid: false, findings: [{ rule: "R1", pointer: "/steps" }] },
  ]);
  expect(stderr).toBe(
    "atif-export: io: Cannot read absent.json: ENOENT: no such file or directory\natif-export: invalid_document: bad.json: 1 finding\n",
  );
});

test("bad input exits 1 and leaves the old output, and wrong usage exits 2", async () => {
  writeFileSync(join(cwd, "kept.json"), "old");
  expect(await run(["export", "-", "--out", "kept.json"], "null")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^atif-export: invalid_records: [^\n]*\n$/),
  });
  expect(readFileSync(join(cwd, "kept.json"), "utf8")).toBe("old");
  expect((await run(["import", "x", "--from", "gemini"])).status).toBe(2);
});

test("the main entry and the importers bundle for a browser, and run without Node's globals", async () => {
  const contents = 'export * from "./index.js"; export * from "./import.js";';
  const [bundle] = buildSync({
    stdin: { contents, resolveDir: dist },
    bundle: true,
    platform: "browser",
    globalName: "atif",
    write: false,
  }).outputFiles;
  const program = `${bundle?.text}
    atif.exportTrajectory(JSON.parse(records), { computeDigests: true, limits: { contentBytes: 9 } });
    atif.importLog(log).then(({ trajectory }) => atif.validateTrajectory(trajectory).valid);`;
  const globals = {
    TextEncoder,
    TextDecoder,
    records: readFileSync(fixture("records.json"), "utf8"),
    log: readFileSync(fixture("openai.json")),
  };
  expect(await runInNewContext(program, globals)).toBe(true);
});

test("imports a folder past a bad file, redacted and priced, and stats adds it up", async () => {
  cpSync(fixture("claude-code"), join(cwd, "logs/claude-code"), { recursive: true });
  cpSync(fixture("claude-code.jsonl"), join(cwd, "logs/claude-code.jsonl"));
  writeFileSync(join(cwd, "logs/bad.json"), "{\n  oops");
  writeFileSync(join(cwd, "logs/blank.jsonl"), "");
  writeFileSync(join(cwd, "logs/unused.jsonl"), '{"type":"summary"}');
  writeFileSync(
    join(cwd, "logs/set.jsonl"),
    '[{"role":"user","content":"/home/ann/a"}]\n'.repeat(2),
  );
  writeFileSync(
    join(cwd, "prices.json"),
    '{"model-a":{"input_cost_per_token":1,"output_cost_per_token":0}}',
  );
  const { status, stderr } = await run([
    "import",
    "logs",
    "--out-dir",
    "all",
    "--redact",
    "--prices",
    "prices.json",
  ]);
  expect(status).toBe(1);
  expect(stderr).toMatch(
    /bad\.json: .*line 2, column 3[\s\S]*blank.*no message[\s\S]*redacted: 2 home_folder\n3 imported, 1 failed\n$/,
  );
  expect(readdirSync(join(cwd, "all"))).toEqual([
    "claude-code.atif.json",
    "set-1.atif.json",
    "set-2.atif.json",
  ]);
  expect((await run(["validate", "--strict", "all"])).stdout.match(/: valid$/gm)).toHaveLength(3);
  expect(JSON.parse((await run(["stats", "--json", "all"])).stdout).at(-1)).toMatchObject({
    files: 3,
    promptTokens: 180,
    subagents: 1,
    costUsd: expect.any(Number),
  });
});

test("stats and dataset read a Harbor job, with its rewards, past a bad file", async () => {
  const key = `ghp_${"Ab3".repeat(12)}`;
  const trial = (name: string, reward: number) => ({
    [`${name}/config.json`]: {},
    [`${name}/result.json`]: { task_name: name, verifier_result: { rewards: { reward } } },
    [`${name}/agent/sessions/raw.jsonl`]: [{ role: "user", content: "A repeat." }],
    [`${name}/agent/trajectory.json`]: {
      agent: { name: "a", version: "1" },
      steps: ["user", "agent"].map((source, at) => ({
        step_id: at + 1,
        source,
        message: `${name} ${key}`,
      })),
    },
  });
  const files = { "result.json": {}, "bad.json": 1, ...trial("lost", 0), ...trial("won", 1) };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, "job", name)), { recursive: true });
    // With a byte order mark, as after an edit on Windows.
    writeFileSync(join(cwd, "job", name), `\ufeff${JSON.stringify(content)}`);
  }
  expect(await run(["stats", "job", "--csv"])).toMatchObject({
    status: 1,
    stdout: expect.stringMatching(
      /^file,.*\n.*,a,,lost,completed,0,2,0,0,0,,,,,,,\n.*,won,completed,1,.*\n$/,
    ),
    stderr: expect.stringMatching(/^atif-export: unknown_format: job.bad\.json: .*\n$/),
  });
  const write = (reward: string) =>
    run(["dataset", "job", "--min-reward", reward, "--out", "job/set.jsonl"]);
  expect((await write("1")).stderr).toMatch(
    /masked: 2.*\nlines: 1, runs: 1; left out 1 below the reward\n$/,
  );
  expect((await write("2")).stderr).toContain(
    "No run is left to write; left out 2 below the reward.",
  );
  expect(JSON.parse(readFileSync(join(cwd, "job/set.jsonl"), "utf8"))).toEqual({
    messages: ["user", "assistant"].map((role) => ({ role, content: "won [masked]" })),
  });
  expect((await run(["dataset", "job/won", "--no-mask"])).stdout).toContain(key);
  writeFileSync(join(cwd, "job/won/result.json"), '{"task_name":"won",}');
  expect((await run(["stats", "job/won"])).stderr).toMatch(/record_skipped.*result\.json/);
});

test.skipIf(process.platform === "win32")(
  "a full disk is an error, and leaves the old file",
  () => {
    writeFileSync(
      join(cwd, "big.json"),
      JSON.stringify([{ role: "user", content: "a".repeat(300_000) }]),
    );
    writeFileSync(join(cwd, "ignore.cjs"), 'process.on("SIGXFSZ", () => {});');
    writeFileSync(join(cwd, "old.json"), "old");
    for (const output of ["--out old.json", "> piped.json"]) {
      const script = `ulimit -f 100; exec "$0" -r ./ignore.cjs "$1" import big.json ${output}`;
      expect(
        spawnSync("sh", ["-c", script, process.execPath, join(dist, "cli.js")], {
          cwd,
          encoding: "utf8",
        }),
      ).toMatchObject({
        status: 1,
        stderr: expect.stringMatching(/^atif-export: io: .*EFBIG/),
      });
    }
    expect(readFileSync(join(cwd, "old.json"), "utf8")).toBe("old");
    expect(readdirSync(cwd).filter((name) => name.endsWith(".tmp"))).toEqual([]);
  },
);
