import * as z from "zod";
import { check } from "../check.ts";
import { SyllableWalkerError } from "../errors.ts";
import { decodeText, parseJson, tryParseJson } from "../files/text.ts";
import type { WorkbenchStorage } from "../storage/storage.ts";
import { compareSeals, type Seal, seal, sha256, type Verdict } from "./hashes.ts";

export const MANIFEST = "manifest.json";

const artifactSchema = z.object({
  path: z.string(),
  type: z.string().optional(),
  sha256: z.string().optional(),
});
const optionalText = z.string().nullable().catch(null);

const manifestSchema = z.object({
  manifest_version: z.literal(1),
  run_id: z.string(),
  status: z.enum(["running", "completed", "failed", "cancelled"]),
  extractor: z.string(),
  language: optionalText,
  label: optionalText,
  created_at_utc: optionalText,
  config: z.object({ source_path: optionalText }),
  metrics: z.object({ syllable_count_unique: z.number().nullable().catch(null) }),
  stages: z.array(z.unknown()),
  artifacts: z.array(artifactSchema),
  ipc: z
    .object({ input_hash: optionalText, output_hash: optionalText })
    .catch({ input_hash: null, output_hash: null }),
});

export type Manifest = z.output<typeof manifestSchema>;

export async function readManifest(run: WorkbenchStorage): Promise<Manifest> {
  const bytes = await run.read(MANIFEST);
  if (!bytes) {
    const inside = (await run.list("")).findLast((name) => /^\d{8}_\d{6}_/.test(name));
    const hint = inside ? `; name one of the runs in it, such as ${run.locate(inside)}` : "";
    throw new SyllableWalkerError(
      "not_found",
      `${run.locate("")} is not a run: it has no ${MANIFEST}${hint}`,
    );
  }
  const name = run.locate(MANIFEST);
  const fields = parseJson(decodeText(bytes, name), name, "invalid_corpus");
  return check(manifestSchema, fields, name, "invalid_corpus");
}

const CONFIG_KEYS = [
  "source_path",
  "file_pattern",
  "min_syllable_length",
  "max_syllable_length",
  "run_normalize",
  "run_annotate",
];

/** The `ipc` block's hashes and payloads, from the manifest's own fields. */
export function sealManifest(
  manifest: Record<string, unknown>,
): Seal & { input_payload: unknown; output_payload: unknown } {
  const { extractor, language, config, artifacts, metrics } = manifest;
  const settings = Object.fromEntries(CONFIG_KEYS.map((key) => [key, Object(config)[key]]));
  const input_payload = { extractor, language, ...settings };
  const output_payload = { artifacts, metrics };
  return { ...seal(input_payload, output_payload), input_payload, output_payload };
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Checks the manifest's two hashes, then each file that it gives a content hash for. */
export async function verifyManifest(run: WorkbenchStorage): Promise<Verdict> {
  const bytes = await run.read(MANIFEST);
  if (!bytes) return { status: "missing", reason: "manifest-missing" };
  const manifest = tryParseJson(bytes);
  if (manifest === undefined) return { status: "error", reason: "manifest-parse-error" };
  if (!isRecord(manifest)) return { status: "error", reason: "manifest-not-object" };
  if (!isRecord(manifest.ipc)) return { status: "missing", reason: "missing-ipc-block" };

  const verdict = compareSeals(manifest.ipc, sealManifest(manifest));
  if (verdict.status !== "verified") return verdict;
  for (const artifact of z.array(artifactSchema).catch([]).parse(manifest.artifacts)) {
    if (!artifact.sha256) continue;
    const content = await run.read(artifact.path);
    if (!content || sha256(content) !== artifact.sha256) {
      return { status: "mismatch", reason: "content-mismatch" };
    }
  }
  return verdict;
}
