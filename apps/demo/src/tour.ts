import { mkdir, mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeWhole } from "@benchwork/defaults/write-whole";
import { enableNamed, suggestRuntime, writeDocuments } from "@benchwork/notebook-session";
import type { Demo } from "./demo.ts";
import { DemoError } from "./errors.ts";
import { plotlyScript } from "./plotly.ts";
import { runSample, SAMPLE_FILE } from "./sample.ts";

export interface TourOptions {
  out: string;
  python?: string;
  force?: boolean;
  say(text: string): void;
}

export async function inTemporaryFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), "benchwork-"));
  return work(folder).finally(() => rm(folder, { recursive: true, force: true }));
}

/** The demo's whole job without a browser. Resolves to the paths that it wrote. */
export async function runTour(demo: Demo, options: TourOptions): Promise<string[]> {
  const { out, python, force, say } = options;
  const { registry } = demo.runtimes;
  await mkdir(out, { recursive: true });
  const session = await demo.sessions.create();
  const { id, notebook } = session;
  say(`Named the session "${id}"`);

  const found = await registry.list();
  const chosen = python ?? suggestRuntime("python", found, [])?.envId;
  if (!chosen)
    throw new DemoError("no_python", "No Python was found. Install Python 3.8 or newer.");
  say(`Interpreters found without running any: ${found.length}. Enabling ${chosen}`);
  for (const { language, envId, label } of await enableNamed(registry, [chosen])) {
    await session.useRuntime(language, envId);
    say(`Bound ${label}`);
  }

  await runSample(session, say);

  say("Writing the root branch and the whole session's trajectory");
  const sample = join(out, SAMPLE_FILE);
  const keeps = (): Error =>
    new DemoError("file_exists", `${sample} is not the sample. Replace it with --force.`);
  const bytes = await readFile(join(notebook.workspace, SAMPLE_FILE));
  await writeWhole(sample, bytes, force ? {} : { keeps });
  const names: Record<string, string> = {};
  for (const format of ["python", "markdown", "html", "bundle"])
    names[format] = (await notebook.export({ format })).filename;
  const paths = await writeDocuments(notebook, out, names, { force, plotlyScript, onWarning: say });
  return [...paths, sample];
}
