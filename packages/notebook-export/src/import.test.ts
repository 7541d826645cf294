import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { exportHistory, importNotebook, validateNotebook } from "./index.ts";
import { anyText, historyOf, notebookOf, SEED } from "./testing/histories.ts";
import { cli, jupyter, packageFile, tempDir } from "./testing/tools.ts";

const notebook = (cells, metadata = {}, minor = 4) => ({
  nbformat: 4,
  nbformat_minor: minor,
  metadata,
  cells,
});
const code = (fields) => ({
  cell_type: "code",
  source: "",
  metadata: {},
  execution_count: null,
  outputs: [],
  ...fields,
});
const failure = { output_type: "error", ename: "E", evalue: "v", traceback: ["E: v"] };

const text = anyText.map((value) => value.toWellFormed());
const json = fc.dictionary(
  fc.oneof(text, fc.constantFrom("9", "10", "__proto__", "\uff5e", "😀")),
  fc.oneof(text, fc.integer(), fc.array(text)),
  { maxKeys: 4 },
);
const bundle = fc.record(
  { "text/plain": text, "text/html": text, "image/png": text, "application/json": json },
  { requiredKeys: [] },
);
const output = fc.oneof(
  fc.record({
    output_type: fc.constant("stream"),
    name: fc.constantFrom("stdout", "stderr"),
    text,
  }),
  fc.record({ output_type: fc.constant("display_data"), data: bundle, metadata: json }),
  fc.record({
    output_type: fc.constant("execute_result"),
    data: bundle,
    metadata: json,
    execution_count: fc.option(fc.nat()),
  }),
  fc.constant(failure),
);
const metadata = fc.record(
  { tags: fc.subarray(["b", "a", "skip-execution"]), own: json },
  { requiredKeys: [] },
);
const cell = fc.oneof(
  fc.record({
    cell_type: fc.constant("code"),
    source: text,
    metadata,
    execution_count: fc.option(fc.nat(3)),
    outputs: fc.array(output, { maxLength: 3 }),
  }),
  fc.record({
    cell_type: fc.constantFrom("markdown", "raw"),
    source: text,
    metadata,
    attachments: fc.dictionary(text, bundle, { maxKeys: 2 }),
  }),
);
const samples = fc
  .sample(fc.array(cell, { maxLength: 5 }), { ...SEED, numRuns: 100 })
  .map((cells) => notebook(cells));

test("import then export keeps every cell, and a second round changes no byte", async () => {
  const content = ({ cells }) =>
    JSON.parse(JSON.stringify(cells, (key, value) => (key === "history" ? undefined : value)));
  for (const original of samples) {
    const history = importNotebook(original);
    const { data, warnings } = await exportHistory(history, { format: "python" });
    const again = importNotebook(data);
    expect(warnings).toEqual([]);
    expect(content(again)).toEqual(content(history));
    expect((await exportHistory(again, { format: "python" })).data).toEqual(data);
  }
});

test("nbformat reads the same cells from the export, and saves the same bytes", async (context) => {
  const python = jupyter(context);
  const dir = tempDir();
  for (const [at, original] of samples.entries()) {
    writeFileSync(join(dir, `${at}.json`), JSON.stringify(original));
    writeFileSync(
      join(dir, `${at}.ipynb`),
      (await exportHistory(importNotebook(original), { format: "ipynb" })).data,
    );
  }
  const same = python(
    `import json, pathlib, nbformat
def same(path):
    ours = nbformat.reads(path.read_bytes().decode(), 4)
    nbformat.validate(ours)
    saved = (nbformat.writes(ours) + "\\n").encode()
    for cell in ours.cells:
        del cell["id"], cell.metadata["history"]
    return saved == path.read_bytes() and ours.cells == nbformat.read(path.with_suffix(".json"), 4).cells
print(json.dumps([same(p) for p in pathlib.Path().glob("*.ipynb")]))`,
    dir,
  );
  expect(same).toEqual(samples.map(() => true));
});

test.each([
  ["r", { kernelspec: { name: "ir", display_name: "R", language: "R" } }],
  [
    "python",
    { kernelspec: { name: "conda-env-x", display_name: "X" }, language_info: { name: "python" } },
  ],
  ["julia", { language_info: { name: "julia", version: "1.9" }, authors: ["A"] }],
])("keeps a %s notebook's kernel", async (language, metadata) => {
  const history = importNotebook(
    `\ufeff${JSON.stringify(notebook([code({ source: ["1\n", "2"] })], metadata))}`,
  );
  expect(history.cells).toMatchObject([{ language, code: "1\n2" }]);
  expect(await notebookOf(history, { format: "ipynb" })).toMatchObject({
    metadata,
    cells: [{ source: ["1\n", "2"] }],
  });
});

test("keeps the kinds of a later minor version inside known ones", async () => {
  const later = notebook(
    [
      { cell_type: "sql", source: "select" },
      code({ outputs: [{ output_type: "smell", of: "rose" }] }),
    ],
    {},
    9,
  );
  const exported = await notebookOf(importNotebook(later));
  expect(validateNotebook(exported).ok).toBe(true);
  expect(exported.cells).toMatchObject([
    { cell_type: "raw", source: ["select"] },
    { outputs: [{ data: { "application/json": { of: "rose" } } }] },
  ]);
});

