import { type Corpus, CUT } from "../corpus/corpus.ts";
import { getOrCreate, memoize, tally } from "../memo.ts";

/** Where a syllable stands in a word. `whole` is a word of one syllable. */
export type Role = "opener" | "middle" | "closer" | "whole";

// Letters are numbered from 3 up. These stand for a word's start or end, for whichever letter
// fits, and for one that the source lacks.
export const EDGE = 0;
const ANY = 1;
const UNKNOWN = 2;

/** What the source's words teach about spelling. A corpus with no words learns from its syllables. */
export class Lexicon {
  readonly words = new Set<string>();
  readonly #roles: Record<Role, Map<string, number>> = {
    opener: new Map(),
    middle: new Map(),
    closer: new Map(),
    whole: new Map(),
  };
  readonly #letterNumbers = new Map<string, number>();
  readonly #triples: Record<number, number>;
  readonly #base: number;

  constructor(corpus: Corpus) {
    const hasWords = corpus.words.length > 0;
    for (const word of hasWords ? corpus.words : corpus.syllables) {
      const pieces = hasWords ? word.split(CUT) : [word];
      this.words.add(pieces.join(""));
      pieces.forEach((piece, place) => {
        tally(this.#roles[roleAt(place, pieces.length)], piece);
      });
    }
    for (const role of ["opener", "middle", "closer"] as const) {
      for (const part of corpus.parts?.[`${role}s`] ?? []) tally(this.#roles[role], part);
    }
    const nextNumber = (): number => UNKNOWN + 1 + this.#letterNumbers.size;
    for (const word of this.words) {
      for (const letter of word) getOrCreate(this.#letterNumbers, letter, nextNumber);
    }
    this.#base = nextNumber();
    // A table is faster, but too large for an alphabet of many hundreds of letters.
    this.#triples = this.#base < 128 ? new Uint32Array(this.#base ** 3) : {};
    for (const word of this.words) this.#countTriples(this.spell(word, "whole"));
  }

  /** In how many of the source's distinct words a syllable has this role. */
  timesAs(syllable: string, role: Role): number {
    return this.#roles[role].get(syllable) ?? 0;
  }

  /** Letter numbers, with an edge on each side where the role touches one. */
  spell(text: string, role: Role): number[] {
    const letters = role === "opener" || role === "whole" ? [EDGE] : [];
    for (const letter of text) letters.push(this.#letterNumbers.get(letter) ?? UNKNOWN);
    if (role === "closer" || role === "whole") letters.push(EDGE);
    return letters;
  }

  /** Only the outer letters, so that a join is judged by the one pair of letters that meet there. */
  spellSeams(text: string): number[] {
    const letters = this.spell(text, "middle");
    return [letters[0] ?? UNKNOWN, ANY, letters.at(-1) ?? UNKNOWN];
  }

  /** The first two letters as one number. */
  head(letters: readonly number[]): number {
    return (letters[0] ?? EDGE) * this.#base + (letters[1] ?? EDGE);
  }

  /** The last two letters once `letters` follow `pair`, or −1 if that spells a rare triple. */
  advance(pair: number, letters: readonly number[], support: number, from = 0): number {
    let last = pair;
    for (let place = from; place < letters.length; place++) {
      const letter = letters[place] as number;
      if (support > 0 && (this.#triples[last * this.#base + letter] ?? 0) < support) return -1;
      last = (last % this.#base) * this.#base + letter;
    }
    return last;
  }

  /** Whether the source spells the letters where two syllables meet, at least `support` times. */
  joins(left: string, right: string, rule: { support: number; joinsByPair?: boolean }): boolean {
    const spell = (text: string, role: Role): number[] =>
      rule.joinsByPair ? this.spellSeams(text) : this.spell(text, role);
    const tail = this.head(spell(left, "opener").slice(-2));
    return this.advance(tail, spell(right, "closer").slice(0, 2), rule.support) >= 0;
  }

  #countTriples(letters: readonly number[]): void {
    const base = this.#base;
    const count = (first: number, second: number, third: number): void => {
      const triple = (first * base + second) * base + third;
      this.#triples[triple] = (this.#triples[triple] ?? 0) + 1;
    };
    for (let place = 2; place < letters.length; place++) {
      const first = letters[place - 2] as number;
      const second = letters[place - 1] as number;
      const third = letters[place] as number;
      count(first, second, third);
      count(ANY, second, third);
      count(first, second, ANY);
    }
  }
}

export function roleAt(place: number, count: number): Role {
  if (count === 1) return "whole";
  if (place === 0) return "opener";
  return place === count - 1 ? "closer" : "middle";
}

export const lexiconOf = memoize((corpus: Corpus) => new Lexicon(corpus));
