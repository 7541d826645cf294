import { expect, test } from "vitest";
import { generateNames } from "../index.ts";
import { createMemoryStorage, createWorkbench } from "../workbench.ts";

test("a starter's run gives the names that the starter gives, exclusions included", async () => {
  const workbench = createWorkbench({ storage: createMemoryStorage() });
  await workbench.addStarterRuns();
  const { run_id } = (await workbench.runs()).runs.find(({ label }) => label === "rivers");
  await workbench.loadCorpus({ run_id });
  const request = { count: 3000, seed: 1, exclude: ["Danero"] };
  expect((await workbench.names(request)).names).toEqual(
    generateNames({ ...request, corpus: "rivers" }).names,
  );
});

test("names come from a run that no patch holds, with its parts, a template and likes", async () => {
  const workbench = createWorkbench({ storage: createMemoryStorage() });
  await workbench.addStarterRuns();
  const { run_id } = (await workbench.runs()).runs.find(({ label }) => label === "towns");
  const request = { seed: 1, template: "Port {}", like: ["Port Ashford"] };
  expect((await workbench.names({ ...request, run_id })).names).toEqual(
    generateNames({ ...request, corpus: "towns" }).names,
  );
});

test("a session with settings keeps them, and a patch that has no results", async () => {
  const workbench = createWorkbench({ storage: createMemoryStorage() });
  const { run_id } = await workbench.buildRun({ text: "Verona Modena" });
  await workbench.loadCorpus({ patch: "b", run_id });
  const settings = { kept: ["Iğdır  2"], moves: { temperature: 0.1 } };
  const { session_id } = await workbench.saveSession({ settings });
  expect(await workbench.loadSession({ session_id })).toMatchObject({
    ok: true,
    settings,
    patch_b: { run_id, restored: true },
  });
});

test("names from a text leave out the dictionary's words", async () => {
  const text = "Verona Modena Messina Salerno Novara Ravenna Cremona Savona";
  const namesWith = async (dictionary) => {
    const workbench = createWorkbench({ storage: createMemoryStorage(), dictionary });
    const { run_id } = await workbench.buildRun({ text });
    return (await workbench.names({ run_id, count: 1000, seed: 1 })).names;
  };
  const [first, ...rest] = await namesWith([]);
  expect((await namesWith([first.toUpperCase()])).toSorted()).toEqual(rest.toSorted());
});
