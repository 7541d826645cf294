import type { Corpus } from "../corpus/corpus.ts";
import { FEATURES, type Feature, hasBit } from "../corpus/features.ts";
import { roundHalfEven } from "../math/portable.ts";
import { indexOf } from "../walk/groups.ts";
import { describe, extremes } from "./statistics.ts";
import { mapAxes, measureTerrain, type Terrain } from "./terrain.ts";

type Spread<Of extends string> = Record<
  `${Of}_${"min" | "max" | "mean" | "median" | "std"}`,
  number
>;
type Percentiles = Record<`percentile_${10 | 25 | 50 | 75 | 90 | 99}`, number>;

export interface Metrics {
  inventory: Spread<"length"> & {
    total_count: number;
    length_distribution: Record<string, number>;
  };
  frequency: Spread<"freq"> &
    Percentiles & {
      total_occurrences: number;
      unique_freq_count: number;
      /** Syllables that occur once. */
      hapax_count: number;
      top_10: [syllable: string, frequency: number][];
      bottom_10: [syllable: string, frequency: number][];
    };
  feature_saturation: Record<Feature, { true_count: number; true_percentage: number }>;
  /** Three scores from 0 to 1, with the syllables nearest each pole. 0.35 to 0.65 is `BALANCED`. */
  terrain: Terrain;
}

/** The metrics cut down and rounded for display. */
export interface Summary {
  total: number;
  unique: number;
  hapax: number;
  hapax_rate: number;
  /** Lengths from 5 up share the key `5+`. */
  length_distribution: Record<string, [count: number, percent: number]>;
  terrain: Terrain<{ score: number; label: string; pct: number; exemplars: string[] }>;
}

export interface Analysis extends Metrics {
  summary: Summary;
}

export function analyze(corpus: Corpus): Analysis {
  const { groups, lengths } = indexOf(corpus);
  const total = lengths.length;
  const counts = FEATURES.map((_, bit) =>
    groups.reduce(
      (sum, group) => sum + (hasBit(group.signature, bit) ? group.members.length : 0),
      0,
    ),
  );
  const saturation = counts.map((count, bit) => [
    FEATURES[bit],
    { true_count: count, true_percentage: (count / total) * 100 },
  ]);
  const metrics: Metrics = {
    inventory: measureLengths(lengths),
    frequency: measureFrequencies(corpus),
    feature_saturation: Object.fromEntries(saturation),
    terrain: measureTerrain(
      corpus,
      counts.map((count) => count / total),
    ),
  };
  return { ...metrics, summary: summarise(metrics) };
}

function measureLengths(lengths: Uint16Array): Metrics["inventory"] {
  const { min, max, mean, median, deviation } = describe(lengths);
  const histogram: Record<string, number> = {};
  for (const length of lengths) histogram[length] = (histogram[length] ?? 0) + 1;
  return {
    total_count: lengths.length,
    length_min: min,
    length_max: max,
    length_mean: mean,
    length_median: median,
    length_std: deviation,
    length_distribution: histogram,
  };
}

function measureFrequencies({ syllables, frequencies }: Corpus): Metrics["frequency"] {
  const { min, max, sum, mean, median, deviation, quantile } = describe(frequencies);
  const { first, last } = extremes(
    frequencies.length,
    10,
    (position) => -(frequencies[position] ?? 0),
  );
  const entry = (position: number): [string, number] => [
    syllables[position] ?? "",
    frequencies[position] ?? 0,
  ];
  return {
    total_occurrences: sum,
    freq_min: min,
    freq_max: max,
    freq_mean: mean,
    freq_median: median,
    freq_std: deviation,
    percentile_10: Math.trunc(quantile(0.1)),
    percentile_25: Math.trunc(quantile(0.25)),
    percentile_50: Math.trunc(median),
    percentile_75: Math.trunc(quantile(0.75)),
    percentile_90: Math.trunc(quantile(0.9)),
    percentile_99: Math.trunc(quantile(0.99)),
    unique_freq_count: new Set(frequencies).size,
    hapax_count: frequencies.filter((frequency) => frequency === 1).length,
    top_10: first.map(entry),
    bottom_10: last.reverse().map(entry),
  };
}

function summarise({ inventory, frequency, terrain }: Metrics): Summary {
  const total = inventory.total_count;
  const lengths: Summary["length_distribution"] = {};
  for (const [length, count] of Object.entries(inventory.length_distribution)) {
    const key = Number(length) >= 5 ? "5+" : length;
    const sum = (lengths[key]?.[0] ?? 0) + count;
    lengths[key] = [sum, roundHalfEven((sum / total) * 100, 1)];
  }
  return {
    total,
    unique: total,
    hapax: frequency.hapax_count,
    hapax_rate: roundHalfEven(frequency.hapax_count / total, 3),
    length_distribution: lengths,
    terrain: mapAxes(terrain, (axis) => ({
      score: roundHalfEven(axis.score, 3),
      label: axis.label,
      pct: roundHalfEven(axis.score * 100),
      exemplars: [...axis.low_pole_exemplars, ...axis.high_pole_exemplars],
    })),
  };
}
