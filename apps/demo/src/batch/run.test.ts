import { execFileSync, spawnSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { validateTrajectory } from "@benchwork/atif-export";
import { validateNotebook, verifyBundle } from "@benchwork/notebook-export";
import { expect, test } from "vitest";
import { condaProgram, demoFile, notebookOf, PYTHON, tempDir } from "../testing/setup.ts";

function run(notebook, runtime, out = join(tempDir(), "out")) {
  const args = [demoFile("dist/cli.js"), "run", notebook, "--out", out, "--runtime", runtime];
  const result = spawnSync(process.execPath, args, { encoding: "utf8" });
  return { ...result, out, read: (name) => readFileSync(join(out, name)) };
}

function saved(bytes, name = "my notes.ipynb") {
  const path = join(tempDir(), name);
  writeFileSync(path, bytes);
  return path;
}

test("runs in the notebook's folder, past failures and crashes, and writes four documents", () => {
  const cells = [
    { cell_type: "markdown", source: "# Tides\n\n| a |\n|---|\n| $x^2$ |" },
    "1 / 0",
    "import os; os._exit(1)",
    "print(open('data.txt').read())",
  ];
  const notebook = saved(notebookOf(cells));
  writeFileSync(join(notebook, "../data.txt"), "high water");
  const { status, stdout, stderr, read } = run(notebook, PYTHON);
  expect(status, stderr).toBe(0);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((path) => basename(path)),
  ).toEqual(["notebook.ipynb", "report.html", "bundle.zip", "trajectory.json"]);
  expect(stderr).toMatch(/Cell 4 of 4\nCode cells run: 3. Failed: \[1\] \[2\]/);
  expect(JSON.parse(read("notebook.ipynb")).cells[3].outputs).toMatchObject([
    { text: ["high water\n"] },
  ]);
  expect(`${read("report.html")}`).toMatch(/<h1.*Tides.*<table.*<math.*high water/s);
  expect(verifyBundle(read("bundle.zip")).ok).toBe(true);
  expect(
    validateTrajectory(JSON.parse(read("trajectory.json")), { strict: true }).findings,
  ).toEqual([]);
  expect(readdirSync(join(notebook, ".."))).toEqual(["data.txt", "my notes.ipynb"]);
});

test.each([
  ["invalid_json", "not a notebook"],
  ["unsupported_language", notebookOf(["1"], { kernelspec: { name: "julia", language: "julia" } })],
])("exits 1 with %s", (code, bytes) => {
  const { status, stderr } = run(saved(bytes), PYTHON);
  expect([status, stderr]).toEqual([1, expect.stringMatching(`^demo: ${code}: .*\n$`)]);
});

test("never writes over the notebook that it runs", () => {
  const notebook = saved(notebookOf(["1"]), "notebook.ipynb");
  expect(run(notebook, PYTHON, join(notebook, "..")).stderr).toContain(
    "would replace the notebook",
  );
  expect(readFileSync(notebook)).toEqual(notebookOf(["1"]));
});

test.for(["bakery-sales", "seedlings-r"])(
  "%s comes out whole, as nbformat and Harbor see it",
  (name, context) => {
    const python = condaProgram(context, "python");
    const { BENCHWORK_DATA, BENCHWORK_HARBOR_PYTHON, BENCHWORK_CONDA_ENV } = process.env;
    context.skip(!BENCHWORK_DATA, "needs BENCHWORK_DATA");
    context.skip(!BENCHWORK_HARBOR_PYTHON, "needs Harbor: set BENCHWORK_HARBOR_PYTHON");
    const notebook = join(tempDir(), `${name}.ipynb`);
    copyFileSync(join(BENCHWORK_DATA, "kernel", `${name}.ipynb`), notebook);
    const { status, stderr, out, read } = run(notebook, BENCHWORK_CONDA_ENV);
    expect(status, stderr).toBe(0);
    expect(stderr).not.toContain("Warning");

    const [before, after] = [readFileSync(notebook), read("notebook.ipynb")].map((bytes) =>
      JSON.parse(bytes),
    );
    const sources = ({ cells }) =>
      cells.map(({ id, cell_type, source }) => [id, cell_type, [source].flat().join("")]);
    expect(sources(after)).toEqual(sources(before));
    expect(validateNotebook(after).issues).toEqual([]);
    expect(`${read("report.html")}`).toMatch(/^(?=.*<table)(?=.*<img)/s);
    const validate = "import nbformat, sys; nbformat.validate(nbformat.read(sys.argv[1], 4))";
    execFileSync(python, ["-c", validate, join(out, "notebook.ipynb")]);
    execFileSync(BENCHWORK_HARBOR_PYTHON, [
      "-m",
      "harbor.utils.trajectory_validator",
      join(out, "trajectory.json"),
    ]);
  },
);
