import { letterCount, spellingOf } from "../corpus/alphabet.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { CODA_BITS, CONTENT_BITS, countBits, ONSET_BITS, signatureOf } from "../corpus/features.ts";
import { indexOf } from "../walk/groups.ts";
import { lexiconOf, type Role } from "./lexicon.ts";
import type { NameRules } from "./rules.ts";

/** A syllable that may stand in one role. */
export interface Piece {
  readonly text: string;
  readonly length: number;
  readonly signature: number;
  /** As `Lexicon.spell` gives them. */
  readonly letters: readonly number[];
  readonly logWeight: number;
}

/** How closely names keep to the source. */
export interface Tier {
  /** How often the source's distinct words must spell each letter triple of a name. */
  readonly support: number;
  /** Where a syllable must have stood to take each role. Without an entry, anywhere. */
  readonly evidence: Partial<Record<Role, readonly Role[]>>;
}

/** The second is used only once the first has no more names to give. */
export const TIERS: readonly Tier[] = [
  { support: 2, evidence: { opener: ["opener"], middle: ["middle"], closer: ["closer"] } },
  { support: 1, evidence: { opener: ["opener", "whole"], closer: ["closer", "whole"] } },
];

/** The features that a syllable in each role gives to the whole name for certain. */
const DECIDED_BITS: Record<Role, number> = {
  opener: ONSET_BITS | CONTENT_BITS,
  middle: CONTENT_BITS,
  closer: CONTENT_BITS | CODA_BITS,
  whole: ONSET_BITS | CONTENT_BITS | CODA_BITS,
};

/** Rules out all it can about a syllable alone, so that few whole names are drawn in vain. */
export function piecesFor(role: Role, corpus: Corpus, rules: NameRules, tier: Tier): Piece[] {
  const lexicon = lexiconOf(corpus);
  const { logFrequencies } = indexOf(corpus);
  const hasNucleus = new RegExp(`[${spellingOf(corpus.alphabet).nuclei}]`, "u");
  const prefix = role === "opener" || role === "whole" ? rules.prefix : "";
  const suffix = role === "closer" || role === "whole" ? rules.suffix : "";
  const sharpness = rules.walk.frequencyWeight / rules.walk.temperature;
  const evidence = tier.evidence[role];
  const pieces: Piece[] = [];

  function offer(text: string, signature: number, logFrequency: number, support: number): void {
    const decided = signature & DECIDED_BITS[role];
    const length = letterCount(text);
    if (decided & rules.discouraged || length > rules.maxLength || !hasNucleus.test(text)) return;
    const letters = lexicon.spell(text, role);
    if (lexicon.advance(lexicon.pairAt(letters, 0), letters, support, 2) < 0) return;
    // Each preferred feature doubles a syllable's chance.
    const logWeight = sharpness * logFrequency + Math.LN2 * countBits(decided & rules.preferred);
    pieces.push({ text, length, signature, letters, logWeight });
  }

  corpus.syllables.forEach((text, position) => {
    if (!text.startsWith(prefix) || !text.endsWith(suffix)) return;
    if (evidence && !evidence.some((seenAs) => lexicon.hasStood(text, seenAs))) return;
    offer(text, corpus.signatures[position] ?? 0, logFrequencies[position] ?? 0, tier.support);
  });

  // The caller's affix stands as a piece of its own, whether or not the source spells it.
  const affix = prefix + suffix;
  const isNeeded = letterCount(affix) > 1 || pieces.length === 0;
  if (role !== "whole" && affix && isNeeded && !pieces.some(({ text }) => text === affix)) {
    offer(affix, signatureOf(affix, corpus.alphabet), 0, 0);
  }
  return pieces;
}
