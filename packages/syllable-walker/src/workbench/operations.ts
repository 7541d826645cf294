import { checkLimit } from "../check.ts";
import type { NameClass } from "../names/classes.ts";
import { combine } from "../names/combine.ts";
import { generateNames } from "../names/generate.ts";
import { select } from "../names/select.ts";
import type { Run } from "../runs/read.ts";
import { STARTER_NAMES, starterCorpus } from "../starters/starters.ts";
import type { WorkbenchStorage } from "../storage/storage.ts";
import { walk } from "../walk/walk.ts";
import { withDeadline } from "./deadline.ts";
import type { Load } from "./patch.ts";
import { type Checked, optionsOf, REQUEST_LIMITS } from "./requests.ts";
import type { ResultKind, WorkbenchResponse } from "./responses.ts";
import { type PatchResults, saveResult, toCandidates, toWalkRecords } from "./results.ts";

// The engine's calls in the routes' terms. Each takes a loaded patch and a checked request.

/** How the `source_path` of a starter's run begins. */
export const STARTER_SOURCE = "starter:";

async function keep<Kind extends ResultKind>(
  { run, results }: Load,
  kind: Kind,
  { patch: _patch, lock_holder_id: _holder, ...settings }: Checked<"walk" | "combine" | "select">,
  data: NonNullable<PatchResults[Kind]>["data"],
  storage: WorkbenchStorage,
): Promise<void> {
  const parameters = { run_id: run.manifest.run_id, content_hash: run.contentHash, ...settings };
  const result = { version: 1, kind, parameters, data } as const;
  Object.assign(results, { [kind]: result });
  await saveResult(storage, result);
}

export async function walkPatch(
  load: Load,
  request: Checked<"walk">,
  storage: WorkbenchStorage,
): Promise<WorkbenchResponse<"walk">> {
  const { patch, count, steps } = request;
  checkLimit(count * (steps + 1), REQUEST_LIMITS.walkedSyllables, "walk: count × (steps + 1)");
  const paths = walk(load.run.corpus, optionsOf(request));
  await keep(load, "walks", request, paths, storage);
  return { patch, walks: toWalkRecords(load.run.corpus, paths) };
}

export async function combinePatch(
  load: Load,
  request: Checked<"combine">,
  storage: WorkbenchStorage,
): Promise<WorkbenchResponse<"combine">> {
  const { patch, syllables } = request;
  const generated = request.count * [syllables].flat().length;
  checkLimit(generated, REQUEST_LIMITS.count, "combine: count × syllable counts");
  const candidates = combine(load.run.corpus, optionsOf(request));
  const paths = candidates.map((candidate) => candidate.syllables);
  await keep(load, "candidates", request, paths, storage);
  const unique = new Set(candidates.map(({ name }) => name)).size;
  const source = load.run.manifest.run_id;
  return { patch, generated, unique, duplicates: generated - unique, syllables, source };
}

export async function selectPatch(
  load: Load,
  request: Checked<"select">,
  nameClass: NameClass,
  storage: WorkbenchStorage,
): Promise<WorkbenchResponse<"select">> {
  const { patch, name_class, count, mode } = request;
  const candidates = toCandidates(load.run.corpus, load.results.candidates?.data ?? []);
  const { ok, selected, shortfall } = select(candidates, { ...optionsOf(request), nameClass });
  await keep(load, "selections", request, selected, storage);
  const names = selected.map(({ name }) => name);
  return { ok, patch, name_class, mode, count: names.length, requested: count, shortfall, names };
}

export function namesFromRun(
  { manifest, corpus }: Run,
  request: Checked<"names">,
  nameClass: NameClass | undefined,
  dictionary: readonly string[],
): WorkbenchResponse<"names"> {
  const starter = STARTER_NAMES.find(
    (name) => manifest.config.source_path === STARTER_SOURCE + name,
  );
  // A run does not store its starter's exclusions.
  const ordinary = (starter && starterCorpus(starter).exclude) ?? dictionary;
  const exclude = ordinary.concat(request.exclude ?? []);
  const generate = () => generateNames({ ...optionsOf(request), corpus, nameClass, exclude });
  const names = withDeadline(REQUEST_LIMITS.namesMilliseconds, "names", generate);
  return { patch: request.patch, ...names };
}
