// Writes a set of documents, and replaces none that someone else made or changed. The trajectory
// is written last and starts with the others' hashes, by which a later run knows them.
import { lstat, mkdir, open, rm } from "node:fs/promises";
import { join } from "node:path";
import { type Content, writeWhole } from "@benchwork/defaults/write-whole";
import { sha256OfFile } from "../compare/files.ts";
import { NotebookError } from "../errors.ts";
import type { History } from "../record/history.ts";
import { streamTrajectory } from "./trajectory.ts";

const TRAJECTORY = "trajectory.json";
const HEAD_BYTES = 4096;

export interface FolderOptions {
  /** Replace files that someone else made or changed. */
  force?: boolean;
  /** `false` leaves credentials in. */
  mask?: boolean;
}

/** Resolves to those of the names that are there, from an earlier run. */
export async function checkFolder(
  folder: string,
  names: string[],
  { force }: FolderOptions,
): Promise<string[]> {
  await mkdir(folder, { recursive: true });
  const file = await open(join(folder, TRAJECTORY)).catch(() => undefined);
  const head = await file?.read({ buffer: Buffer.alloc(HEAD_BYTES) }).finally(() => file.close());
  const hashes = /"benchwork_documents":(\{[^}]*\})/.exec(`${head?.buffer}`)?.[1];
  const own: string[] = [];
  for (const name of [...names, TRAJECTORY]) {
    const path = join(folder, name);
    const status = await lstat(path).catch(() => undefined);
    if (!status) continue;
    if (
      status.isFile() &&
      hashes &&
      (name === TRAJECTORY || hashes.includes(await sha256OfFile(path)))
    )
      own.push(name);
    else if (!force) {
      const message = `${path} was not written by Benchwork, or has changed since. Name another folder, or replace it with --force.`;
      throw new NotebookError("file_exists", message);
    }
  }
  return own;
}

/** An earlier run's document that is now `undefined` is removed. Resolves to the paths written. */
export async function writeFolder(
  history: History,
  folder: string,
  documents: Record<string, Content | undefined>,
  options: FolderOptions,
): Promise<string[]> {
  const names = Object.keys(documents).filter((name) => documents[name] !== undefined);
  await checkFolder(folder, names, options);
  const absent = Object.keys(documents).filter((name) => !names.includes(name));
  for (const name of await checkFolder(folder, absent, { force: true }))
    if (name !== TRAJECTORY) await rm(join(folder, name));
  const benchwork_documents: Record<string, string> = {};
  for (const name of names) {
    await writeWhole(join(folder, name), documents[name] as Content);
    benchwork_documents[name] = await sha256OfFile(join(folder, name));
  }
  await writeWhole(
    join(folder, TRAJECTORY),
    streamTrajectory(history, options, { benchwork_documents }),
  );
  return [...names, TRAJECTORY].map((name) => join(folder, name));
}
