import { writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { exportHistory } from "./index.ts";
import { anyHistory, historyOf, SEED } from "./testing/histories.ts";
import { jupyter, tempDir } from "./testing/tools.ts";

test("nbformat accepts any export and saves the same bytes", async (context) => {
  const python = jupyter(context);
  const dir = tempDir();
  const loadFigure = (name) =>
    [
      undefined,
      { mimeType: "image/png", data: Buffer.from(name) },
      { mimeType: "image/svg+xml", data: name },
    ][name.length % 3];
  const histories = [historyOf(), ...fc.sample(anyHistory, { ...SEED, numRuns: 299 })];
  for (const [at, history] of histories.entries()) {
    const { data } = await exportHistory(history, {
      format: at % 4 ? "python" : "r",
      outputs: at % 7 !== 0,
      producer: { namespace: ["history", "l", "zoo"][at % 3] },
      loadFigure,
    });
    writeFileSync(join(dir, `${at}.ipynb`), data);
  }
  const same = python(
    `import json, pathlib, warnings, nbformat
warnings.simplefilter("error")
def same(path):
    notebook = nbformat.reads(path.read_bytes().decode(), as_version=4)
    nbformat.validate(notebook)
    return (nbformat.writes(notebook) + "\\n").encode() == path.read_bytes()
print(json.dumps([same(p) for p in pathlib.Path().glob("*.ipynb")]))`,
    dir,
  );
  expect(same).toEqual(histories.map(() => true));
});

test.for([
  ["python", "x = 6 * 7", "1 / 0", "print(x)"],
  ["r", "x <- 6 * 7", 'stop("boom")', 'cat(x, "\\n", sep = "")'],
])(
  "nbclient re-runs a %s export past its failure",
  async ([language, set, fail, show], context) => {
    const python = jupyter(context);
    const dir = tempDir();
    const cells = [{ code: set }, { code: fail, error: "it failed" }, { code: show }];
    const history = historyOf(...cells.map((cell) => ({ ...cell, language })));
    writeFileSync(join(dir, "a.ipynb"), (await exportHistory(history, { format: language })).data);
    const outputs = python(
      `import json, nbclient, nbformat
notebook = nbclient.execute(nbformat.read("a.ipynb", 4))
print(json.dumps([cell.outputs for cell in notebook.cells]))`,
      dir,
    );
    expect(outputs).toMatchObject([[], [{ output_type: "error" }], [{ text: "42\n" }]]);
  },
);
