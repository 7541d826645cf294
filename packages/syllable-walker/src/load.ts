import { stat } from "node:fs/promises";
import { extname } from "node:path";
import * as z from "zod";
import { check } from "./check.ts";
import type { Corpus } from "./corpus/corpus.ts";
import { corpusFromText, type TextOptions } from "./corpus/from-text.ts";
import { messageOf, SyllableWalkerError } from "./errors.ts";
import { readAnnotatedJson, readCorpusDb } from "./files/corpus-files.ts";
import { decodeText, decodeUtf8 } from "./files/text.ts";
import { type NameClass, nameClassSchema } from "./names/classes.ts";
import { readRun } from "./runs/read.ts";
import { STARTER_NAMES, starterCorpus } from "./starters/starters.ts";
import { createDirectoryStorage, readFileIfAny } from "./storage/directory.ts";

/** All but `encoding` apply only to a text. */
export interface LoadCorpusOptions extends TextOptions {
  /** Default `utf-8`. */
  encoding?: string;
}

export async function readRequired(file: string, expected = "file"): Promise<Uint8Array> {
  const bytes = await readFileIfAny(file);
  if (!bytes) throw new SyllableWalkerError("not_found", `${file}: no such ${expected}`);
  return bytes;
}

/** Reads a run directory, annotated JSON, a `.db` file, a text, or else a starter by its name. */
export async function loadCorpus(source: string, options: LoadCorpusOptions = {}): Promise<Corpus> {
  return (await loadSource(source, options)).corpus;
}

export interface Source {
  corpus: Corpus;
  /** `text` takes all the options, `json` only `encoding`, and `ready` none. */
  kind: "text" | "json" | "ready";
}

export async function loadSource(source: string, options: LoadCorpusOptions): Promise<Source> {
  const found = await stat(source).catch(() => undefined);
  const starter = STARTER_NAMES.find((name) => name === source.toLowerCase());
  if (found?.isDirectory()) {
    const folder = createDirectoryStorage(source);
    // A folder that merely shares a starter's name does not hide it.
    if (!starter || (await folder.read("manifest.json")))
      return { kind: "ready", corpus: (await readRun(folder)).corpus };
  }
  if (starter && !found?.isFile()) return { kind: "ready", corpus: starterCorpus(starter) };

  const bytes = await readRequired(
    source,
    `file, run or starter corpus (${STARTER_NAMES.join(", ")})`,
  );
  const { encoding, ...textOptions } = options;
  const extension = extname(source).toLowerCase();
  if (extension === ".json")
    return { kind: "json", corpus: await readAnnotatedJson(bytes, source, encoding) };
  if ([".db", ".sqlite", ".sqlite3"].includes(extension)) {
    const log = await readFileIfAny(`${source}-wal`);
    return { kind: "ready", corpus: await readCorpusDb(bytes, log, source) };
  }
  const text = decodeText(bytes, source, encoding);
  return { kind: "text", corpus: await corpusFromText(text, textOptions) };
}

const classFileSchema = z.object({ name_classes: z.record(z.string(), nameClassSchema) });

/** Reads the `name_classes` of a YAML file. */
export async function loadNameClasses(file: string): Promise<Record<string, NameClass>> {
  const { parse } = await import("yaml");
  const text = decodeUtf8(await readRequired(file), file);
  let document: unknown;
  try {
    document = parse(text, { merge: true });
  } catch (cause) {
    const message = `${file} is not YAML: ${messageOf(cause).split("\n")[0]}`;
    throw new SyllableWalkerError("invalid_name_classes", message, { cause });
  }
  return check(classFileSchema, document, file, "invalid_name_classes").name_classes;
}
