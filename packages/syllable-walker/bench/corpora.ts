import { buildCorpus, type Corpus } from "../dist/index.js";
import { readDictionary } from "./measure.ts";

const BATCH = 20_000;

/**
 * A corpus of any size: the dictionary's syllables, then splices of two of them, with frequencies
 * by Zipf's law. Made in batches, so that making it takes little more memory than holding it.
 */
export function corpusOfSize(size: number): Corpus {
  const real = buildCorpus(readDictionary().join(" "));
  const count = real.syllables.length;
  const syllables: string[] = [];
  const signatures: number[] = [];
  for (let from = 0; from < size; from += BATCH) {
    const words = Array.from({ length: Math.min(BATCH, size - from) }, (_, offset) => {
      const round = Math.floor((from + offset) / count);
      const head = real.syllables[((from + offset) * 7919) % count] ?? "";
      // A tail of two letters that is different in each round keeps the splices distinct.
      const tail =
        "bcdfglmnprstvzaeiou".charAt(round % 19) + "aeinrstdlokm".charAt(Math.floor(round / 19));
      return round === 0 ? head : `${head}q${tail}`;
    });
    const batch = buildCorpus(words.join(" "), { split: (word) => [word], maxLength: 12 });
    syllables.push(...batch.syllables);
    signatures.push(...batch.signatures);
    globalThis.gc?.();
  }
  const frequencies = syllables.map((_, place) =>
    Math.ceil(size / 10 / (1 + ((place * 7919) % size))),
  );
  return { syllables, frequencies, signatures, alphabet: real.alphabet, words: [] };
}
