import * as fc from "fast-check";
import { expect, test } from "vitest";
import { exportHistory, validateNotebook } from "../index.ts";
import { anyHistory, historyOf, notebookOf, SEED } from "../testing/histories.ts";

const outputsOf = async (cell, options) =>
  (await notebookOf(historyOf(cell), options)).cells[0].outputs;

test("records where a cell came from", async () => {
  const cell = { language: "R", index: 7, code: "x\r\ny", kernelId: "k", status: "OK" };
  const producer = { namespace: "lab", name: "Lab" };
  expect(await notebookOf(historyOf({}, cell), { format: "R", producer })).toEqual({
    nbformat: 4,
    nbformat_minor: 5,
    metadata: {
      kernelspec: { name: "ir", language: "R", display_name: "R (Lab export)" },
      language_info: { name: "R", mimetype: "text/x-r-source", file_extension: ".r" },
      lab: { session_id: "s1", branch_id: "s1", language: "r", history_is_read_only: true },
    },
    cells: [
      {
        ...{ cell_type: "code", execution_count: 7, id: "c2", outputs: [], source: ["x\r\n", "y"] },
        metadata: {
          lab: {
            ...{ producing_cell_id: "c2", cell_index: 7, state_revision: 2, kernel_id: "k" },
            ...{ generation_id: null, origin: null, status: "ok", created_at: null },
            ...{ figures: [], files_read: [], files_written: [], history_is_read_only: true },
          },
        },
      },
    ],
  });
});

test("rewrites only the ids that are invalid or taken", async () => {
  const wanted = ["a.b", "dup", "dup", "dup", "", "x".repeat(65)];
  const history = historyOf(...wanted.map((id) => ({ id })));
  expect((await notebookOf(history)).cells.map((cell) => cell.id)).toEqual([
    ...["ab-2e7336dc8eba", "dup", "dup-9eb6203435cb", "dup-578d4e5e749d", "export-5"],
    expect.stringMatching(/^x{51}-[0-9a-f]{12}$/),
  ]);
  const { warnings } = await exportHistory(history, { format: "python" });
  expect(warnings).toEqual(
    ["a.b", "dup", "dup", wanted[5]].map((cellId) => ({ code: "id_rewritten", cellId })),
  );
});

test("numbers cells by their place before filtering", async () => {
  const history = historyOf({ revision: null }, { revision: null, id: null });
  const { cells } = await notebookOf(history, { filter: (cell) => cell.id !== "c1" });
  expect(cells).toMatchObject([{ id: "export-2", execution_count: 2 }]);
});

const header = "Traceback (most recent call last):\n  File x\n";
test.each([
  [`${header}ValueError: bad: 1\nmore\n`, "ValueError", "bad: 1"],
  [
    '  File "<cell>", line 1\n    x =\n       ^\nSyntaxError: invalid syntax',
    "SyntaxError",
    "invalid syntax",
  ],
  ["  Cell In[2], line 2\n    y\n    ^\n\x1b[31mTabError\x1b[0m: mixed", "TabError", "mixed"],
  [
    `  + Exception Group ${header}  |   File "a"\n  | ExceptionGroup: two\n  +-+--`,
    "ExceptionGroup",
    "two",
  ],
  [`${header}KeyboardInterrupt`, "KeyboardInterrupt", ""],
  [`${header}A: 1\n\nDuring handling\n\n${header}pkg.B: 2`, "pkg.B", "2"],
  ["\x1b[31mTraceback (most recent call last):\x1b[0m\r\n\x1b[1mE\x1b[0m: x\r\n", "E", "x"],
  ["\nError in f(x): boom", "HistoryCellError", "Error in f(x): boom"],
  ["Killed", "HistoryCellError", "Killed"],
  [`E: a${"😀".repeat(1200)}`, "E", `a${"😀".repeat(999)}`],
])("names the error (%#)", async (error, ename, evalue) => {
  expect(await outputsOf({ error })).toMatchObject([{ output_type: "error", ename, evalue }]);
});

test("orders outputs, embeds figures and lists those it could not load", async () => {
  const figures = {
    "a.png": { mimeType: "image/png", data: Uint8Array.of(137, 80, 255) },
    "b.svg": { mimeType: "image/svg+xml", data: Buffer.from("<svg>\n</svg>") },
    "c.pdf": { mimeType: "application/pdf", data: Uint8Array.of(1) },
  };
  const cell = {
    ...{ stdout: "1\r2\n", stderr: "w", error: "E: x\n\ny\n" },
    figures: ["c.pdf", "a.png", "gone.png", "b.svg"],
  };
  const options = { format: "python", loadFigure: async (name) => figures[name] };
  const display = (data) => ({ output_type: "display_data", metadata: {}, data });
  expect(await outputsOf(cell, options)).toEqual([
    { output_type: "stream", name: "stdout", text: ["1\r", "2\n"] },
    { output_type: "stream", name: "stderr", text: ["w"] },
    { output_type: "error", ename: "E", evalue: "x", traceback: ["E: x", "", "y"] },
    display({ "image/png": "iVD/", "text/plain": ["a.png"] }),
    display({ "image/svg+xml": ["<svg>\n", "</svg>"], "text/plain": ["b.svg"] }),
    display({ "text/plain": ["[History artifacts] c.pdf, gone.png"] }),
  ]);
  const unavailable = { code: "figure_unavailable", cellId: "c1" };
  expect((await exportHistory(historyOf(cell), options)).warnings).toEqual([
    unavailable,
    unavailable,
  ]);
  expect((await exportHistory(historyOf(cell))).warnings).toEqual([]);
});

test("without outputs, keeps the tag that lets a re-run pass a failure", async () => {
  const history = historyOf({ stdout: "1", error: "E: x", figures: ["a.png"] });
  expect((await notebookOf(history, { outputs: false })).cells).toMatchObject([
    { execution_count: null, outputs: [], metadata: { tags: ["raises-exception"] } },
  ]);
});

test("warns once for each cell with a lone surrogate or another language", async () => {
  const history = historyOf({ code: "a\ud800", stdout: "\udc00" }, { language: "julia" });
  expect((await notebookOf(history)).cells).toMatchObject([{ source: ["a\ufffd"] }]);
  expect((await exportHistory(history)).warnings).toEqual([
    { code: "unsupported_language", cellId: "c2" },
    { code: "lone_surrogate", cellId: "c1" },
  ]);
});

test("any cells give a valid notebook that keeps their code, and appending changes no id", async () => {
  const property = fc.asyncProperty(anyHistory, async (history) => {
    const notebook = await notebookOf(history);
    expect(validateNotebook(notebook).issues).toEqual([]);
    const python = history.cells.filter((cell) => /^(python)?$/i.test(cell.language ?? ""));
    expect(notebook.cells.map((cell) => cell.source.join(""))).toEqual(
      python.map((cell) => (cell.code ?? "").toWellFormed()),
    );
    const { cells } = await notebookOf({ ...history, cells: history.cells.slice(0, -1) });
    expect(notebook.cells.slice(0, cells.length)).toEqual(cells);
  });
  await fc.assert(property, { ...SEED, numRuns: 300 });
});

test("long images are written whole and in their places, with or without escapes", async () => {
  const data = {
    "image/png": "A".repeat(3000),
    "image/jpeg": "B".repeat(3000),
    "image/gif": `${"C".repeat(3000)}\n`,
  };
  const cell = { jupyterOutputs: [{ output_type: "display_data", data }] };
  const { cells } = await notebookOf(historyOf(cell, cell));
  expect(cells.map(({ outputs }) => outputs[0].data)).toEqual([data, data]);
});
