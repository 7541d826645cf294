import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { toAnnotated } from "../dist/index.js";
import { createWorkbench, createWorkbenchApp, type WorkbenchResponse } from "../dist/workbench.js";
import { corpusOfSize } from "./corpora.ts";
import { coldAndWarm, median, ms, type Row, timed } from "./measure.ts";

export async function benchWorkbench(): Promise<Row[]> {
  const folder = await mkdtemp(join(tmpdir(), "walker-bench-"));
  try {
    return await measure(folder);
  } finally {
    await rm(folder, { recursive: true });
  }
}

async function measure(folder: string): Promise<Row[]> {
  const workbench = createWorkbench({ storage: folder });
  const app = createWorkbenchApp(workbench);
  async function call(route: string, body?: object): Promise<unknown> {
    const response = await app.request(
      `/api/walker/${route}`,
      body && { method: "POST", body: JSON.stringify(body) },
    );
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }

  // No text at hand has 50,000 syllables, so they replace those of a small run.
  const { run_id } = await workbench.buildRun({ text: "placeholder" });
  const data = join(folder, run_id, "data", "onset_syllables_annotated.json");
  const records = toAnnotated(corpusOfSize(50_000)).map((record) => JSON.stringify(record));
  await writeFile(data, `[\n${records.join(",\n")}\n]\n`);

  const loads: number[] = [];
  const waits: number[] = [];
  const longest: number[] = [];
  for (let run = 0; run < 6; run++) {
    await rm(join(folder, run_id, "ipc"), { recursive: true, force: true });
    const [time] = await timed(async () => {
      let isAnswered = false;
      const loading = call("load-corpus", { run_id }).finally(() => {
        isAnswered = true;
      });
      const own: number[] = [];
      for (let isReady = false; !isReady; ) {
        // Counted from when the request was due, so a blocked event loop shows.
        const due = performance.now() + 5;
        await setTimeout(5);
        isReady =
          isAnswered && ((await call("stats")) as WorkbenchResponse<"stats">).patch_a.walker_ready;
        if (!isAnswered) await call("stats");
        own.push(Math.max(0, performance.now() - due));
      }
      await loading;
      waits.push(...own);
      longest.push(Math.max(...own));
    });
    loads.push(time);
  }

  const megabytes = ((await readFile(data)).length / 1e6).toFixed(0);
  const rows: Row[] = [
    [`load-corpus to ready, 50,000 syllables (${megabytes} MB), no cache`, coldAndWarm(loads)],
    [
      "stats during a load, wall time",
      `median ${ms(median(waits))}, longest in a typical load ${ms(median(longest))}`,
    ],
  ];
  for (const profile of ["flat", "dialect"]) {
    const times: number[] = [];
    for (let seed = 0; seed < 8; seed++)
      times.push((await timed(() => call("combine", { profile, seed })))[0]);
    rows.push([`combine, 10,000 ${profile} candidates, saved`, coldAndWarm(times)]);
  }
  return rows;
}
