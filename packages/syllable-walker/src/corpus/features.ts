import { getOrCreate, memoize } from "../memo.ts";
import type { Alphabet } from "./alphabet.ts";

/** In bit order: feature `i` is bit `i` of a signature. */
export const FEATURES = [
  "starts_with_vowel",
  "starts_with_cluster",
  "starts_with_heavy_cluster",
  "contains_plosive",
  "contains_fricative",
  "contains_liquid",
  "contains_nasal",
  "short_vowel",
  "long_vowel",
  "ends_with_vowel",
  "ends_with_nasal",
  "ends_with_stop",
] as const;

export type Feature = (typeof FEATURES)[number];
export type Features = Readonly<Record<Feature, boolean>>;

export const SIGNATURE_COUNT = 1 << FEATURES.length;
export const ONSET_BITS = 0b000_00_0000_111;
export const CONTENT_BITS = 0b000_00_1111_000;
const SHORT_VOWEL_BIT = 0b000_01_0000_000;
const LONG_VOWEL_BIT = 0b000_10_0000_000;
export const CODA_BITS = 0b111_00_0000_000;

const bitOf = (feature: Feature): number => 1 << FEATURES.indexOf(feature);

/** The features that each letter gives a syllable that holds it, or that ends in it. */
const letterBitsOf = memoize((alphabet: Alphabet): Map<string, number> => {
  const classes: [letters: string, Feature][] = [
    [alphabet.plosives, "contains_plosive"],
    [alphabet.fricatives, "contains_fricative"],
    [alphabet.liquids, "contains_liquid"],
    [alphabet.nasals, "contains_nasal"],
    [alphabet.vowels, "ends_with_vowel"],
    [alphabet.nasals, "ends_with_nasal"],
    [alphabet.stops, "ends_with_stop"],
  ];
  const bits = new Map<string, number>();
  for (const [letters, feature] of classes) {
    for (const letter of letters) bits.set(letter, (bits.get(letter) ?? 0) | bitOf(feature));
  }
  return bits;
});

const VOWEL_LETTER = bitOf("ends_with_vowel");
/** By how many consonants come first, and by how many vowels there are. */
const BY_ONSET = [0b001, 0, 0b010, 0b110];
const BY_VOWELS = [0, SHORT_VOWEL_BIT, LONG_VOWEL_BIT];

export function signatureOf(syllable: string, alphabet: Alphabet): number {
  const letterBits = letterBitsOf(alphabet);
  let all = 0;
  let last = 0;
  let onset = 0;
  let vowels = 0;
  for (const letter of syllable) {
    last = letterBits.get(letter) ?? 0;
    all |= last;
    if (last & VOWEL_LETTER) vowels++;
    else if (vowels === 0) onset++;
  }
  const counted = (BY_ONSET[Math.min(onset, 3)] ?? 0) | (BY_VOWELS[Math.min(vowels, 2)] ?? 0);
  return counted | (all & CONTENT_BITS) | (last & CODA_BITS);
}

export function packFeatures(features: Partial<Features>): number {
  return FEATURES.reduce((signature, name, bit) => signature | (features[name] ? 1 << bit : 0), 0);
}

const unpacked = new Map<number, Features>();

/** Frozen and shared, so a million candidates hold a few hundred of these. */
export function unpackFeatures(signature: number): Features {
  return getOrCreate(unpacked, signature, () => {
    const entries = FEATURES.map((name, bit) => [name, hasBit(signature, bit)]);
    return Object.freeze(Object.fromEntries(entries) as Features);
  });
}

export const hasBit = (signature: number, bit: number): boolean => ((signature >> bit) & 1) === 1;

export function countBits(signature: number): number {
  let count = 0;
  for (let rest = signature; rest !== 0; rest &= rest - 1) count++;
  return count;
}

/** A name starts as its first syllable does, ends as its last, and has the majority's vowels. */
export function signatureOfName(syllables: readonly number[]): number {
  let name = ((syllables[0] ?? 0) & ONSET_BITS) | ((syllables.at(-1) ?? 0) & CODA_BITS);
  let short = 0;
  let long = 0;
  for (const signature of syllables) {
    name |= signature & CONTENT_BITS;
    if (signature & SHORT_VOWEL_BIT) short++;
    if (signature & LONG_VOWEL_BIT) long++;
  }
  if (2 * short > syllables.length) name |= SHORT_VOWEL_BIT;
  if (2 * long > syllables.length) name |= LONG_VOWEL_BIT;
  return name;
}
