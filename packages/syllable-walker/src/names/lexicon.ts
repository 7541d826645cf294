import { type Corpus, CUT } from "../corpus/corpus.ts";
import { getOrCreate, memoize } from "../memo.ts";
import { checkCorpus } from "../walk/groups.ts";

/** Where a syllable stands in a word. `whole` is a word of one syllable. */
export type Role = "opener" | "middle" | "closer" | "whole";

/** The letter number of the marks before and after a word. */
export const EDGE = 0;

/** What the source's words teach about spelling. A corpus with no words learns from its syllables. */
export class Lexicon {
  readonly words = new Set<string>();
  private readonly roles: Record<Role, Set<string>> = {
    opener: new Set(),
    middle: new Set(),
    closer: new Set(),
    whole: new Set(),
  };
  private readonly letterNumbers = new Map<string, number>();
  private readonly triples = new Map<number, number>();
  private readonly base: number;

  constructor(corpus: Corpus) {
    const hasWords = corpus.words.length > 0;
    for (const word of hasWords ? corpus.words : corpus.syllables) {
      const pieces = hasWords ? word.split(CUT) : [word];
      this.words.add(pieces.join(""));
      pieces.forEach((piece, place) => {
        this.roles[roleAt(place, pieces.length)].add(piece);
      });
    }
    for (const word of this.words) {
      for (const letter of word)
        getOrCreate(this.letterNumbers, letter, () => this.letterNumbers.size + 1);
    }
    // One more than the edge and the letters, for a letter that the source lacks.
    this.base = this.letterNumbers.size + 2;
    for (const word of this.words) {
      const letters = this.spell(word, "whole");
      for (let place = 2; place < letters.length; place++) {
        const triple = this.pairAt(letters, place - 2) * this.base + (letters[place] ?? EDGE);
        this.triples.set(triple, (this.triples.get(triple) ?? 0) + 1);
      }
    }
  }

  hasStood(syllable: string, role: Role): boolean {
    return this.roles[role].has(syllable);
  }

  /** Letter numbers, with an edge on each side where the role touches one. */
  spell(text: string, role: Role): number[] {
    const letters = role === "opener" || role === "whole" ? [EDGE] : [];
    for (const letter of text) letters.push(this.letterNumbers.get(letter) ?? this.base - 1);
    if (role === "closer" || role === "whole") letters.push(EDGE);
    return letters;
  }

  /** Two neighbouring letters as one number. */
  pairAt(letters: readonly number[], place: number): number {
    return (letters[place] ?? EDGE) * this.base + (letters[place + 1] ?? EDGE);
  }

  /** The last two letters once `letters` follow `pair`, or −1 if that spells a rare triple. */
  advance(pair: number, letters: readonly number[], support: number, from = 0): number {
    let last = pair;
    for (let place = from; place < letters.length; place++) {
      const letter = letters[place] as number;
      if (support > 0 && (this.triples.get(last * this.base + letter) ?? 0) < support) return -1;
      last = (last % this.base) * this.base + letter;
    }
    return last;
  }
}

export function roleAt(place: number, count: number): Role {
  if (count === 1) return "whole";
  if (place === 0) return "opener";
  return place === count - 1 ? "closer" : "middle";
}

const lexicons = memoize((corpus: Corpus) => new Lexicon(corpus));

export function lexiconOf(corpus: Corpus): Lexicon {
  checkCorpus(corpus);
  return lexicons(corpus);
}
