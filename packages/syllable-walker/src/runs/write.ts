import packageJson from "../../package.json" with { type: "json" };
import { toAnnotated } from "../corpus/annotated.ts";
import { SYLLABLE_LENGTHS } from "../corpus/build.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { corpusFromText, type TextOptions } from "../corpus/from-text.ts";
import { messageOf } from "../errors.ts";
import { encodeJson, encodeText } from "../files/text.ts";
import { toStorage } from "../storage/directory.ts";
import { subfolder, type WorkbenchStorage } from "../storage/storage.ts";
import { sha256 } from "./hashes.ts";
import { MANIFEST, readManifest, sealManifest } from "./manifest.ts";
import { type RunSummary, summariseRun } from "./read.ts";
import { type Clock, fileStamp, utcSeconds } from "./time.ts";

export interface BuildRunOptions extends TextOptions {
  /** A name for people. */
  label?: string;
  /** Where the text came from, for the manifest. */
  sourcePath?: string;
  now?: Clock;
}

/** Makes a corpus from text and stores it as a new run inside `folder`. */
export async function buildRun(
  folder: WorkbenchStorage | string,
  text: string | readonly string[],
  options: BuildRunOptions = {},
): Promise<RunSummary> {
  const { label, sourcePath, now, ...textOptions } = options;
  return storeRun(folder, () => corpusFromText(text, textOptions), options, [text].flat().length);
}

/** Stores the corpus that `build` gives. The options only describe it in the manifest. */
export async function storeRun(
  folder: WorkbenchStorage | string,
  build: () => Corpus | Promise<Corpus>,
  options: BuildRunOptions,
  textCount = 1,
): Promise<RunSummary> {
  const { label = null, sourcePath = null, now = Date.now } = options;
  const started = now();
  const corpus = await build();
  const extracted = now();
  // "pyphen" is the format's name for cutting by hyphenation patterns.
  const extractor = options.language === undefined ? "onset" : "pyphen";
  const draft = {
    manifest_version: 1,
    status: "running",
    label,
    extractor,
    language: options.language ?? null,
    created_at_utc: utcSeconds(started),
    config: {
      source_path: sourcePath,
      file_pattern: null,
      min_syllable_length: options.minLength ?? SYLLABLE_LENGTHS.min,
      max_syllable_length: options.maxLength ?? SYLLABLE_LENGTHS.max,
      run_normalize: true,
      run_annotate: true,
    },
    metrics: {
      syllable_count_unique: corpus.syllables.length,
      files_processed: textCount,
    },
    // Cutting, normalising and annotating are one pass here.
    stages: [
      {
        name: "extract",
        status: "completed",
        started_at_utc: utcSeconds(started),
        ended_at_utc: utcSeconds(extracted),
        duration_seconds: (extracted - started) / 1000,
      },
    ],
    artifacts: [],
    errors: [],
  };

  const storage = toStorage(folder);
  const run_id = await claimRunId(storage, started, draft);
  const run = subfolder(storage, run_id);
  const finish = (outcome: object): Promise<void> => {
    const manifest = { run_id, ...draft, completed_at_utc: utcSeconds(now()), ...outcome };
    const library = { library: packageJson.name, library_ref: packageJson.version };
    const ipc = { version: 1, ...library, ...sealManifest(manifest) };
    return run.write(MANIFEST, encodeJson({ ...manifest, ipc }, 2));
  };
  try {
    await finish({ status: "completed", artifacts: await writeArtifacts(run, corpus, extractor) });
  } catch (error) {
    await finish({ status: "failed", errors: [messageOf(error)] }).catch(() => undefined);
    throw error;
  }
  return summariseRun(await readManifest(run));
}

/** Ids have whole seconds, so a run that finds its second taken moves on to the next. */
async function claimRunId(
  storage: WorkbenchStorage,
  time: number,
  draft: { extractor: string },
): Promise<string> {
  const taken = new Set((await storage.list("")).map((name) => /^\d+_\d+/.exec(name)?.[0]));
  for (let second = time; ; second += 1000) {
    if (taken.has(fileStamp(second))) continue;
    const run_id = `${fileStamp(second)}_${draft.extractor}`;
    if (await storage.create(`${run_id}/${MANIFEST}`, encodeJson({ run_id, ...draft }, 2)))
      return run_id;
  }
}

async function writeArtifacts(
  run: WorkbenchStorage,
  corpus: Corpus,
  extractor: string,
): Promise<object[]> {
  const { alphabet, language, words, parts } = corpus;
  const lexicon = { version: 1, alphabet, language, words, parts };
  const records = toAnnotated(corpus).map((record) => JSON.stringify(record));
  const files = [
    { type: "lexicon", path: `data/${extractor}_lexicon.json`, bytes: encodeJson(lexicon) },
    {
      type: "annotated_json",
      path: `data/${extractor}_syllables_annotated.json`,
      bytes: encodeText(`[\n${records.join(",\n")}\n]\n`),
    },
  ];
  for (const { path, bytes } of files) await run.write(path, bytes);
  return files.map(({ path, type, bytes }) => ({
    path,
    type,
    size_bytes: bytes.length,
    sha256: sha256(bytes),
  }));
}
