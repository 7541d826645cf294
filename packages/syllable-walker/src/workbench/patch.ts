import { setImmediate } from "node:timers/promises";
import { messageOf, SyllableWalkerError } from "../errors.ts";
import type { WorkbenchStorage } from "../storage/storage.ts";
import { indexOf } from "../walk/groups.ts";
import { PROFILE_NAMES } from "../walk/parameters.ts";
import type { OpenRun } from "./open-run.ts";
import {
  type CacheState,
  canCache,
  measureProfiles,
  type Reaches,
  readReachCache,
  writeReachCache,
} from "./reach-cache.ts";
import type { PatchName } from "./requests.ts";
import type { PatchComparison, PatchStats } from "./responses.ts";
import type { PatchResults } from "./results.ts";

/** One load of one run. A newer load replaces it whole, so work that ends late changes only the old one. */
export interface Load {
  readonly run: OpenRun;
  readonly results: PatchResults;
  stage?: string;
  error?: string;
  cache?: CacheState;
  reaches?: Reaches;
}

/** One of the workbench's two slots for a corpus. */
export class Patch {
  readonly name: PatchName;
  readonly runs: WorkbenchStorage;
  load: Load | undefined;
  /** Resolves when the current load is ready or has failed. */
  settled: Promise<void> = Promise.resolve();
  private preparation = new AbortController();
  private requestsSeen = 0;
  private newestInstalled = 0;

  constructor(name: PatchName, runs: WorkbenchStorage) {
    this.name = name;
    this.runs = runs;
  }

  /**
   * Takes a place in line before a run is read. The function it returns installs the run, unless
   * a later request's run got there first, and says whether it did.
   */
  reserve(): (run: OpenRun, results?: PatchResults) => boolean {
    const ticket = ++this.requestsSeen;
    return (run, results = {}) => {
      if (ticket < this.newestInstalled) return false;
      this.newestInstalled = ticket;
      this.preparation.abort();
      this.preparation = new AbortController();
      const load: Load = { run, results };
      this.load = load;
      this.settled = prepare(load, this.preparation.signal).catch((error: unknown) => {
        load.error = messageOf(error);
        load.stage = undefined;
      });
      return true;
    };
  }

  loaded(): Load {
    if (this.load) return this.load;
    throw new SyllableWalkerError("not_ready", `patch ${this.name} has no corpus; load one first`);
  }

  ready(): Load & { reaches: Reaches } {
    const load = this.loaded();
    if (load.reaches) return load as Load & { reaches: Reaches };
    const cause = load.error ? `failed to load: ${load.error}` : "is still loading";
    throw new SyllableWalkerError("not_ready", `patch ${this.name} ${cause}`);
  }

  stats(): PatchStats {
    const { run, results, stage, error, cache, reaches }: Partial<Load> = this.load ?? {};
    return {
      corpus: run?.manifest.run_id ?? null,
      corpus_type: run?.manifest.extractor ?? null,
      content_hash: run?.contentHash ?? null,
      syllable_count: run?.corpus.syllables.length ?? 0,
      walker_ready: Boolean(reaches),
      loader_status: !run ? "idle" : reaches ? "ready" : error ? "error" : "loading",
      loading_stage: stage ?? null,
      loading_error: error ?? null,
      has_walks: Boolean(results?.walks?.data.length),
      has_candidates: Boolean(results?.candidates?.data.length),
      has_selections: Boolean(results?.selections?.data.length),
      manifest_ipc_input_hash: run?.manifest.ipc.input_hash ?? null,
      manifest_ipc_output_hash: run?.manifest.ipc.output_hash ?? null,
      manifest_ipc_verification_status: run?.verdict.status ?? null,
      manifest_ipc_verification_reason: run?.verdict.reason ?? null,
      reach_cache_status: cache?.status ?? null,
      reach_cache_ipc_input_hash: cache?.seal?.input_hash ?? null,
      reach_cache_ipc_output_hash: cache?.seal?.output_hash ?? null,
      reach_cache_ipc_verification_status: cache?.verdict.status ?? null,
      reach_cache_ipc_verification_reason: cache?.verdict.reason ?? null,
      ...(reaches && { reaches: withoutRows(reaches) }),
    };
  }
}

async function prepare(load: Load, signal: AbortSignal): Promise<void> {
  const { run } = load;
  load.stage = "indexing syllables";
  await setImmediate(undefined, { signal });
  indexOf(run.corpus);

  load.stage = "reading the reach cache";
  let { reaches, ...cache } = await readReachCache(run);
  if (!reaches) {
    load.stage = "measuring reach";
    reaches = await measureProfiles(run.corpus, signal);
    // A read-only folder of runs still loads: it only stays uncached.
    const seal = canCache(run) && (await writeReachCache(run, reaches).catch(() => undefined));
    const reason = `cache-written-after-${cache.status}`;
    if (seal) cache = { status: cache.status, verdict: { status: "verified", reason }, seal };
  }
  load.cache = cache;
  load.reaches = reaches;
  load.stage = undefined;
}

export async function rebuildReachCache(load: Load): Promise<Required<CacheState>> {
  const { run } = load;
  const refusal = `cannot write the reach cache of ${run.manifest.run_id}`;
  if (!canCache(run)) {
    throw new SyllableWalkerError("invalid_corpus", `${refusal}: its manifest has no hashes`);
  }
  const reaches = await measureProfiles(run.corpus);
  const seal = await writeReachCache(run, reaches).catch((cause: unknown) => {
    throw new SyllableWalkerError("io_error", `${refusal}: ${messageOf(cause)}`, { cause });
  });
  const verdict = { status: "verified", reason: "cache-rebuilt" } as const;
  const cache = { status: "hit", verdict, seal } as const;
  load.reaches = reaches;
  load.cache = cache;
  return cache;
}

function withoutRows(reaches: Reaches): PatchStats["reaches"] {
  const entries = PROFILE_NAMES.map((profile) => {
    const { syllables: _, ...figures } = reaches[profile];
    return [profile, figures];
  });
  return Object.fromEntries(entries);
}

export function comparePatches(a: Patch, b: Patch): PatchComparison {
  const [first, second] = [a.load?.run, b.load?.run];
  if (!first?.manifest.ipc.output_hash || !second?.manifest.ipc.output_hash) {
    return { corpus_hash_relation: "unknown", policy: "none", reason: "manifest-hash-unavailable" };
  }
  // By content, since a manifest's own hash does not change when its data is edited.
  return first.contentHash === second.contentHash
    ? { corpus_hash_relation: "same", policy: "none", reason: "patch-manifest-hashes-match" }
    : { corpus_hash_relation: "different", policy: "warn", reason: "patch-manifest-hashes-differ" };
}
