import * as fc from "fast-check";
import { ALPHABETS } from "../corpus/alphabet.ts";

const FLIP_COSTS = [0.2, 1.5, 2, 0.7, 0.7, 0.3, 0.3, 0.2, 0.2, 0.3, 0.4, 0.6];

/** One step's distribution from its definition, pair by pair, sharing no code with the walk. */
export function exactStep({ syllables, frequencies, signatures }, source, options) {
  const { maxFlips, temperature, frequencyWeight, inertia = 0.5, radius = 3 } = options;
  const { minLength, maxLength, neighborLimit, flipCosts = FLIP_COSTS } = options;
  const flipped = (j) =>
    flipCosts.filter((_, bit) => ((signatures[source] ^ signatures[j]) >> bit) & 1);
  const costs = [...syllables.keys()]
    .filter((j) => flipped(j).length >= 1 && flipped(j).length <= radius)
    .slice(0, neighborLimit ?? Infinity)
    .filter(
      (j) => syllables[j].length >= (minLength ?? 0) && syllables[j].length <= (maxLength ?? 99),
    )
    .filter((j) => flipped(j).length <= maxFlips)
    .map((j) => [
      j,
      flipped(j).reduce((a, b) => a + b) - frequencyWeight * Math.log(frequencies[j] + 1e-6),
    ]);
  costs.push([source, inertia]);
  const least = Math.min(...costs.map(([, cost]) => cost));
  const weights = costs.map(([j, cost]) => [syllables[j], Math.exp((least - cost) / temperature)]);
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  return new Map(weights.map(([syllable, weight]) => [syllable, weight / total]));
}

export const anyCorpus = fc
  .array(fc.tuple(fc.nat(63), fc.nat(500), fc.nat(3)), { minLength: 1, maxLength: 40, size: "max" })
  .map((rows) => ({
    syllables: rows.map(
      ([, , padding], place) => String.fromCharCode(0x430 + place) + "x".repeat(padding),
    ),
    frequencies: rows.map(([, frequency]) => frequency),
    signatures: rows.map(([bits]) => bits << 2),
    alphabet: ALPHABETS.latin,
    words: [],
  }));

export const anyMoves = fc.record({
  maxFlips: fc.integer({ min: 1, max: 3 }),
  temperature: fc.constantFrom(0.0001, 0.05, 0.3, 1, 40),
  frequencyWeight: fc.constantFrom(-3, -0.5, 0, 0.4, 5),
  inertia: fc.constantFrom(0.5, -1, 3),
  radius: fc.integer({ min: 3, max: 5 }),
});

export const anyBounds = fc.record({
  minLength: fc.constantFrom(null, 2),
  maxLength: fc.constantFrom(null, 3),
  neighborLimit: fc.constantFrom(null, 1, 4, 15, 1000),
});

/** Pearson's statistic as standard deviations above its mean, pooling the rare outcomes. */
export function misfit(draws, probabilities) {
  const counts = new Map();
  for (const draw of draws) counts.set(draw, (counts.get(draw) ?? 0) + 1);
  if ([...counts.keys()].some((draw) => !probabilities.get(draw))) return Infinity;
  const cells = [[0, 0]];
  for (const [outcome, probability] of probabilities) {
    const [seen, expected] = [counts.get(outcome) ?? 0, probability * draws.length];
    if (expected >= 5) cells.push([seen, expected]);
    else cells[0] = [cells[0][0] + seen, cells[0][1] + expected];
  }
  const statistic = cells.reduce(
    (sum, [seen, expected]) => sum + (seen - expected) ** 2 / Math.max(expected, 1),
    0,
  );
  return (statistic - (cells.length - 1)) / Math.sqrt(2 * (cells.length - 1));
}
