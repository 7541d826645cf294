import { createHash } from "node:crypto";
import { buffer } from "node:stream/consumers";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { exportHistory, streamHistory } from "./index.ts";
import { historyOf } from "./testing/histories.ts";
import { packageFile } from "./testing/tools.ts";

const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const large = historyOf(
  ...Array.from({ length: 3000 }, (_, at) => ({
    language: at % 5 ? "python" : "r",
    code: `é😀 ${sha256(String(at))}\n`.repeat(10),
  })),
);

test.each([
  ["Python", "s1.python.ipynb", "application/x-ipynb+json"],
  ["r", "s1.r.ipynb", "application/x-ipynb+json"],
  ["MARKDOWN", "s1.md", "text/markdown; charset=utf-8"],
  [undefined, "s1.notebooks.zip", "application/zip"],
])("streams %s in the bytes it buffers", async (format, filename, contentType) => {
  const { data, ...descriptor } = await exportHistory(large, { format });
  expect(descriptor).toEqual({
    ...{ filename, contentType, sizeBytes: data.length, sha256: sha256(data) },
    ...{ immutable: true, masked: 0, warnings: [] },
  });

  const stream = await streamHistory(large, { format });
  expect(stream).toMatchObject({ filename, contentType });
  expect(stream.descriptor).toThrow("read the stream to its end");
  const chunks = [];
  for await (const chunk of stream) chunks.push(chunk);
  expect(chunks.length).toBeGreaterThan(2);
  expect(sha256(Buffer.concat(chunks))).toBe(descriptor.sha256);
  expect(stream.descriptor()).toEqual(descriptor);
  await expect(buffer(stream)).rejects.toThrow("can be read once");
});

test.each([
  ["../été 1/α", "été1α"],
  [`a${"𝒜".repeat(40)}`, `a${"𝒜".repeat(29)}`],
])("makes a file name of %s", async (sessionId, stem) => {
  const { filename } = await exportHistory({ sessionId, cells: [] }, { format: "markdown" });
  expect(filename).toBe(`${stem}.md`);
});

test.each([
  ["unsupported_format", "python, r, markdown, bundle", { format: "pdf" }],
  ["invalid_argument", "branchId", { branchId: " " }],
  ["unknown_branch", "nowhere", { branchId: "nowhere" }],
  ["invalid_argument", "producer.namespace", { producer: { namespace: "Lab" } }],
  ["invalid_argument", "producer.namespace", { producer: { namespace: "tags" } }],
  ["invalid_argument", "producer.namespace", { producer: { namespace: "trusted" } }],
  ["invalid_argument", "producer.name", { producer: { name: "My Lab" } }],
  ["invalid_argument", "producer", { producer: "Lab" }],
  ["invalid_argument", "sessionId", {}, { sessionId: "../", cells: [] }],
])("refuses before the first byte: %s, %s", async (code, words, options, history = historyOf()) => {
  await expect(streamHistory(history, options)).rejects.toMatchObject({
    code,
    message: expect.stringContaining(words),
  });
});

test("warns of a cell that belongs to no branch", async () => {
  const { warnings } = await exportHistory(historyOf({}, { branchId: "S1" }));
  expect(warnings).toEqual([{ code: "unknown_branch", cellId: "c2" }]);
});

test("passes a loader's error through, and refuses a figure without data", async () => {
  const history = historyOf({ figures: ["a.png"] });
  const failure = new Error("bucket gone");
  await expect(exportHistory(history, { loadFigure: () => Promise.reject(failure) })).rejects.toBe(
    failure,
  );
  await expect(
    exportHistory(history, { loadFigure: () => ({ mimeType: "image/png" }) }),
  ).rejects.toMatchObject({ code: "invalid_argument", recordId: "c1" });
});

test.each(["python", "ipynb", "markdown", "html", "bundle"])(
  "loads outputs as the %s stream is read, and writes the same bytes",
  async (format) => {
    const outputsOf = ({ id }) => [
      {
        output_type: "stream",
        name: "stdout",
        text: Array.from({ length: 9000 }, (_, at) => sha256(id + at)).join("\n"),
      },
      { output_type: "error", ename: "E", evalue: "", traceback: [id] },
      { output_type: "display_data", data: { "application/vnd.plotly.v1+json": { data: [] } } },
    ];
    const lazy = historyOf({ cellType: "markdown", code: "a" }, {}, {}, {}, {}, {}, {});
    const cells = lazy.cells.map((cell) =>
      cell.cellType ? cell : { ...cell, jupyterOutputs: outputsOf(cell) },
    );
    const options = { format, report: true, plotlyScript: () => "var Plotly" };
    const asked = [];
    const loadOutputs = async (cell) => {
      asked.push(cell);
      return outputsOf(cell);
    };
    const stream = await streamHistory(lazy, { ...options, loadOutputs });
    const askedByChunk = new Set();
    for await (const _ of stream) askedByChunk.add(asked.length);

    expect(askedByChunk.size).toBeGreaterThanOrEqual(6);
    expect(asked[0]).toBe(lazy.cells[1]);
    expect(await exportHistory({ ...lazy, cells }, options)).toMatchObject(stream.descriptor());
  },
);

test("checks loaded outputs, and asks for none that are present or unwanted", async () => {
  const loadOutputs = () => [{ output_type: "stream" }];
  await expect(exportHistory(historyOf({}), { loadOutputs })).rejects.toMatchObject({
    recordId: "c1",
    field: "jupyterOutputs[0].name",
  });
  await exportHistory(historyOf({ jupyterOutputs: [] }), { loadOutputs });
  await exportHistory(historyOf({}), { loadOutputs, outputs: false });
});

test("the browser build needs nothing from Node and gives the same bytes", async () => {
  const { outputFiles } = await build({
    stdin: { contents: 'export * from "@benchwork/notebook-export"', resolveDir: packageFile("") },
    ...{ bundle: true, write: false, platform: "browser", globalName: "library" },
  });
  const library = runInNewContext(`${outputFiles[0].text}; library`, {
    TextEncoder,
    TextDecoder,
    Uint8Array,
    btoa,
  });
  const history = historyOf({ id: "a.b", code: "1", figures: ["a.png"] });
  const options = { loadFigure: () => ({ mimeType: "image/png", data: Uint8Array.of(200) }) };
  expect((await library.exportHistory(history, options)).sha256).toBe(
    (await exportHistory(history, options)).sha256,
  );
});
