import { setImmediate } from "node:timers/promises";
import * as z from "zod";
import type { Corpus } from "../corpus/corpus.ts";
import { encodeJson, tryParseJson } from "../files/text.ts";
import { compareSeals, type Seal, seal, type Verdict } from "../runs/hashes.ts";
import { DEFAULT_COSTS, PROFILE_NAMES, PROFILES } from "../walk/parameters.ts";
import { DEFAULT_THRESHOLD, measureReach } from "../walk/reach.ts";
import type { OpenRun } from "./open-run.ts";
import type { CacheStatus } from "./responses.ts";

const CACHE_PATH = "ipc/walker_profile_reaches.v1.json";

const reachesSchema = z.record(
  z.enum(PROFILE_NAMES),
  z.object({
    reach: z.number(),
    total: z.number(),
    threshold: z.number(),
    unique_reachable: z.number(),
    perplexity: z.number(),
    computation_ms: z.number(),
    syllables: z.array(
      z.object({ syllable: z.string(), frequency: z.number(), reachability: z.number() }),
    ),
  }),
);

const cacheSchema = z.object({
  version: z.literal(1),
  reaches: reachesSchema,
  ipc: z.object({ input_hash: z.string(), output_hash: z.string() }),
});

export type Reaches = z.output<typeof reachesSchema>;

export interface CacheState {
  readonly status: CacheStatus;
  readonly verdict: Verdict;
  readonly seal?: Seal;
}

function sealReaches({ manifest, contentHash }: OpenRun, reaches: Reaches): Seal {
  const run = { run_id: manifest.run_id, manifest: manifest.ipc, content_hash: contentHash };
  return seal(
    { ...run, ...DEFAULT_COSTS, threshold: DEFAULT_THRESHOLD, profiles: PROFILES },
    reaches,
  );
}

/** The cache is keyed by the manifest's hashes, so a run without them has none. */
export const canCache = ({ manifest }: OpenRun): boolean =>
  Boolean(manifest.ipc.input_hash && manifest.ipc.output_hash);

export async function readReachCache(run: OpenRun): Promise<CacheState & { reaches?: Reaches }> {
  if (!canCache(run))
    return { status: "none", verdict: { status: "missing", reason: "manifest-ipc-missing" } };
  const bytes = await run.folder.read(CACHE_PATH).catch(() => null);
  if (bytes === undefined)
    return { status: "miss", verdict: { status: "missing", reason: "cache-miss" } };
  const fields = bytes ? tryParseJson(bytes) : undefined;
  if (fields === undefined)
    return { status: "error", verdict: { status: "error", reason: "cache-read-error" } };

  const cache = cacheSchema.safeParse(fields).data;
  if (!cache)
    return { status: "invalid", verdict: { status: "mismatch", reason: "schema-mismatch" } };
  const { status, reason } = compareSeals(cache.ipc, sealReaches(run, cache.reaches));
  if (status !== "verified") return { status: "invalid", verdict: { status: "mismatch", reason } };
  const verdict = { status, reason: "cache-hit-hashes-match" };
  return { status: "hit", verdict, seal: cache.ipc, reaches: cache.reaches };
}

export async function writeReachCache(run: OpenRun, reaches: Reaches): Promise<Seal> {
  const ipc = sealReaches(run, reaches);
  await run.folder.write(CACHE_PATH, encodeJson({ version: 1, reaches, ipc }));
  return ipc;
}

/** Lets other requests in before each profile. */
export async function measureProfiles(corpus: Corpus, signal?: AbortSignal): Promise<Reaches> {
  const reaches: Partial<Reaches> = {};
  for (const profile of PROFILE_NAMES) {
    await setImmediate(undefined, { signal });
    const started = performance.now();
    const { pairs: _, ...reach } = measureReach(corpus, { profile });
    reaches[profile] = {
      ...reach,
      computation_ms: Math.round((performance.now() - started) * 100) / 100,
    };
  }
  return reaches as Reaches;
}
