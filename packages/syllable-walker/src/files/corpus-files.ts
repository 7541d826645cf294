import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { readAnnotated } from "../corpus/annotated.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { FEATURES, unpackFeatures } from "../corpus/features.ts";
import { messageOf, SyllableWalkerError } from "../errors.ts";
import { decodeText, parseJson } from "./text.ts";

async function corpusOf(records: unknown, name: string): Promise<Corpus> {
  const steps = readAnnotated(records, name);
  for (;;) {
    await setImmediate();
    const step = steps.next();
    if (step.done) return step.value;
  }
}

export async function readAnnotatedJson(
  bytes: Uint8Array,
  name: string,
  encoding?: string,
): Promise<Corpus> {
  const text = decodeText(bytes, name, encoding);
  await setImmediate();
  return corpusOf(parseJson(text, name, "invalid_corpus"), name);
}

/** `log` is the database's write-ahead log, which holds any rows not yet merged into it. */
export async function readCorpusDb(
  bytes: Uint8Array,
  log: Uint8Array | undefined,
  name: string,
): Promise<Corpus> {
  // SQLite writes beside a WAL database even to read it, so it gets a copy.
  const scratch = await mkdtemp(join(tmpdir(), "syllable-walker-"));
  try {
    const copy = join(scratch, "corpus.db");
    await writeFile(copy, bytes);
    if (log) await writeFile(`${copy}-wal`, log);
    return await corpusOf(await queryRecords(copy, name), name);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function queryRecords(file: string, name: string): Promise<unknown[]> {
  const { default: sqlite } = await import("node-sqlite3-wasm");
  const database = new sqlite.Database(file);
  try {
    // This build has no shared memory, which WAL needs in any other locking mode.
    database.exec("pragma locking_mode = exclusive");
    const version = database.get("select value from metadata where key = 'schema_version'")?.value;
    if (String(version) !== "1") throw new Error(`expected schema_version 1 (got ${version})`);
    const signature = FEATURES.map(
      (feature, bit) => `(ifnull(${feature}, 0) != 0) * ${1 << bit}`,
    ).join(" + ");
    return database
      .all(
        `select syllable, frequency, ${signature} as bits from syllables order by frequency desc, rowid`,
      )
      .map(({ syllable, frequency, bits }) => ({
        syllable,
        frequency,
        features: unpackFeatures(Number(bits)),
      }));
  } catch (cause) {
    const message = `${name} is not a corpus database: ${messageOf(cause)}`;
    throw new SyllableWalkerError("invalid_corpus", message, { cause });
  } finally {
    database.close();
  }
}
