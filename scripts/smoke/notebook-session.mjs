import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";

export default async ({ load, bin }) => {
  const { openNotebook } = await load();
  const { createNotebookTools } = await load("tools");
  mkdirSync("data");
  writeFileSync("data/sales.csv", "3\n12\n");

  const notebook = await openNotebook({ workspace: "data", root: "root", runtime: "python3" });
  try {
    const { run_cell } = createNotebookTools(notebook);
    const { content } = await run_cell.execute({ code: "sum(map(int, open('sales.csv')))" });
    assert.match(content[0].text, /^\[Cell 1\]\n15/);
    assert.equal((await notebook.handOver("out")).verdict, "reproduced");
  } finally {
    await notebook.close();
  }
  assert.match(await bin(["verify", "out/bundle.zip", "--root", "root"]), /^reproduced/);
};
