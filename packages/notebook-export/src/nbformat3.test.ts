import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { importNotebook } from "./index.ts";
import { jupyter, tempDir } from "./testing/tools.ts";

const outputs = [
  { output_type: "stream", stream: "stderr", text: ["a\n", "b\n"] },
  { output_type: "pyout", prompt_number: 2, text: ["1"], json: ['{"a": 1}'], metadata: {} },
  { output_type: "display_data", png: "AA==", metadata: { png: { width: 3 } } },
  { output_type: "pyerr", ename: "E", evalue: "v", traceback: ["t"] },
];
const code = { cell_type: "code", language: "python", collapsed: false, metadata: {} };
const notebook = {
  nbformat: 3,
  nbformat_minor: 0,
  metadata: { name: "old" },
  worksheets: [
    { cells: [{ cell_type: "heading", level: 2, metadata: {}, source: ["Two\n", "lines"] }] },
    { cells: [{ ...code, input: ["x = 1", "x"], prompt_number: 2, outputs }] },
  ],
};

test("a notebook of format 3 is upgraded as nbformat upgrades it", (context) => {
  const { cells, warnings } = importNotebook(notebook);
  expect([cells.map((cell) => cell.code), warnings]).toEqual([["## Two lines", "x = 1\nx"], []]);
  const cwd = tempDir();
  writeFileSync(join(cwd, "old.ipynb"), JSON.stringify(notebook));
  const script = 'import json, nbformat; print(json.dumps(nbformat.read("old.ipynb", 4)))';
  const upgraded = importNotebook(jupyter(context)(script, cwd));
  expect(cells).toEqual(upgraded.cells.map((cell, at) => ({ ...cell, id: `cell-${at + 1}` })));
});