test("names each field that a later minor version added, and each kind that it wrapped", () => {
  const outputs = [{ ...failure, hint: "h" }, { output_type: "smell" }];
  const later = { ...notebook([code({ mood: 1, outputs }), { cell_type: "sql" }], {}, 9), seal: 1 };
  const { stderr } = cli(["export", "-", "-f", "ipynb", "-o", "-", "--report"], {
    input: JSON.stringify(later),
  });
  expect(stderr.trimEnd().split("\n")).toEqual([
    "warning: unknown_option: --report does not apply to ipynb",
    "warning: field_ignored: seal",
    'warning: field_ignored in cell "cell-1": mood',
    'warning: field_ignored in cell "cell-1": outputs[0].hint',
    'warning: output_rewritten in cell "cell-1": a "smell" output became JSON',
    'warning: output_rewritten in cell "cell-2": a "sql" cell became a raw one',
  ]);
});

test("reads Python's NaN and Infinity, and says that it writes them as null", async () => {
  const cells = [code({ source: 'say("\\", NaN)', metadata: { own: "HERE" } })];
  const text = JSON.stringify(notebook(cells, { own: "HERE" }));
  const history = importNotebook(text.replaceAll('"HERE"', "[NaN, -Infinity]"));
  expect(history.cells).toMatchObject([
    { code: cells[0].source, jupyterMetadata: { own: [Number.NaN, Number.NEGATIVE_INFINITY] } },
  ]);
  expect((await exportHistory(history, { format: "ipynb" })).warnings).toEqual([
    { code: "output_rewritten", detail: "NaN is written as null" },
    { code: "output_rewritten", cellId: "cell-1", detail: "NaN is written as null" },
  ]);
});

test.each([
  ["invalid_json", "not JSON", '{"cells"'],
  ["invalid_notebook", "nbconvert --to notebook", { nbformat: 2, worksheets: [] }],
  ["invalid_notebook", "nbformat", null],
  [
    "invalid_notebook",
    "cells[0].outputs[0].text",
    notebook([code({ outputs: [{ output_type: "stream", name: "stdout" }] })]),
  ],
])("refuses with %s: %s", (code, words, input) => {
  expect(() => importNotebook(input)).toThrow(
    expect.objectContaining({ code, message: expect.stringContaining(words) }),
  );
});

test("tags what failed and what never finished, and drops what a file may not hold", async () => {
  const display = {
    output_type: "display_data",
    data: { "text/plain": 5 },
    transient: { display_id: "d" },
  };
  const history = historyOf(
    { status: "interrupted" },
    { status: "crashed", jupyterMetadata: { tags: ["mine", "skip-execution"], trusted: true } },
    { jupyterOutputs: [failure] },
    { status: "ok", stdout: "ignored", jupyterOutputs: [display] },
    { cellType: "markdown", stdout: "misplaced" },
  );
  const exported = await notebookOf(history);
  expect(validateNotebook(exported).issues).toEqual([]);
  expect(exported.cells.map((cell) => cell.metadata.tags)).toEqual([
    ["skip-execution"],
    ["mine", "skip-execution"],
    ["raises-exception"],
    undefined,
    undefined,
  ]);
  expect(JSON.stringify(exported)).not.toMatch(/trusted|ignored|transient/);
  expect((await exportHistory(history, { format: "python", colour: "red" })).warnings).toEqual([
    { code: "unknown_option", detail: "colour" },
    { code: "field_ignored", cellId: "c5", detail: "stdout" },
    { code: "output_rewritten", cellId: "c4" },
  ]);
});

test("warns of an integer that JavaScript cannot hold", async () => {
  const outputs = [{ output_type: "display_data", data: { "application/json": { ids: [7] } } }];
  const text = JSON.stringify(notebook([code({ outputs })])).replace("7", "9007199254740993");
  expect((await exportHistory(importNotebook(text), { format: "ipynb" })).warnings).toEqual([
    { code: "output_rewritten", cellId: "cell-1", detail: expect.stringContaining("rounded") },
  ]);
});

test("the commands import a notebook, and leave the old file when the disk is full", () => {
  const cwd = tempDir();
  writeFileSync(
    join(cwd, "big.ipynb"),
    JSON.stringify(notebook([code({ source: "x".repeat(300_000) })])),
  );
  expect(cli(["import", "big.ipynb"], { cwd }).stdout).toBe("big.history.json\n");
  const [direct, imported] = ["big.ipynb", "big.history.json"].map(
    (file) => cli(["export", file, "-f", "html", "-o", "-"], { cwd }).stdout,
  );
  expect(direct).toContain("xxx");
  expect(direct).toBe(imported);

  writeFileSync(join(cwd, "out"), "earlier");
  writeFileSync(join(cwd, "ignore.cjs"), 'process.on("SIGXFSZ", () => {})');
  for (const command of [["import"], ["export", "-f", "python"]]) {
    const args = [
      process.execPath,
      "-r",
      "./ignore.cjs",
      packageFile("bin.js"),
      ...command,
      "big.ipynb",
      "-o",
      "out",
    ];
    const run = spawnSync("sh", ["-c", 'ulimit -f 100; exec "$@"', "sh", ...args], {
      cwd,
      encoding: "utf8",
    });
    expect(run).toMatchObject({ status: 1, stderr: expect.stringContaining("EFBIG") });
  }
  expect(readFileSync(join(cwd, "out"), "utf8")).toBe("earlier");
  expect(readdirSync(cwd)).toEqual(["big.history.json", "big.ipynb", "ignore.cjs", "out"]);
});
