import * as z from "zod";
import type { Corpus } from "../corpus/corpus.ts";
import { FEATURES, hasBit } from "../corpus/features.ts";
import { encodeJson, tryParseJson } from "../files/text.ts";
import { memoize } from "../memo.ts";
import { type Candidate, candidateAt } from "../names/combine.ts";
import { sha256, type Verdict } from "../runs/hashes.ts";
import type { WorkbenchStorage } from "../storage/storage.ts";
import type { ResultKind, WalkRecord } from "./responses.ts";

export const RESULT_KINDS = ["walks", "candidates", "selections"] as const satisfies ResultKind[];

// Walks and candidates are kept as bare syllables: the corpus, pinned by its hash, gives the rest.
const paths = z.array(z.array(z.string()));
const dataSchemas = {
  walks: paths,
  candidates: paths,
  selections: z.array(z.looseObject({ name: z.string() })),
};

export interface Result<Data = unknown> {
  readonly version: 1;
  readonly kind: ResultKind | "package";
  readonly parameters: object;
  readonly data: Data;
}

export interface PatchResults {
  walks?: Result<string[][]>;
  candidates?: Result<string[][]>;
  selections?: Result<{ name: string }[]>;
}

const pathOf = (kind: Result["kind"], hash: string): string => `results/${kind}/${hash}.json`;

/** Gives the result's content hash, or undefined if it could not be written. */
export async function saveResult(
  storage: WorkbenchStorage,
  result: Result,
): Promise<string | undefined> {
  const bytes = encodeJson(result);
  const hash = sha256(bytes);
  const path = pathOf(result.kind, hash);
  try {
    const stored = await storage.read(path);
    // A file under this name with other content is damaged, and writing it again mends it.
    if (!stored || sha256(stored) !== hash) await storage.write(path, bytes);
    return hash;
  } catch {
    return undefined;
  }
}

export async function readResults(
  storage: WorkbenchStorage,
  hashes: Partial<Record<ResultKind, string>>,
): Promise<{ results: PatchResults } | { failure: Verdict }> {
  const results: PatchResults = {};
  for (const kind of RESULT_KINDS) {
    const hash = hashes[kind];
    if (!hash) continue;
    const bytes = await storage.read(pathOf(kind, hash));
    if (!bytes) return { failure: { status: "missing", reason: `${kind}-missing` } };
    const result = sha256(bytes) === hash ? tryParseJson(bytes) : undefined;
    if (!z.object({ version: z.literal(1), data: dataSchemas[kind] }).safeParse(result).success) {
      return { failure: { status: "mismatch", reason: `${kind}-mismatch` } };
    }
    // As read, not as parsed, so that saving it again gives the same hash.
    Object.assign(results, { [kind]: result });
  }
  return { results };
}

const positionsOf = memoize(
  (corpus: Corpus) => new Map(corpus.syllables.map((syllable, position) => [syllable, position])),
);

function locate(corpus: Corpus, syllables: readonly string[]): number[] {
  const positions = positionsOf(corpus);
  return syllables.map((syllable) => positions.get(syllable) ?? -1);
}

export function toCandidates(corpus: Corpus, paths: readonly string[][]): Candidate[] {
  return paths.map((syllables) => candidateAt(corpus, locate(corpus, syllables)));
}

export function toWalkRecords(corpus: Corpus, paths: readonly string[][]): WalkRecord[] {
  return paths.map((syllables) => ({
    formatted: syllables.join("·"),
    syllables: [...syllables],
    steps: locate(corpus, syllables).map((position) => ({
      syllable: corpus.syllables[position] ?? "",
      frequency: corpus.frequencies[position] ?? 0,
      features: FEATURES.map((_, bit) => Number(hasBit(corpus.signatures[position] ?? 0, bit))),
    })),
  }));
}
