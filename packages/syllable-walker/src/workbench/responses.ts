import type { Summary } from "../analysis/analyze.ts";
import type { SyllableWalkerErrorCode } from "../errors.ts";
import type { GeneratedNames } from "../names/generate.ts";
import type { Verdict } from "../runs/hashes.ts";
import type { RunSummary } from "../runs/read.ts";
import type { ProfileName } from "../walk/parameters.ts";
import type { Reach } from "../walk/reach.ts";
import type { Lock } from "./locks.ts";
import type { PatchName, WorkbenchRoute } from "./requests.ts";

type Nullable<Fields> = { [Key in keyof Fields]: Fields[Key] | null };
type Prefixed<Prefix extends string, Fields> = {
  [Key in keyof Fields & string as `${Prefix}_${Key}`]: Fields[Key];
};
type BothPatches<Value> = Record<`patch_${PatchName}`, Value>;
type Hashes = { ipc_input_hash: string; ipc_output_hash: string };
type Verification = Prefixed<"verification", Verdict>;
type Integrity = Nullable<Hashes & Prefixed<"ipc", Verification>>;

/** After `miss`, `invalid` or `error`, reach was measured again. `none`: the manifest has no hashes. */
export type CacheStatus = "hit" | "miss" | "invalid" | "none" | "error";
export type ResultKind = "walks" | "candidates" | "selections";

export interface Lineage {
  root_session_id: string;
  parent_session_id: string | null;
  revision: number;
}

export interface ProfileReach extends Omit<Reach, "pairs" | "syllables"> {
  computation_ms: number;
}

export interface PatchStats
  extends Prefixed<"manifest", Integrity>,
    Prefixed<"reach_cache", Integrity> {
  /** The run's id. */
  corpus: string | null;
  corpus_type: string | null;
  content_hash: string | null;
  syllable_count: number;
  walker_ready: boolean;
  loader_status: "idle" | "loading" | "ready" | "error";
  loading_stage: string | null;
  loading_error: string | null;
  has_walks: boolean;
  has_candidates: boolean;
  has_selections: boolean;
  reach_cache_status: CacheStatus | null;
  reaches?: Record<ProfileName, ProfileReach>;
}

export interface PatchComparison {
  /** By content. `unknown` until both patches are loaded from manifests with hashes. */
  corpus_hash_relation: "same" | "different" | "unknown";
  policy: "none" | "warn";
  reason: string;
}

export interface WalkRecord {
  formatted: string;
  syllables: string[];
  /** `features` holds a 0 or 1 for each of `FEATURES`. */
  steps: { syllable: string; frequency: number; features: number[] }[];
}

export interface SessionEntry extends Verification, Nullable<Lineage> {
  session_id: string;
  created_at_utc: string | null;
  label: string | null;
  patch_a_run_id: string | null;
  patch_b_run_id: string | null;
  session_path: string;
  lock_status: "locked" | "unlocked";
  lock: Lock | null;
}

export interface SavedPatch {
  status: "saved" | "skipped";
  reason: string;
}

export interface RestoredPatch {
  loaded: boolean;
  restored: boolean;
  restored_kinds: ResultKind[];
  verification_status: Verdict["status"] | "skipped";
  verification_reason: string;
  run_id: string | null;
  status: "loading" | null;
  source: string | null;
  syllable_count: number | null;
}

interface LockOutcome<Status> {
  status: Status;
  reason: string;
  lock: Lock | null;
}

interface Responses {
  runs: { runs: RunSummary[] };
  "build-run": RunSummary;
  "load-corpus": {
    patch: PatchName;
    run_id: string;
    corpus_type: string;
    syllable_count: number;
    source: string;
    status: "loading";
  };
  stats: BothPatches<PatchStats> & {
    patch_comparison: PatchComparison;
    active_session_id: string | null;
  };
  walk: { patch: PatchName; walks: WalkRecord[] };
  "reach-syllables": { profile: ProfileName } & Pick<
    Reach,
    "reach" | "total" | "unique_reachable" | "syllables"
  >;
  reach: { patch: PatchName } & Omit<Reach, "syllables">;
  combine: {
    patch: PatchName;
    generated: number;
    unique: number;
    duplicates: number;
    syllables: number | number[];
    /** The run's id. */
    source: string;
  };
  select: {
    ok: boolean;
    patch: PatchName;
    name_class: string;
    mode: "hard" | "soft";
    count: number;
    requested: number;
    shortfall: number;
    names: string[];
  };
  names: { patch: PatchName } & GeneratedNames;
  export: { patch: PatchName; count: number; names: string[] };
  /** Over HTTP, the bytes are the body and the name is in `Content-Disposition`. */
  package: { filename: string; bytes: Uint8Array };
  analysis: { patch: PatchName; analysis: Summary };
  "name-classes": {
    classes: { name: string; description: string; syllable_range: [number, number] }[];
  };
  "rebuild-reach-cache": { patch: PatchName; run_id: string; status: "rebuilt" } & Hashes &
    Verification;
  "save-session": {
    ok: boolean;
    status: "saved" | "skipped" | "mismatch" | "missing" | "error";
    reason: string;
    session_id: string | null;
    session_path: string | null;
    sessions_base: string;
  } & BothPatches<SavedPatch> &
    Nullable<Hashes & Lineage>;
  sessions: { sessions: SessionEntry[] };
  "load-session": Verdict & {
    ok: boolean;
    /** As they were saved, if any were. */
    settings?: Record<string, unknown>;
    session_id: string;
    recovered_from_stale_session: false;
    session_lock: LockOutcome<"acquired" | "held" | "taken_over" | "released" | "unlocked">;
  } & BothPatches<RestoredPatch> &
    Nullable<Hashes>;
  "session-lock/heartbeat": { ok: boolean } & LockOutcome<"held" | "missing">;
  "session-lock/release": { ok: boolean } & LockOutcome<"released" | "missing">;
}

export type WorkbenchResponse<Route extends WorkbenchRoute> = Responses[Route];

/** The body of every answer that is not a 200. */
export interface WorkbenchFailure {
  ok?: false;
  error: string;
  code: SyllableWalkerErrorCode | "forbidden" | "internal_error";
  lock_status?: "locked";
  active_session_id?: string | null;
  lock?: Lock;
}
