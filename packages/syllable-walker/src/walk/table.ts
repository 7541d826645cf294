import type { Corpus } from "../corpus/corpus.ts";
import { countBits, SIGNATURE_COUNT } from "../corpus/features.ts";
import { exp, log } from "../math/portable.ts";
import type { Random } from "../math/random.ts";
import { distribution, fillAliases, firstAbove, resolveAlias } from "../math/weights.ts";
import { getRecent, memoize } from "../memo.ts";
import { type CorpusIndex, indexOf } from "./groups.ts";
import { flipCostTable, type WalkParameters } from "./parameters.ts";

/** The part of one group that a row can move to: places [from, to) of `MoveTable.eligible`. */
export interface Link {
  readonly signature: number;
  readonly from: number;
  readonly to: number;
  /** The log of the flips' share of a move's weight. */
  readonly logAffinity: number;
}

/** The moves from one signature. Outcome 0 is to stay, and outcome `i` is `links[i - 1]`. */
export interface Row {
  readonly links: readonly Link[];
  readonly sums: readonly number[];
  readonly shares: Float64Array;
  readonly aliases: Uint32Array;
  readonly logTotal: number;
}

interface Span {
  readonly signature: number;
  readonly from: number;
  readonly to: number;
  /** The group's largest log weight, which its other weights are relative to. */
  readonly peak: number;
  /** The sum of those weights. Unused under a neighbour limit. */
  total: number;
}

/** For a batch of steps, where each falls within `MoveTable.eligible`, or `STAY`. */
const points = new Float64Array(256);
const STAY = -1;

/**
 * The walk for one set of parameters. A move's weight is a factor that depends on the two
 * signatures times one that depends on the target, so drawing a group and then a member is exact.
 */
export class MoveTable {
  /** The corpus positions within the length bounds, by group and then in corpus order. */
  readonly eligible: Uint32Array;
  readonly logStay: number;
  readonly #signatures: readonly number[];
  readonly #index: CorpusIndex;
  readonly #parameters: WalkParameters;
  readonly #spans: Span[] = [];
  readonly #rows = new Array<Row | undefined>(SIGNATURE_COUNT).fill(undefined);
  /**
   * Each span's alias shares. A neighbour limit may cut a span anywhere, so under one these are
   * running sums, kept as logarithms since those short of the peak could all underflow to 0.
   */
  readonly #weights: Float64Array;
  readonly #aliases: Uint32Array;
  readonly #isLimited: boolean;

