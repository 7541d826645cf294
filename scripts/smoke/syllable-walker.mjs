import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";

const TEXT = "marina corina lomana serina tavolo calera morena salina verona camino palermo";

export default async ({ load, bin }) => {
  const { buildCorpus, generateNames, SyllableWalkerError } = await load();
  const { names } = generateNames({ count: 50, seed: 1 });
  assert.equal(new Set(names).size, 50);
  assert.equal((await bin(["names", "--count", "50", "--seed", "1"])).trim(), names.join("\n"));

  const { loadHyphenation } = await load("hyphenation");
  const split = await loadHyphenation("en");
  assert.deepEqual(buildCorpus("Wonderland", { split }).words, ["won-der-land"]);
  await assert.rejects(loadHyphenation("de"), /npm install hyphen/);
  await assert.rejects(loadHyphenation("xx"), SyllableWalkerError);

  const { loadCorpus, loadNameClasses } = await load("node");
  writeFileSync("words.txt", TEXT);
  const run = (await bin(["build", "words.txt", "--out", "runs"])).trim();
  assert.deepEqual(await loadCorpus(run), buildCorpus(TEXT));
  writeFileSync("classes.yml", "name_classes: { short: { syllable_range: [1, 2] } }");
  assert.deepEqual((await loadNameClasses("classes.yml")).short.syllable_range, [1, 2]);
  // Only SQLite itself can give this reason, so it has loaded.
  writeFileSync("corpus.db", "");
  await assert.rejects(loadCorpus("corpus.db"), /no such table/);

  const { createWorkbench, createWorkbenchApp } = await load("workbench");
  const workbench = createWorkbench({ storage: "runs" });
  const { runs } = await workbench.runs();
  await workbench.loadCorpus({ run_id: runs[0].run_id });
  await workbench.settled();
  const request = { method: "POST", body: JSON.stringify({ count: 3, steps: 2 }) };
  const response = await createWorkbenchApp(workbench).request("/api/walker/walk", request);
  assert.deepEqual(
    (await response.json()).walks.map(({ syllables }) => syllables.length),
    [3, 3, 3],
  );
};
