import { getOrCreate } from "../memo.ts";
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

export function signatureOf(syllable: string, alphabet: Alphabet): number {
  const letters = Array.from(syllable);
  const isVowel = letters.map((letter) => alphabet.vowels.includes(letter));
  const vowels = isVowel.filter(Boolean).length;
  const onset = vowels === 0 ? letters.length : isVowel.indexOf(true);
  const contains = (group: string): boolean => letters.some((letter) => group.includes(letter));
  const endsWith = (group: string): boolean => group.includes(letters.at(-1) ?? " ");
  return packFeatures({
    starts_with_vowel: onset === 0,
    starts_with_cluster: onset >= 2,
    starts_with_heavy_cluster: onset >= 3,
    contains_plosive: contains(alphabet.plosives),
    contains_fricative: contains(alphabet.fricatives),
    contains_liquid: contains(alphabet.liquids),
    contains_nasal: contains(alphabet.nasals),
    short_vowel: vowels === 1,
    long_vowel: vowels >= 2,
    ends_with_vowel: endsWith(alphabet.vowels),
    ends_with_nasal: endsWith(alphabet.nasals),
    ends_with_stop: endsWith(alphabet.stops),
  });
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
