import { getOrCreate } from "../memo.ts";
import { type Alphabet, spellingOf } from "./alphabet.ts";

/** Cuts a lower-case word into syllables. */
export type Splitter = (word: string) => readonly string[];

/** Cuts once between each two vowel runs, so it needs no data about the language. */
export function onsetSplitter(alphabet: Alphabet): Splitter {
  const { fold, nuclei } = spellingOf(alphabet);
  const gaps = new RegExp(`(?<=[${nuclei}])[^${nuclei}]+(?=[${nuclei}])`, "gu");
  const onsets = alphabet.onsets.toSorted((a, b) => b.length - a.length);
  const codas = new Map<string, number>();

  function codaLength(gap: string): number {
    // The soft and hard signs only colour the consonant before them.
    const first = /^.[ьъ]?/u.exec(gap)?.[0] ?? gap;
    if (first === gap) return 0;
    const onset = onsets.find((cluster) => gap.endsWith(cluster));
    return onset ? gap.length - onset.length : first.length;
  }

  return (accented) => {
    const word = fold(accented);
    const pieces: string[] = [];
    let start = 0;
    for (let gap = gaps.exec(word); gap; gap = gaps.exec(word)) {
      const cut = gap.index + getOrCreate(codas, gap[0], codaLength);
      pieces.push(word.slice(start, cut));
      start = cut;
    }
    pieces.push(word.slice(start));
    return pieces;
  };
}
