/** Reads logs and ATIF files in the browser, so they are never uploaded. */
import { AtifExportError } from "@benchwork/atif-export";
import { importLogs } from "@benchwork/atif-export/import";
import { type TrajectoryView, viewFile, viewTrajectory } from "../../inspect.ts";
import type { NamedFile } from "../ui/tree-picker.tsx";

const MAX_MEBIBYTES = 500;
const BY_NAME = new Intl.Collator("en", { numeric: true });

export interface Runs {
  runs: { name: string; view: TrajectoryView }[];
  /** A line for each file, or line of a dataset, that could not be read. */
  problems: string[];
}

async function* chunksOf(file: File): AsyncGenerator<Uint8Array> {
  const reader = file.stream().getReader();
  for (let next = await reader.read(); !next.done; next = await reader.read()) yield next.value;
}

const isChild = ({ view }: Runs["runs"][number]): number =>
  Number(
    Boolean(view.trajectory?.extra?.parent_thread_id ?? view.trajectory?.extra?.parent_session),
  );

export async function readFiles(files: NamedFile[]): Promise<Runs> {
  if (files.reduce((sum, { file }) => sum + file.size, 0) > MAX_MEBIBYTES * 2 ** 20)
    throw new Error(`The files are over the limit of ${MAX_MEBIBYTES} MiB in all.`);
  const byName = new Map(files.map(({ name, file }) => [name, file]));
  const logs = files.map(({ name, file }) => ({ name, open: () => chunksOf(file) }));
  const runs: Runs["runs"] = [];
  const problems: string[] = [];
  for await (const outcome of importLogs(logs)) {
    const name = outcome.part ? `${outcome.name}:${outcome.part}` : outcome.name;
    if (outcome.ok) {
      const source = outcome.format === "atif" ? "ATIF file" : `${outcome.format} log`;
      runs.push({ name, view: viewTrajectory(outcome, source) });
      continue;
    }
    const file = /^(?:unknown_format|invalid_document)$/.test(outcome.error.code)
      ? byName.get(name)
      : undefined;
    const view = file && (await viewAtif(file));
    // Among several files, JSON that is not valid ATIF is more likely something else.
    if (view && (view.trajectory || files.length === 1)) runs.push({ name, view });
    else
      problems.push(`${name}: ${view ? "Not a log, and not valid ATIF." : outcome.error.message}`);
  }
  if (runs.length === 0 && problems.length <= 1)
    throw new Error(problems[0] ?? "There is no log among the files.");
  return {
    runs: runs.sort((a, b) => isChild(a) - isChild(b) || BY_NAME.compare(a.name, b.name)),
    problems,
  };
}

async function viewAtif(file: File): Promise<TrajectoryView | undefined> {
  try {
    return await viewFile(new Uint8Array(await file.arrayBuffer()));
  } catch (error) {
    if (error instanceof AtifExportError) return undefined;
    throw error;
  }
}
