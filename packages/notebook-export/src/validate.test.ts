import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { validateNotebook } from "./index.ts";
import { historyOf, notebookOf } from "./testing/histories.ts";
import { jupyter, sharedData, tempDir } from "./testing/tools.ts";

const pathsOf = (notebook) => validateNotebook(notebook).issues.map((issue) => issue.path);

test("gives the verdict on each of nbformat's own notebooks", (context) => {
  const folder = join(sharedData(context), "notebooks");
  const verdicts = readdirSync(folder).map((name) => [
    name,
    pathsOf(JSON.parse(readFileSync(join(folder, name), "utf8"))).sort(),
  ]);
  expect(Object.fromEntries(verdicts)).toEqual({
    "test4.5.ipynb": [],
    "test4custom.ipynb": [],
    "test4jupyter_metadata_timings.ipynb": [],
    "many_tracebacks.ipynb": [],
    "invalid.ipynb": [
      "$.cells[0].source",
      "$.cells[2].cell_type",
      "$.cells[3].outputs[0].output_type",
    ],
    "invalid_cell_id.ipynb": ["$.cells[0].id"],
    "invalid_unique_cell_id.ipynb": ["$.cells[1].id"],
    "v4_5_no_cell_id.ipynb": ["$.cells[0].id"],
    "v4_5_invalid_metadata.ipynb": [
      ...["collapsed", "execution", "jupyter", "name", "scrolled", "tags"].map(
        (key) => `$.cells[0].metadata.${key}`,
      ),
      "$.metadata.authors",
      "$.metadata.kernelspec",
    ],
  });
});

test("reports what is no notebook at all, and an id in an older version", async () => {
  for (const value of [null, 3, "{}", []]) expect(pathsOf(value)).toEqual(["$"]);
  const notebook = await notebookOf(historyOf({}));
  expect(pathsOf({ ...notebook, nbformat_minor: 4 })).toEqual(["$.cells[0]"]);
  expect(pathsOf({ ...notebook, nbformat_minor: { toString: 1 } })).toEqual(["$.nbformat_minor"]);
});

/** Every copy of `value` in which one part is deleted, replaced or added. */
function* mutations(value) {
  yield* [null, "", "a,b", -1, 1.5, true, [], {}, [1], ["a", "a"]];
  if (Array.isArray(value)) {
    for (const at of value.keys())
      for (const item of mutations(value[at])) yield value.with(at, item);
  } else if (value && typeof value === "object") {
    yield { ...value, surprise: 1 };
    for (const key of Object.keys(value)) {
      yield { ...value, [key]: undefined };
      for (const item of mutations(value[key])) yield { ...value, [key]: item };
    }
  }
}

test("agrees with nbformat on every single mutation of a notebook", async (context) => {
  const python = jupyter(context);
  const notebook = await notebookOf(historyOf({ stdout: "1", error: "E: x", figures: ["a"] }));
  const [code] = notebook.cells;
  code.metadata = { tags: ["a"], name: "n", collapsed: true, scrolled: "auto", jupyter: {} };
  code.metadata.execution = { "iopub.status.busy": "now" };
  const data = { "application/json": { a: 1 }, "text/html": "x" };
  code.outputs.push({ output_type: "execute_result", data, metadata: {}, execution_count: 1 });
  notebook.cells.push(
    { id: "m", cell_type: "markdown", metadata: {}, source: "", attachments: { a: data } },
    { id: "r", cell_type: "raw", metadata: { format: "x" }, source: [] },
  );
  Object.assign(notebook.metadata, { history: 1, title: "t", authors: [], orig_nbformat: 3 });

  const dir = tempDir();
  const text = JSON.stringify([...mutations(notebook)]);
  writeFileSync(join(dir, "all.json"), text);
  // `nbformat.validate` repairs a missing id, so this asks the validator beneath it.
  const verdicts = python(
    `import json, nbformat.validator as v
check = v.get_validator(4, 5, name="jsonschema")
print(json.dumps([not any(check.iter_errors(n)) for n in json.load(open("all.json"))]))`,
    dir,
  );
  expect(new Set(verdicts)).toEqual(new Set([true, false]));
  const disagreements = JSON.parse(text).filter(
    (mutant, at) => validateNotebook(mutant).ok !== verdicts[at],
  );
  expect(disagreements).toEqual([]);
});

test("lets a later minor version add fields and types", async () => {
  const notebook = await notebookOf(historyOf({}));
  notebook.cells.push({ cell_type: "sql", metadata: {} });
  expect(pathsOf({ ...notebook, nbformat_minor: 6, surprise: 1 })).toEqual([]);
  expect(pathsOf(notebook)).toEqual(["$.cells[1].cell_type"]);
});
