import { letterCount, spellingOf } from "../corpus/alphabet.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { signatureOfName } from "../corpus/features.ts";
import { lexiconOf } from "./lexicon.ts";
import { isNear } from "./novelty.ts";
import type { Piece, Tier } from "./pieces.ts";
import { applyStyle } from "./render.ts";
import type { NameRules } from "./rules.ts";

/** Gives the name that a walk spells, or undefined if it is taken or breaks a rule. */
export type NameFilter = (path: readonly Piece[]) => string | undefined;

/** The tests that need a whole name, cheapest first. */
export function createNameFilter(
  corpus: Corpus,
  rules: NameRules,
  tier: Tier,
  taken: ReadonlySet<string>,
): NameFilter {
  const { words } = lexiconOf(corpus);
  const { nuclei } = spellingOf(corpus.alphabet);
  // The u flag makes these tests three times slower, and only letters of two UTF-16 units need it.
  const { letters } = corpus.alphabet;
  const flags = letterCount(letters) < letters.length ? "u" : "";
  const consonantRun = `[^${nuclei}]`.repeat(rules.maxConsonants + 1);
  const tripledLetterOrStutter = "(.)\\1\\1|(..)\\2\\2|(...)\\3";
  // Stricter: also two doubled letters, a pair of letters twice, three vowels in a row, or two pairs of them.
  const vowel = `[${nuclei}]`;
  const fussy = `(.)\\1(?:\\1|.*(.)\\2)|(..).*\\3|${vowel}${vowel}(?:${vowel}|.+${vowel}${vowel})`;
  const awkward = new RegExp(
    `${tier.isPlain ? fussy : tripledLetterOrStutter}|${consonantRun}`,
    flags,
  );
  const joinsBadly = ({ text }: Piece, at: number, path: readonly Piece[]): boolean => {
    if (at === 0) return false;
    const left = path[at - 1]?.text.at(-1) ?? "";
    return left === text[0] || (nuclei.includes(left) && nuclei.includes(text.charAt(0)));
  };

  return (path) => {
    let length = 0;
    for (const piece of path) length += piece.length;
    if (length < rules.minLength || length > rules.maxLength) return undefined;
    let name = "";
    for (const piece of path) name += piece.text;
    const isRejected =
      taken.has(name) ||
      (rules.pattern && !rules.pattern.test(applyStyle(name, "lower"))) ||
      (rules.discouraged &&
        rules.discouraged & signatureOfName(path.map((piece) => piece.signature))) ||
      (corpus.parts && path.some(joinsBadly)) ||
      rules.excluded.has(name) ||
      awkward.test(name) ||
      rules.blocked?.test(name) ||
      isNear(name, words, rules.minDistance - 1);
    return isRejected ? undefined : name;
  };
}
