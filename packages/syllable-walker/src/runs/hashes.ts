import { createHash } from "node:crypto";
import type { Corpus } from "../corpus/corpus.ts";

export const sha256 = (content: string | Uint8Array): string =>
  createHash("sha256").update(content).digest("hex");

/** JSON with sorted keys, as Python's `json.dumps` writes it with these separators. */
function sortedJson(value: unknown, comma: string, colon: string): string {
  if (typeof value !== "object" || value === null) return JSON.stringify(value ?? null);
  if (Array.isArray(value))
    return `[${value.map((item) => sortedJson(item, comma, colon)).join(comma)}]`;
  const members = Object.entries(value)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([key, member]) => JSON.stringify(key) + colon + sortedJson(member, comma, colon));
  return `{${members.join(comma)}}`;
}

export interface Seal {
  input_hash: string;
  output_hash: string;
}

/** The two hashes of an `ipc` block. Their differing forms are fixed by existing manifests. */
export function seal(input: unknown, output: unknown): Seal {
  return {
    input_hash: sha256(sortedJson(input, ", ", ": ")),
    output_hash: sha256(sortedJson(output, ",", ":").replace(/ +/g, " ")),
  };
}

export interface Verdict {
  status: "verified" | "mismatch" | "missing" | "error";
  reason: string;
}

/** Compares the stored hashes with those that the stored fields give now. */
export function compareSeals(stored: Partial<Record<keyof Seal, unknown>>, actual: Seal): Verdict {
  const sides = ["input", "output"] as const;
  const absent = sides.filter((side) => !stored[`${side}_hash`]);
  if (absent.length > 0) return { status: "missing", reason: `missing-${absent.join("-")}-hash` };
  const changed = sides.filter((side) => stored[`${side}_hash`] !== actual[`${side}_hash`]);
  if (changed.length > 0) return { status: "mismatch", reason: `${changed.join("-")}-mismatch` };
  return { status: "verified", reason: "hashes-match" };
}

/** Covers what the files say, not how they are laid out. Sessions store it, so it must not change. */
export function contentHash({ syllables, frequencies, signatures, words }: Corpus): string {
  return sha256(JSON.stringify([syllables, frequencies, signatures, words]));
}
