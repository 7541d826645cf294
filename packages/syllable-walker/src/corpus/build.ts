import * as z from "zod";
import { check, checkLengthRange, wholeNumber } from "../check.ts";
import { SyllableWalkerError } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import { getOrCreate, tally } from "../memo.ts";
import {
  type Alphabet,
  type AlphabetInput,
  commonestAlphabet,
  compose,
  letterCount,
  lowerCase,
  resolveAlphabet,
  spellingOf,
} from "./alphabet.ts";
import { type Corpus, CUT } from "./corpus.ts";
import { signatureOf } from "./features.ts";
import { onsetSplitter, type Splitter } from "./onset.ts";
import { alphabetOfText, localeOf } from "./text-alphabet.ts";

export const SYLLABLE_LENGTHS = { min: 2, max: 8 } as const;

const optionsSchema = z.strictObject({
  /** Default: the onset rule. `loadHyphenation` gives one that knows a language. */
  split: z
    .custom<Splitter>((value) => typeof value === "function", "expected a function")
    .optional(),
  /**
   * `text` keeps the text's own letters, such as ş and ı. Default: whichever of `latin`, `cyrillic`
   * and `greek` most words are written in, which drop accents.
   */
  alphabet: z.custom<AlphabetInput>().optional(),
  /** Syllables of fewer letters are left out. Default 2. */
  minLength: wholeNumber(1, LIMITS.letters).default(SYLLABLE_LENGTHS.min),
  /** Syllables of more letters are left out. Default 8. */
  maxLength: wholeNumber(1, LIMITS.letters).default(SYLLABLE_LENGTHS.max),
  /** Adds this language's offensive words to the default blocklist. */
  language: z.string().optional(),
});

export type BuildCorpusOptions = z.input<typeof optionsSchema>;

/** Cuts one or more texts into syllables, and counts and annotates them. */
export function buildCorpus(
  text: string | readonly string[],
  options: BuildCorpusOptions = {},
): Corpus {
  const settings = check(optionsSchema, options, "buildCorpus");
  const { minLength, maxLength, language } = settings;
  checkLengthRange(minLength, maxLength);
  const texts = check(z.array(z.string()), [text].flat(), "buildCorpus: text");
  const chosen = settings.alphabet ? resolveAlphabet(settings.alphabet) : undefined;
  const locale = chosen === "text" ? localeOf(texts, language) : chosen?.locale;
  const wordCounts = countWords(texts, locale);
  const alphabet =
    chosen === "text"
      ? alphabetOfText([...wordCounts.keys()], locale)
      : (chosen ?? commonestAlphabet(wordCounts.keys()));
  const split = settings.split ?? onsetSplitter(alphabet);
  const { fold, isInAlphabet } = spellingOf(alphabet);

  const counts = new Map<string, number>();
  const words = new Set<string>();
  for (const [word, count] of wordCounts) {
    const pieces = split(word).map(fold);
    const spellable = pieces.filter(isInAlphabet);
    if (spellable.length === pieces.length) words.add(pieces.join(CUT));
    for (const piece of spellable) {
      const length = letterCount(piece);
      if (length >= minLength && length <= maxLength) tally(counts, piece, count);
    }
  }
  if (counts.size === 0) {
    const message =
      wordCounts.size === 0
        ? "the text is empty or holds no words"
        : `none of the text's ${wordCounts.size} distinct words has a syllable of ${minLength} to ${maxLength} letters from "${alphabet.letters}"; choose another alphabet or other lengths`;
    throw new SyllableWalkerError("empty_corpus", message);
  }

  const syllables = [...counts.keys()].sort();
  return {
    syllables,
    frequencies: syllables.map((syllable) => counts.get(syllable) ?? 1),
    signatures: syllables.map((syllable) => signatureOf(syllable, alphabet)),
    alphabet,
    words: [...words].sort(),
    ...(language && { language }),
  };
}

/** A whole word, or just enough of a longer run to tell that it is none. */
const RUN_START = new RegExp(
  `(?<![\\p{L}\\p{M}\\p{N}])[\\p{L}\\p{M}\\p{N}]{1,${LIMITS.letters + 1}}`,
  "gu",
);

/** Text between ASCII separators, dashes and quotes. Far cheaper to find than Unicode's letters. */
const TOKEN = /[0-9a-z\u0080-\u200f\u2028-\uffff]+/g;

const newTally = (): { count: number } => ({ count: 0 });

function countWords(texts: readonly string[], locale: Alphabet["locale"]): Map<string, number> {
  const tokens = new Map<string, { count: number }>();
  for (const text of texts) {
    // In stretches, so that no list of a large text's every token is held.
    for (const [stretch] of lowerCase(text, locale).matchAll(/.{1,50000}[^ \n]*/gs)) {
      for (const token of stretch.match(TOKEN) ?? []) getOrCreate(tokens, token, newTally).count++;
    }
  }
  const counts = new Map<string, number>();
  // One curly quote makes V8 hold a whole text at two bytes a letter, and every name made from it.
  // These copies take one byte where they can, which is faster to join, hash and match.
  const copies: string[] = JSON.parse(JSON.stringify([...tokens.keys()]));
  let place = 0;
  for (const { count } of tokens.values()) {
    for (const word of wordsIn(copies[place++] as string)) {
      if (letterCount(word) <= LIMITS.letters) tally(counts, word, count);
    }
  }
  return counts;
}

function wordsIn(token: string): string[] {
  if (/^[a-z]+$/.test(token)) return [token];
  const visible = token
    // Soft hyphens and joiners are invisible inside a word.
    .replace(/\u00ad|\u200c|\u200d|\u2060/g, "")
    // Unicode classes these apostrophes as letters.
    .replace(/[\u02bb\u02bc]/g, "'");
  return (compose(visible).match(RUN_START) ?? []).filter((run) => !/\p{N}/u.test(run));
}
