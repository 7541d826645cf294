import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { buildSync } from "esbuild";
import { afterAll, expect, test } from "vitest";
import { fixture } from "./testing/logs.ts";

const dist = fileURLToPath(new URL("../dist", import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), "atif-export-test-"));
afterAll(() => rmSync(cwd, { recursive: true }));

const run = (args: string[], input?: string) =>
  spawnSync(process.execPath, [join(dist, "cli.js"), ...args], { cwd, input, encoding: "utf8" });

test("exports, validates and counts", () => {
  const { stdout } = run(["export", fixture("records.json")]);
  expect(stdout).toContain('{"order":12345678901234567890}');
  expect(stdout).toContain("98765432109876543210");
  expect(run(["validate", "--strict", "-"], stdout)).toMatchObject({
    status: 0,
    stdout: "-: valid\n",
  });
  expect(run(["stats", "-"], stdout).stdout).toMatch(
    /tool calls +1\n +track +1\n +prompt tokens +120\n[\s\S]*cost \(USD\) +0\.000810/,
  );
});

test("stats warns of steps that two of its files share", () => {
  const reply = { content: "Hi", usage: { input_tokens: 1 } };
  const line = { type: "assistant", timestamp: "2026-03-01T09:00:00.5Z", message: reply };
  const { stdout } = run(["import", "-"], JSON.stringify(line));
  writeFileSync(join(cwd, "first.json"), stdout);
  expect(run(["stats", "first.json", "-"], stdout).stderr).toMatch(
    /^warning: steps_repeated: -: .* also in first.json/,
  );
});

test("imports to a file, with media beside it and warnings on stderr", () => {
  const line = JSON.stringify({
    role: "user",
    content: [{ type: "image_url", image_url: { url: "data:image/png;base64,aGk=" } }],
  });
  const result = run(
    ["import", "-", "--out", "made/t.json", "--media", "made/media"],
    `${line}\n{"role":`,
  );
  expect(result).toMatchObject({
    status: 0,
    stdout: "",
    stderr: expect.stringMatching(/^warning: invalid_line: line 2: /),
  });
  expect(run(["validate", "--check-media", "made/t.json"]).status).toBe(0);
  expect(readdirSync(join(cwd, "made"))).toEqual(["media", "t.json"]);
});

test("validate goes through every file, and exits 1 on a finding", () => {
  writeFileSync(join(cwd, "bad.json"), '{"agent":{"name":"a","version":"1"},"steps":[]}');
  const { status, stdout, stderr } = run(["validate", "--json", "absent.json", "bad.json"]);
  expect(status).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject([
    { error: { code: "io" } },
    { valid: false, findings: [{ rule: "R1", pointer: "/steps" }] },
  ]);
  expect(stderr).toBe(
    "atif-export: io: Cannot read absent.json: ENOENT: no such file or directory\natif-export: invalid_document: bad.json: 1 finding\n",
  );
});

test("bad input exits 1 and leaves the old output, and wrong usage exits 2", () => {
  writeFileSync(join(cwd, "kept.json"), "old");
  expect(run(["export", "-", "--out", "kept.json"], "null")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^atif-export: invalid_records: [^\n]*\n$/),
  });
  expect(readFileSync(join(cwd, "kept.json"), "utf8")).toBe("old");
  expect(run(["import", "x", "--from", "gemini"]).status).toBe(2);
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

test("imports a folder past a bad file, redacted and priced, and stats adds it up", () => {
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
  const { status, stderr } = run([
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
  expect(run(["validate", "--strict", "all"]).stdout.match(/: valid$/gm)).toHaveLength(3);
  expect(JSON.parse(run(["stats", "--json", "all"]).stdout).at(-1)).toMatchObject({
    files: 3,
    promptTokens: 180,
    subagents: 1,
    costUsd: expect.any(Number),
  });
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
