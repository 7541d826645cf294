import { setImmediate } from "node:timers/promises";
import { preview } from "../check.ts";
import { SyllableWalkerError } from "../errors.ts";
import { contentHash, type Verdict } from "../runs/hashes.ts";
import { MANIFEST, verifyManifest } from "../runs/manifest.ts";
import { type Run, readRun } from "../runs/read.ts";
import { subfolder, type WorkbenchStorage } from "../storage/storage.ts";

/** A run that has been read and checked, but not yet put in a patch. */
export interface OpenRun extends Run {
  readonly folder: WorkbenchStorage;
  readonly contentHash: string;
  readonly verdict: Verdict;
}

export async function openRun(runs: WorkbenchStorage, runId: string): Promise<OpenRun> {
  const folder = subfolder(runs, runId);
  const run = (await folder.read(MANIFEST)) && (await readRun(folder));
  if (run?.manifest.run_id !== runId) {
    throw new SyllableWalkerError(
      "not_found",
      `there is no run ${preview(runId)} in ${runs.locate("")}`,
    );
  }
  const verdict = await verifyManifest(folder);
  await setImmediate();
  return { ...run, folder, verdict, contentHash: contentHash(run.corpus) };
}
