import { expect, test } from "vitest";
import { generateNames } from "../index.ts";
import { createMemoryStorage, createWorkbench } from "../workbench.ts";

test("a starter's run gives the names that the starter gives, so no English words", async () => {
  const workbench = createWorkbench({ storage: createMemoryStorage() });
  await workbench.addStarterRuns();
  const { run_id } = (await workbench.runs()).runs.find(({ label }) => label === "rivers");
  await workbench.loadCorpus({ run_id });
  const request = { count: 3000, seed: 1, exclude: ["Danero"] };
  expect((await workbench.names(request)).names).toEqual(
    generateNames({ ...request, corpus: "rivers" }).names,
  );
});
