import * as z from "zod";
import { check } from "../check.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { exp, log, roundHalfEven } from "../math/portable.ts";
import { firstAbove } from "../math/weights.ts";
import { getOrCreate } from "../memo.ts";
import { type Group, indexOf } from "./groups.ts";
import { moveSchema, resolveParameters } from "./parameters.ts";
import { MoveTable } from "./table.ts";

export interface Reach {
  /** How many moves count from the average syllable. */
  reach: number;
  total: number;
  threshold: number;
  /** How many moves count in all. */
  pairs: number;
  /** How many syllables are the target of a move that counts. */
  unique_reachable: number;
  /** The mean effective number of choices in a step. Unlike `reach`, it needs no threshold. */
  perplexity: number;
  /** The syllables that are reachable from the most others. */
  syllables: { syllable: string; frequency: number; reachability: number }[];
}

export const DEFAULT_THRESHOLD = 0.001;
export const thresholdSchema = z.number().min(0).max(1).default(DEFAULT_THRESHOLD);
const reachSchema = moveSchema.extend({
  /** A move counts when its probability is above this. Default 0.001. */
  threshold: thresholdSchema,
  /** How many syllables to list. Default: as many as `reach`. */
  top: z.int().min(0).optional(),
});

export type MeasureReachOptions = z.input<typeof reachSchema>;

/** A member of the target group counts for `sources` syllables once its log weight passes `height`. */
interface Bar {
  height: number;
  sources: number;
}

/** How much of the corpus one step can get to, without visiting every pair of syllables. */
export function measureReach(corpus: Corpus, options: MeasureReachOptions = {}): Reach {
  const { threshold, top, ...moves } = check(reachSchema, options, "measureReach");
  // Not cached: trying many parameters in a row would evict the tables that walks are using.
  const table = new MoveTable(corpus, resolveParameters(moves));
  const { groups } = indexOf(corpus);
  const total = corpus.syllables.length;

  const reachability = countReachability(groups, table, threshold);
  let pairs = 0;
  let reachable = 0;
  for (const count of reachability) {
    pairs += count;
    if (count > 0) reachable++;
  }
  const reach = roundHalfEven(pairs / total);
  return {
    reach,
    total,
    threshold,
    pairs,
    unique_reachable: reachable,
    perplexity: summedPerplexity(groups, table) / total,
    syllables: highest(reachability, Math.min(top ?? reach, total)).map((position) => ({
      syllable: corpus.syllables[position] ?? "",
      frequency: corpus.frequencies[position] ?? 1,
      reachability: reachability[position] ?? 0,
    })),
  };
}

function countReachability(
  groups: readonly Group[],
  table: MoveTable,
  threshold: number,
): Uint32Array {
  const logThreshold = log(threshold);
  const barsByTarget = new Map<number, Bar[]>();
  for (const { signature, members } of groups) {
    const { links, logTotal } = table.row(signature);
    for (const link of links) {
      const height = logThreshold + logTotal - link.logAffinity;
      getOrCreate(barsByTarget, link.signature, () => []).push({ height, sources: members.length });
    }
  }

  const reachability = new Uint32Array(table.eligible.length);
  for (const { signature, members } of groups) {
    // Heights are negated and go from the highest down, so the search finds the first one exceeded.
    const bars = (barsByTarget.get(signature) ?? []).sort((a, b) => b.height - a.height || 0);
    const depths = new Float64Array(bars.length + 1).fill(Infinity);
    const sources = new Uint32Array(bars.length + 1);
    for (let place = bars.length - 1; place >= 0; place--) {
      const bar = bars[place] as Bar;
      depths[place] = -bar.height;
      sources[place] = (sources[place + 1] ?? 0) + bar.sources;
    }
    for (const position of members) {
      reachability[position] = sources[firstAbove(depths, -table.logWeight(position))] ?? 0;
    }
  }
  return reachability;
}

/** A step's entropy is that of choosing a group, plus the mean entropy within the chosen group. */
function summedPerplexity(groups: readonly Group[], table: MoveTable): number {
  const within = new Map(groups.map((group) => [group.signature, entropyWithin(group, table)]));
  let sum = 0;
  for (const { signature, members } of groups) {
    const { links, sums } = table.row(signature);
    let entropy = 0;
    sums.forEach((runningSum, outcome) => {
      const probability = runningSum - (sums[outcome - 1] ?? 0);
      const link = links[outcome - 1];
      const inner = link ? (within.get(link.signature) ?? 0) : 0;
      if (probability > 0) entropy += probability * (inner - log(probability));
    });
    sum += members.length * exp(entropy);
  }
  return sum;
}

function entropyWithin({ members }: Group, table: MoveTable): number {
  let peak = -Infinity;
  for (const position of members) peak = Math.max(peak, table.logWeight(position));
  let total = 0;
  let weightedLogs = 0;
  for (const position of members) {
    const logWeight = table.logWeight(position) - peak;
    const weight = exp(logWeight);
    total += weight;
    weightedLogs += weight * logWeight;
  }
  return log(total) - weightedLogs / total;
}

/** The positions of the `count` highest values, ties in order, without sorting them all. */
function highest(values: Uint32Array, count: number): number[] {
  const tally = new Uint32Array(values.length + 1);
  for (const value of values) tally[value] = (tally[value] ?? 0) + 1;
  let cutoff = values.length;
  let tiedPlaces = count;
  while ((tally[cutoff] ?? 0) < tiedPlaces) tiedPlaces -= tally[cutoff--] ?? 0;

  const positions: number[] = [];
  values.forEach((value, position) => {
    if (value > cutoff || (value === cutoff && tiedPlaces-- > 0)) positions.push(position);
  });
  return positions.sort((a, b) => (values[b] ?? 0) - (values[a] ?? 0));
}
