import * as z from "zod";
import { check, preview } from "../check.ts";
import { SyllableWalkerError } from "../errors.ts";
import { commonestAlphabet } from "./alphabet.ts";
import type { Corpus } from "./corpus.ts";
import { FEATURES, type Feature, type Features, packFeatures, unpackFeatures } from "./features.ts";

export interface AnnotatedSyllable {
  syllable: string;
  frequency: number;
  features: Features;
}

const flag = z.boolean().optional();
const flags = Object.fromEntries(FEATURES.map((name) => [name, flag])) as Record<
  Feature,
  typeof flag
>;

const recordSchema = z.object({
  syllable: z.string().min(1).max(256),
  frequency: z.int().min(0).default(1),
  features: z.object(flags),
});

/** Reads the annotated JSON format. Its order and its features are taken as given. */
export function fromAnnotated(records: unknown): Corpus {
  const steps = readAnnotated(records, "corpus");
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

const RECORDS_PER_PAUSE = 2000;

/** `fromAnnotated` with pauses, in which a server can answer other requests. */
export function* readAnnotated(records: unknown, subject: string): Generator<void, Corpus> {
  if (!Array.isArray(records)) {
    const expected = "expected a list of {syllable, frequency, features}";
    throw new SyllableWalkerError(
      "invalid_corpus",
      `${subject}: ${expected} (got ${preview(records)})`,
    );
  }
  if (records.length === 0) {
    throw new SyllableWalkerError("empty_corpus", `${subject} holds no syllables`);
  }
  const distinct = new Set<string>();
  const frequencies: number[] = [];
  const signatures: number[] = [];
  for (const [index, unchecked] of records.entries()) {
    const where = `${subject}: record ${index + 1}`;
    const record = check(recordSchema, unchecked, where, "invalid_corpus");
    const syllable = record.syllable.normalize("NFC");
    if (distinct.has(syllable)) {
      throw new SyllableWalkerError("invalid_corpus", `${where} repeats ${preview(syllable)}`);
    }
    distinct.add(syllable);
    frequencies.push(record.frequency);
    signatures.push(packFeatures(record.features));
    if (distinct.size % RECORDS_PER_PAUSE === 0) yield;
  }
  const syllables = [...distinct];
  return { syllables, frequencies, signatures, alphabet: commonestAlphabet(syllables), words: [] };
}

export function toAnnotated(corpus: Corpus): AnnotatedSyllable[] {
  return corpus.syllables.map((syllable, position) => ({
    syllable,
    frequency: corpus.frequencies[position] ?? 1,
    features: unpackFeatures(corpus.signatures[position] ?? 0),
  }));
}
