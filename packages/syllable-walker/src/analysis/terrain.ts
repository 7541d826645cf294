import type { Corpus } from "../corpus/corpus.ts";
import { FEATURES, type Feature, hasBit, SIGNATURE_COUNT } from "../corpus/features.ts";
import { extremes } from "./statistics.ts";

interface AxisDefinition {
  readonly low: string;
  readonly high: string;
  /** Summed in this order, since rounding decides between exemplars that would otherwise tie. */
  readonly weights: Partial<Record<Feature, number>>;
}

const AXES = {
  shape: {
    low: "ROUND",
    high: "JAGGED",
    weights: {
      contains_liquid: -0.8,
      contains_nasal: -0.6,
      ends_with_vowel: -0.6,
      contains_plosive: 0.6,
      ends_with_stop: 1,
      starts_with_heavy_cluster: 0.8,
      contains_fricative: 0.3,
    },
  },
  craft: {
    low: "FLOWING",
    high: "WORKED",
    weights: {
      ends_with_vowel: -1,
      starts_with_vowel: -0.8,
      long_vowel: -0.6,
      starts_with_cluster: 1,
      starts_with_heavy_cluster: 0.8,
      short_vowel: 0.4,
    },
  },
  space: {
    low: "OPEN",
    high: "DENSE",
    weights: {
      ends_with_vowel: -1,
      starts_with_vowel: -0.8,
      long_vowel: -0.6,
      short_vowel: 0.6,
      ends_with_stop: 0.6,
      ends_with_nasal: 0.4,
    },
  },
} satisfies Record<string, AxisDefinition>;

export interface TerrainAxis {
  /** From 0 at the low pole to 1 at the high one. */
  score: number;
  label: string;
  low_pole_exemplars: string[];
  high_pole_exemplars: string[];
}

export type Terrain<Axis = TerrainAxis> = Record<keyof typeof AXES, Axis>;

export function mapAxes<From, To>(terrain: Terrain<From>, map: (axis: From) => To): Terrain<To> {
  return { shape: map(terrain.shape), craft: map(terrain.craft), space: map(terrain.space) };
}

/** `shares` is the fraction of syllables that have each feature, in bit order. */
export function measureTerrain(corpus: Corpus, shares: readonly number[]): Terrain {
  return mapAxes<AxisDefinition, TerrainAxis>(AXES, ({ low, high, weights }) => {
    const terms = Object.entries(weights).map(([name, weight]) => ({
      bit: FEATURES.indexOf(name as Feature),
      weight,
    }));
    const weigh = (amount: (bit: number) => number): number =>
      terms.reduce((sum, { bit, weight }) => sum + weight * amount(bit), 0);
    const scale = terms.reduce((sum, { weight }) => sum + Math.abs(weight), 0);
    const score = (weigh((bit) => shares[bit] ?? 0) / scale + 1) / 2;

    const leanings = new Float64Array(SIGNATURE_COUNT).map((_, signature) =>
      weigh((bit) => Number(hasBit(signature, bit))),
    );
    const { signatures, syllables } = corpus;
    const poles = extremes(
      syllables.length,
      3,
      (position) => leanings[signatures[position] ?? 0] ?? 0,
    );
    const spell = (position: number): string => syllables[position] ?? "";
    return {
      score,
      label: score < 0.35 ? low : score > 0.65 ? high : "BALANCED",
      low_pole_exemplars: poles.first.map(spell),
      high_pole_exemplars: poles.last.map(spell),
    };
  });
}
