/** Reads logs and ATIF files in the browser, so they are never uploaded. */
import { type AtifExportError, type Finding, validateJson } from "@benchwork/atif-export";
import { importLogs } from "@benchwork/atif-export/import";
import { type TrajectoryView, viewTrajectory } from "../../inspect.ts";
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

/** Whole runs come first, then subagents, then what is not valid. */
const rankOf = ({ view: { trajectory } }: Runs["runs"][number]): number =>
  trajectory
    ? Number(!!(trajectory.extra?.parent_thread_id ?? trajectory.extra?.parent_session))
    : 2;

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
      runs.push({ name, view: viewTrajectory(outcome.trajectory, source, outcome.warnings) });
      continue;
    }
    const cause = await causeOf(outcome.error, byName.get(name));
    if (typeof cause === "string") problems.push(`${name}: ${cause}`);
    else runs.push({ name, view: { source: "ATIF file", findings: cause, warnings: [] } });
  }
  if (runs.length === 0 && problems.length <= 1)
    throw new Error(problems[0] ?? "There is no log among the files.");
  return {
    runs: runs.sort((a, b) => rankOf(a) - rankOf(b) || BY_NAME.compare(a.name, b.name)),
    problems,
  };
}

/** What is wrong with a file that is meant to be ATIF, or else a sentence. */
async function causeOf(error: AtifExportError, file?: File): Promise<readonly Finding[] | string> {
  if (error.code === "invalid_document") return error.findings;
  if (error.code !== "unknown_format" || !file) return error.message;
  // No importer claims ATIF that lacks its agent, or that is of a later kind.
  return validateJson(chunksOf(file)).then(
    ({ findings }) =>
      findings.some(({ pointer }) => pointer === "" || pointer === "/steps")
        ? error.message
        : findings,
    ({ code, message }: AtifExportError) =>
      code === "unsupported_version" ? message : error.message,
  );
}
