import { execFileSync, spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { validateTrajectory } from "@benchwork/atif-export";
import { verifyBundle } from "@benchwork/notebook-export";
import { expect, test, vi } from "vitest";
import { bareVenv, COMMAND, condaProgram, notebookOf, tempDir, testDemo } from "./testing/setup.ts";
import { runTour } from "./tour.ts";

function demo(...args) {
  const TMPDIR = tempDir();
  const result = spawnSync(process.execPath, [...COMMAND, ...args], {
    encoding: "utf8",
    env: { ...process.env, TMPDIR, XDG_DATA_HOME: TMPDIR },
  });
  expect(readdirSync(TMPDIR)).toEqual([]);
  const pathOf = (suffix) => result.stdout.split("\n").find((path) => path.endsWith(suffix));
  return { ...result, pathOf, read: (suffix) => readFileSync(pathOf(suffix)) };
}

function tour(...flags) {
  const out = join(tempDir(), "out");
  return { out, ...demo("tour", "--out", out, ...flags) };
}

test("writes the root branch's documents, and a trajectory of everything", () => {
  const { status, stderr, read } = tour();
  expect(status, stderr).toBe(0);
  expect(stderr).toMatch(/Named the session "[a-z]+"\nInterpreters found .*: \d+\. Enabling \//);

  const { cells } = JSON.parse(read(".python.ipynb"));
  expect(cells.map((cell) => cell.id)).toEqual([1, 2, 3, 4, 7].map((n) => `cell-${n}`));
  expect(cells[2].outputs[0].data["image/svg+xml"].join("")).toContain("<rect");
  expect(cells[3].outputs).toMatchObject([{ ename: "KeyError" }]);
  expect(cells[4].outputs[0].text).toEqual(["Saltmere has the widest mean range: 6.95 m\n"]);
  for (const suffix of [".python.ipynb", ".md"])
    expect(`${read(suffix)}`).not.toMatch(/Peaks|Median/);
  expect(`${read(".md")}`).toMatch(/`sample-tides.csv` — version `sha256:[0-9a-f]{64}`/);
  expect(verifyBundle(read(".zip")).ok).toBe(true);

  const trajectory = JSON.parse(read("trajectory.json"));
  expect(validateTrajectory(trajectory, { strict: true }).findings).toEqual([]);
  const { steps } = trajectory;
  const forked = steps.findIndex((step) => step.message.includes("Median"));
  expect(steps.slice(forked, forked + 2)).toMatchObject([
    { source: "user", extra: { branch: "medians", runtime: { selection: "explicit-binding" } } },
    { source: "agent", llm_call_count: 0, tool_calls: [{ function_name: "run_cell" }] },
  ]);
  const events = steps.filter((step) => step.source === "system").map((step) => step.message);
  expect(events.join()).toMatch(/Forked medians from k1.*Reverted \w+ to k1/);
  expect(steps.at(-1)).toMatchObject({
    message: expect.stringContaining("sample-tides.csv:10: Saltmere"),
    extra: { answered_by: "keyword searcher (not an LLM)" },
    tool_calls: ["ls", "grep", "grep"].map((function_name) => ({ function_name })),
  });
});

test("its notebook passes nbformat and prints the same numbers under nbclient", (context) => {
  const python = condaProgram(context, "python");
  const { out, pathOf } = tour("--python", "python3");
  const script = `
import json, sys, nbclient, nbformat
notebook = nbformat.read(sys.argv[1], 4)
nbformat.validate(notebook)
printed = lambda: ["".join(o.get("text", "") for o in cell.outputs) for cell in notebook.cells]
before = printed()
nbclient.NotebookClient(notebook).execute()
print(json.dumps([before, printed()]))`;
  const env = { ...process.env, PATH: dirname(python) + delimiter + process.env.PATH };
  const printed = execFileSync(python, ["-c", script, pathOf(".ipynb")], {
    cwd: out,
    env,
    stdio: "pipe",
  });
  const [recorded, rerun] = JSON.parse(printed);
  expect(recorded.filter(Boolean)).toHaveLength(3);
  expect(rerun).toEqual(recorded);
});

test("exits 1 with the cause when --python is no Python", () => {
  const { status, stderr } = tour("--python", join(tempDir(), "python3"));
  expect(status).toBe(1);
  expect(stderr).toMatch(/\ndemo: \w+: .*python3.*\n$/);
});

test("says what to install on a machine without Python", async () => {
  const demo = await testDemo();
  vi.spyOn(demo.runtimes.registry, "list").mockResolvedValue([]);
  await expect(runTour(demo, { out: tempDir(), say() {} })).rejects.toThrow("Install Python 3.8");
});

test("neither command replaces a file that it did not write, unless forced", () => {
  const out = tempDir();
  const notebook = join(tempDir(), "my notes.ipynb");
  writeFileSync(notebook, notebookOf(["1 / 0", "print(open('data.txt').read())"]));
  writeFileSync(join(notebook, "../data.txt"), "high water");
  const run = (...flags) => demo("run", notebook, "--out", out, "--runtime", bareVenv(), ...flags);
  for (const name of ["notebook.ipynb", "sample-tides.csv"]) writeFileSync(join(out, name), "mine");
  for (const { status, stderr } of [run(), demo("tour", "--out", out, "--python", bareVenv())])
    expect([status, stderr]).toEqual([1, expect.stringMatching(/demo: file_exists: .*--force/)]);
  expect(readdirSync(out).map((name) => readFileSync(join(out, name), "utf8"))).toEqual([
    "mine",
    "mine",
  ]);

  const { status, stderr, read } = run("--force");
  expect([status, stderr]).toEqual([0, expect.stringMatching(/: 2\. Failed: \[1\]\n$/)]);
  expect(`${read("notebook.ipynb")}`).toContain("high water");
  expect(verifyBundle(read("bundle.zip")).ok).toBe(true);
});
