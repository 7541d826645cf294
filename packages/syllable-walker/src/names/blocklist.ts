import naughtyWords from "naughty-words";
import { type Alphabet, spellingOf } from "../corpus/alphabet.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { getRecent, memoize } from "../memo.ts";

const lists = new Map(Object.entries(naughtyWords));

/** Model-written: words that the English list lacks, and that likely syllables spell. */
const UNWELCOME = ["moron", "nazi", "satan", "slave", "urine"];

/** Offensive words in English, in Russian and, where `naughty-words` has them, in `language`. */
export function defaultBlocklist(language = "en"): string[] {
  const listFor = (code = ""): string[] => lists.get(code) ?? [];
  // Russian is there for Cyrillic names. Its romanised entries would block harmless Latin ones.
  const cyrillic = listFor("ru").filter((word) => !/[a-z]/.test(word));
  const own = listFor(language.toLowerCase().split(/[-_]/)[0]);
  return [...new Set([...listFor("en"), ...UNWELCOME, ...cyrillic, ...own])];
}

/** Matches any of the words anywhere in a name, so across syllable joins too. */
export function blocklistPattern(words: readonly string[], alphabet: Alphabet): RegExp | undefined {
  const { fold } = spellingOf(alphabet);
  // Only letters are left, which need no escaping.
  const spelt = words
    .map((word) => fold(word.replace(/[\s'’-]/g, "")))
    .filter((word) => /^[\p{L}\p{M}]+$/u.test(word));
  return spelt.length > 0 ? new RegExp(spelt.sort().join("|")) : undefined;
}

const CACHED_LANGUAGES = 16;
const patternsOf = memoize((_: Alphabet) => new Map<string, RegExp | undefined>());

export function defaultPattern({ language = "en", alphabet }: Corpus): RegExp | undefined {
  return getRecent(patternsOf(alphabet), language, CACHED_LANGUAGES, () =>
    blocklistPattern(defaultBlocklist(language), alphabet),
  );
}
