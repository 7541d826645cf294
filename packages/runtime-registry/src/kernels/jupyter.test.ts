import { join } from "node:path";
import { expect, test } from "vitest";
import { essentials, runInJupyter, runInSession } from "../testing/jupyter.ts";
import { withoutSlowExtras } from "../testing/jupyter-server.ts";
import { NEEDS_TOOLS, R, scratch, setup, TOOLS } from "../testing/setup.ts";

const DATA = process.env.BENCHWORK_DATA;

test.for([
  ["bakery-sales", "python", 13],
  ["station-logs", "python", 14],
  ["cooling-model", "python", 13],
  ["seedlings-r", "r", 13],
])("%s gives the outputs that Jupyter gives", async ([name, language, cells], { skip }) => {
  skip(!TOOLS, NEEDS_TOOLS);
  skip(!DATA, "needs the test notebooks: set BENCHWORK_DATA");
  const file = join(DATA, "kernel", `${name}.ipynb`);
  const runtime = language === "r" ? R : join(TOOLS, "bin/python");
  const { registry } = await setup({ childEnv: { PYTHONPATH: withoutSlowExtras(scratch()) } });
  await registry.enable(runtime);
  const session = registry.session("s", { cwd: scratch() });
  await session.bind(language, runtime);

  const [ours, jupyter] = await Promise.all([
    runInSession(file, session),
    runInJupyter(file, TOOLS, scratch(), scratch()),
  ]);
  expect(ours).toHaveLength(cells);
  expect(ours.map(essentials)).toEqual(jupyter.map(essentials));
});
