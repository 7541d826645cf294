import { checkLimit } from "../check.ts";
import { SyllableWalkerError } from "../errors.ts";
import type { NameClass } from "../names/classes.ts";
import { combine } from "../names/combine.ts";
import { generateNames } from "../names/generate.ts";
import { select } from "../names/select.ts";
import type { Run } from "../runs/read.ts";
import { STARTER_NAMES, starterCorpus } from "../starters/starters.ts";
import type { WorkbenchStorage } from "../storage/storage.ts";
import type { MoveOptions } from "../walk/parameters.ts";
import { measureReach } from "../walk/reach.ts";
import { walk } from "../walk/walk.ts";
import { withDeadline } from "./deadline.ts";
import type { Load } from "./patch.ts";
import { type Checked, REQUEST_LIMITS } from "./requests.ts";
import type { ResultKind, WorkbenchResponse } from "./responses.ts";
import { type PatchResults, saveResult, toCandidates, toWalkRecords } from "./results.ts";

// The engine's calls in the routes' terms. Each takes a loaded patch and a checked request.

/** How the `source_path` of a starter's run begins. */
export const STARTER_SOURCE = "starter:";

function movesOf<Profile>(
  request: Pick<Checked<"reach">, "max_flips" | "temperature" | "frequency_weight"> & {
    profile?: Profile;
  },
): Omit<MoveOptions, "profile"> & { profile?: Profile } {
  const { profile, max_flips: maxFlips, temperature, frequency_weight: frequencyWeight } = request;
  return { profile, maxFlips, temperature, frequencyWeight };
}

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
  const { patch, count, steps, start, seed } = request;
  checkLimit(count * (steps + 1), REQUEST_LIMITS.walkedSyllables, "walk: count × (steps + 1)");
  const paths = walk(load.run.corpus, {
    ...movesOf(request),
    count,
    steps,
    start,
    seed,
    minLength: request.min_length,
    maxLength: request.max_length,
    neighborLimit: request.neighbor_limit,
  });
  await keep(load, "walks", request, paths, storage);
  return { patch, walks: toWalkRecords(load.run.corpus, paths) };
}

export async function combinePatch(
  load: Load,
  request: Checked<"combine">,
  storage: WorkbenchStorage,
): Promise<WorkbenchResponse<"combine">> {
  const { patch, syllables, count, seed } = request;
  checkLimit(
    count * [syllables].flat().length,
    REQUEST_LIMITS.count,
    "combine: count × syllable counts",
  );
  const candidates = combine(load.run.corpus, { ...movesOf(request), syllables, count, seed });
  await keep(
    load,
    "candidates",
    request,
    candidates.map((candidate) => candidate.syllables),
    storage,
  );
  const generated = candidates.length;
  const unique = new Set(candidates.map(({ name }) => name)).size;
  return {
    patch,
    generated,
    unique,
    duplicates: generated - unique,
    syllables,
    source: load.run.manifest.run_id,
  };
}

export async function selectPatch(
  load: Load,
  request: Checked<"select">,
  nameClass: NameClass,
  storage: WorkbenchStorage,
): Promise<WorkbenchResponse<"select">> {
  const { patch, name_class, count, mode, order, unique, seed } = request;
  const candidates = toCandidates(load.run.corpus, load.results.candidates?.data ?? []);
  const { ok, selected, shortfall } = select(candidates, {
    nameClass,
    count,
    mode,
    order,
    unique,
    seed,
  });
  await keep(load, "selections", request, selected, storage);
  const names = selected.map(({ name }) => name);
  return { ok, patch, name_class, mode, count: names.length, requested: count, shortfall, names };
}

export function exportPatch(
  load: Load | undefined,
  { patch }: Checked<"export">,
): WorkbenchResponse<"export"> {
  const names = load?.results.selections?.data.map(({ name }) => name) ?? [];
  if (names.length === 0) {
    throw new SyllableWalkerError(
      "no_results",
      `patch ${patch} has no selected names; select first`,
    );
  }
  return { patch, count: names.length, names };
}

export function reachOfPatch(load: Load, request: Checked<"reach">): WorkbenchResponse<"reach"> {
  const { patch, threshold } = request;
  const { syllables: _, ...figures } = measureReach(load.run.corpus, {
    ...movesOf(request),
    threshold,
    top: 0,
  });
  return { patch, ...figures };
}

export function namesFromRun(
  { manifest, corpus }: Run,
  request: Checked<"names">,
  nameClass: NameClass | undefined,
  dictionary: readonly string[],
): WorkbenchResponse<"names"> {
  const { patch, count, seed, syllables, prefix, suffix, pattern, exclude, blocklist, style } =
    request;
  const starter = STARTER_NAMES.find(
    (name) => manifest.config.source_path === STARTER_SOURCE + name,
  );
  const options = {
    ...movesOf(request),
    ...{ count, seed, nameClass, syllables, prefix, suffix, pattern, blocklist, style },
    // A run does not store its starter's exclusions.
    exclude: ((starter && starterCorpus(starter).exclude) ?? dictionary).concat(exclude ?? []),
    corpus,
    template: request.template,
    like: request.like,
    allowRude: request.allow_rude,
    minLength: request.min_length,
    maxLength: request.max_length,
    minDistance: request.min_distance,
    maxConsonants: request.max_consonants,
  };
  return {
    patch,
    ...withDeadline(REQUEST_LIMITS.namesMilliseconds, "names", () => generateNames(options)),
  };
}
