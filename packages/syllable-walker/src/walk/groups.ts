import { preview } from "../check.ts";
import { letterCount, spellingOf } from "../corpus/alphabet.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { SIGNATURE_COUNT } from "../corpus/features.ts";
import { SyllableWalkerError } from "../errors.ts";
import { log } from "../math/portable.ts";
import { getOrCreate, memoize } from "../memo.ts";

/** The syllables of one signature, as corpus positions in ascending order. */
export interface Group {
  readonly signature: number;
  readonly members: Uint32Array;
}

/** All that the walk needs in place of a neighbour graph, built in linear time. */
export interface CorpusIndex {
  readonly groups: readonly Group[];
  readonly lengths: Uint16Array;
  readonly logFrequencies: Float64Array;
}

/** Keeps a frequency of 0 finite. */
const logFrequency = (frequency: number): number => log(frequency + 1e-6);

export const indexOf = memoize((corpus: Corpus): CorpusIndex => {
  checkCorpus(corpus);
  const { syllables, frequencies, signatures } = corpus;
  const sizes = new Uint32Array(SIGNATURE_COUNT);
  for (const signature of signatures) sizes[signature] = (sizes[signature] ?? 0) + 1;

  const sorted = new Uint32Array(syllables.length);
  const nextPlace = new Uint32Array(SIGNATURE_COUNT);
  const groups: Group[] = [];
  let filled = 0;
  sizes.forEach((size, signature) => {
    if (size === 0) return;
    nextPlace[signature] = filled;
    groups.push({ signature, members: sorted.subarray(filled, filled + size) });
    filled += size;
  });

  const lengths = new Uint16Array(syllables.length);
  const logFrequencies = new Float64Array(syllables.length);
  const knownLogs = new Map<number, number>();
  signatures.forEach((signature, position) => {
    const place = nextPlace[signature] ?? 0;
    sorted[place] = position;
    nextPlace[signature] = place + 1;
    lengths[position] = letterCount(syllables[position] ?? "");
    logFrequencies[position] = getOrCreate(knownLogs, frequencies[position] ?? 1, logFrequency);
  });
  return { groups, lengths, logFrequencies };
});

/** Refuses the likely mistakes for a corpus: a text, a file's records or an unawaited promise. */
export function checkCorpus(corpus: Corpus): void {
  const size = corpus?.syllables?.length;
  if (!size || corpus.frequencies?.length !== size || corpus.signatures?.length !== size) {
    throw new SyllableWalkerError(
      "invalid_corpus",
      `expected a corpus from buildCorpus, fromAnnotated, starterCorpus or loadCorpus (got ${preview(corpus)})`,
    );
  }
}

/** Finds a syllable as the corpus spells it, or else as a user might type it. */
export function positionOf(corpus: Corpus, syllable: string): number {
  let position = corpus.syllables.indexOf(syllable);
  if (position < 0) position = corpus.syllables.indexOf(spellingOf(corpus.alphabet).fold(syllable));
  if (position < 0) {
    throw new SyllableWalkerError(
      "unknown_syllable",
      `the corpus has no syllable ${preview(syllable)}`,
    );
  }
  return position;
}