  constructor(corpus: Corpus, parameters: WalkParameters) {
    this.#index = indexOf(corpus);
    this.#signatures = corpus.signatures;
    this.#parameters = parameters;
    this.logStay = -parameters.inertia / parameters.temperature;
    this.#isLimited = parameters.neighborLimit < corpus.syllables.length;

    const eligible = new Uint32Array(corpus.syllables.length);
    let filled = 0;
    for (const { signature, members } of this.#index.groups) {
      const from = filled;
      let peak = -Infinity;
      for (const position of members) {
        if (!this.isEligible(position)) continue;
        eligible[filled++] = position;
        peak = Math.max(peak, this.logWeight(position));
      }
      if (filled > from) this.#spans.push({ signature, from, to: filled, peak, total: 0 });
    }
    this.eligible = eligible.subarray(0, filled);
    this.#weights = new Float64Array(filled);
    this.#aliases = new Uint32Array(this.#isLimited ? 0 : filled);
    for (const span of this.#spans) {
      if (this.#isLimited) this.#sumLogarithms(span);
      else this.#shareWeights(span);
    }
  }

  isEligible(position: number): boolean {
    const length = this.#index.lengths[position] ?? 0;
    return length >= this.#parameters.minLength && length <= this.#parameters.maxLength;
  }

  /** The log of the target's share of a move's weight. */
  logWeight(position: number): number {
    const { frequencyWeight, temperature } = this.#parameters;
    return (frequencyWeight / temperature) * (this.#index.logFrequencies[position] ?? 0);
  }

  row(signature: number): Row {
    return this.#rows[signature] ?? this.#buildRow(signature);
  }

  /** The corpus positions of one walk, from `start` on. */
  walk(start: number, steps: number, random: Random): number[] {
    const eligible = this.eligible;
    const weights = this.#weights;
    const aliases = this.#aliases;
    const isLimited = this.#isLimited;
    const path = new Array<number>(steps + 1);
    let signature = this.#signatures[start] as number;
    let position = start;
    path[0] = start;
    // Where the walk goes next depends on the group alone. Leaving the members to a second loop lets
    // the processor wait for many of a large corpus's cache misses at once.
    for (let done = 0; done < steps; done += points.length) {
      const batch = Math.min(points.length, steps - done);
      for (let step = 0; step < batch; step++) {
        const row = this.row(signature);
        const outcome = resolveAlias(
          row.shares,
          row.aliases,
          random.fraction() * row.shares.length,
        );
        const link = outcome === 0 ? undefined : row.links[outcome - 1];
        points[step] = link ? this.#pointIn(link, random.fraction()) : STAY;
        if (link) signature = link.signature;
      }
      for (let step = 0; step < batch; step++) {
        const point = points[step] as number;
        if (point !== STAY)
          position = eligible[isLimited ? point : resolveAlias(weights, aliases, point)] as number;
        path[done + step + 1] = position;
      }
    }
    return path;
  }

  #pointIn({ from, to }: Link, fraction: number): number {
    if (this.#isLimited)
      return firstAbove(this.#weights, (this.#weights[to - 1] as number) + log(fraction), from, to);
    // Rounding can carry the point to `to`, which is outside the span.
    const point = from + fraction * (to - from);
    return point < to ? point : from;
  }

  #shareWeights(span: Span): void {
    const { from, to, peak } = span;
    for (let place = from; place < to; place++)
      this.#weights[place] = exp(this.logWeight(this.eligible[place] ?? 0) - peak);
    span.total = fillAliases(this.#weights, this.#aliases, from, to);
  }

  #sumLogarithms({ from, to, peak }: Span): void {
    let logSum = -Infinity;
    for (let place = from; place < to; place++) {
      const logWeight = this.logWeight(this.eligible[place] ?? 0) - peak;
      logSum = Math.max(logSum, logWeight) + log(1 + exp(-Math.abs(logSum - logWeight)));
      this.#weights[place] = logSum;
    }
  }

  #buildRow(source: number): Row {
    const { maxFlips, temperature, flipCosts } = this.#parameters;
    const costs = flipCostTable(flipCosts);
    const horizon = this.#isLimited ? this.#horizon(source) : Infinity;
    const links: Link[] = [];
    const logWeights = [this.logStay];
    for (const { signature, from, to: end, peak, total } of this.#spans) {
      if (signature === source || countBits(signature ^ source) > maxFlips) continue;
      const to = this.#isLimited
        ? from + countBelow(this.eligible.subarray(from, end), horizon)
        : end;
      if (to === from) continue;
      const logAffinity = -(costs[signature ^ source] ?? 0) / temperature;
      const logSum = this.#isLimited ? (this.#weights[to - 1] ?? 0) : log(total);
      links.push({ signature, from, to, logAffinity });
      logWeights.push(logAffinity + peak + logSum);
    }
    const { sums, logTotal } = distribution(logWeights);
    const shares = Float64Array.from(sums, (sum, outcome) => sum - (sums[outcome - 1] ?? 0));
    const row = { links, sums, logTotal, shares, aliases: new Uint32Array(sums.length) };
    fillAliases(shares, row.aliases, 0, sums.length);
    this.#rows[source] = row;
    return row;
  }

  /** The corpus position just past the last neighbour kept. Length and flips are tested later. */
  #horizon(source: number): number {
    const { radius, neighborLimit } = this.#parameters;
    const near = this.#index.groups.filter(
      ({ signature }) => signature !== source && countBits(signature ^ source) <= radius,
    );
    return bisect(
      this.#signatures.length,
      (end) =>
        near.reduce((sum, { members }) => sum + countBelow(members, end), 0) >= neighborLimit,
    );
  }
}

/** The first number in [0, size) that passes a monotonic test, or else `size`. */
function bisect(size: number, passes: (place: number) => boolean): number {
  let low = 0;
  for (let high = size; low < high; ) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

const countBelow = (sorted: Uint32Array, end: number): number =>
  bisect(sorted.length, (place) => (sorted[place] ?? 0) >= end);

const CACHED_TABLES = 4;
const tablesOf = memoize((_: Corpus) => new Map<string, MoveTable>());

export function moveTable(corpus: Corpus, parameters: WalkParameters): MoveTable {
  indexOf(corpus);
  const key = Object.values(parameters).join();
  return getRecent(tablesOf(corpus), key, CACHED_TABLES, () => new MoveTable(corpus, parameters));
}
