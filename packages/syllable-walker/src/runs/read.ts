import * as z from "zod";
import { check } from "../check.ts";
import { alphabetSchema } from "../corpus/alphabet.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { SyllableWalkerError } from "../errors.ts";
import { readAnnotatedJson, readCorpusDb } from "../files/corpus-files.ts";
import { decodeText, parseJson } from "../files/text.ts";
import { toStorage } from "../storage/directory.ts";
import { subfolder, type WorkbenchStorage } from "../storage/storage.ts";
import type { Verdict } from "./hashes.ts";
import { type Manifest, readManifest, verifyManifest } from "./manifest.ts";

type Listed = "run_id" | "label" | "status" | "extractor" | "language" | "created_at_utc";

export interface RunSummary extends Pick<Manifest, Listed> {
  source_path: string | null;
  syllable_count: number | null;
}

export function summariseRun(manifest: Manifest): RunSummary {
  const { run_id, label, status, extractor, language, created_at_utc, config, metrics } = manifest;
  const source = { source_path: config.source_path, syllable_count: metrics.syllable_count_unique };
  return { run_id, label, status, extractor, language, ...source, created_at_utc };
}

/** The runs in a folder, newest first. Anything else in it is passed over. */
export async function listRuns(folder: WorkbenchStorage | string): Promise<RunSummary[]> {
  const storage = toStorage(folder);
  const runs: RunSummary[] = [];
  for (const name of await storage.list("")) {
    const manifest = await readManifest(subfolder(storage, name)).catch(() => undefined);
    if (manifest?.run_id === name) runs.push(summariseRun(manifest));
  }
  return runs.sort((a, b) => (a.run_id < b.run_id ? 1 : -1));
}

/** Whether a run's manifest and files are as they were written. */
export async function verifyRun(directory: string): Promise<Verdict & { ok: boolean }> {
  const verdict = await verifyManifest(toStorage(directory));
  return { ok: verdict.status === "verified", ...verdict };
}

export interface Run {
  readonly manifest: Manifest;
  readonly corpus: Corpus;
  readonly source: "sqlite" | "json";
}

const lexiconSchema = z.object({
  version: z.literal(1),
  alphabet: alphabetSchema,
  language: z.string().optional(),
  words: z.array(z.string()),
  parts: z
    .record(z.enum(["openers", "middles", "closers"]), z.array(z.string()).readonly())
    .optional(),
});

export async function readRun(run: WorkbenchStorage): Promise<Run> {
  const manifest = await readManifest(run);
  const pathEnding = (end: string): string | undefined =>
    manifest.artifacts.find(({ path }) => path.endsWith(end))?.path;
  const [database, json, lexicon] = ["corpus.db", "_annotated.json", "_lexicon.json"].map(
    pathEnding,
  );

  async function readArtifact(path: string): Promise<Uint8Array> {
    const bytes = await run.read(path);
    if (!bytes) throw new SyllableWalkerError("invalid_corpus", `${run.locate(path)} is missing`);
    return bytes;
  }

  async function readSyllables(): Promise<Omit<Run, "manifest">> {
    if (database) {
      try {
        const [bytes, log] = [await readArtifact(database), await run.read(`${database}-wal`)];
        return { corpus: await readCorpusDb(bytes, log, run.locate(database)), source: "sqlite" };
      } catch (error) {
        if (!json) throw error;
      }
    }
    if (!json) {
      const message = `the run ${manifest.run_id} (${manifest.status}) lists no syllable data`;
      throw new SyllableWalkerError("invalid_corpus", message);
    }
    const corpus = await readAnnotatedJson(await readArtifact(json), run.locate(json));
    return { corpus, source: "json" };
  }

  const { corpus, source } = await readSyllables();
  if (!lexicon) {
    return { manifest, source, corpus: { ...corpus, language: manifest.language ?? undefined } };
  }
  const name = run.locate(lexicon);
  const fields = parseJson(decodeText(await readArtifact(lexicon), name), name, "invalid_corpus");
  const { version: _, ...learned } = check(lexiconSchema, fields, name, "invalid_corpus");
  return { manifest, source, corpus: { ...corpus, ...learned } };
}
