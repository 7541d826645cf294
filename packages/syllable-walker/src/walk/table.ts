import type { Corpus } from "../corpus/corpus.ts";
import { countBits, SIGNATURE_COUNT } from "../corpus/features.ts";
import { exp, log } from "../math/portable.ts";
import type { Random } from "../math/random.ts";
import { distribution, drawGuided, fillGuide, firstAbove } from "../math/weights.ts";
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
  readonly sums: Float64Array;
  readonly guide: Uint32Array;
  readonly logTotal: number;
}

interface Span {
  readonly signature: number;
  readonly from: number;
  readonly to: number;
  /** The group's largest log weight, which its running sums are relative to. */
  readonly peak: number;
}

/**
 * The walk for one set of parameters. A move's weight is a factor that depends on the two
 * signatures times one that depends on the target, so drawing a group and then a member is exact.
 */
export class MoveTable {
  /** The corpus positions within the length bounds, by group and then in corpus order. */
  readonly eligible: Uint32Array;
  readonly logStay: number;
  private readonly signatures: readonly number[];
  private readonly index: CorpusIndex;
  private readonly parameters: WalkParameters;
  private readonly spans: Span[] = [];
  private readonly rows = new Array<Row | undefined>(SIGNATURE_COUNT).fill(undefined);
  /**
   * Running sums of the weights in each span. A neighbour limit may cut a span short of its
   * peak, where plain sums could all underflow to 0, so under a limit they are logarithms.
   */
  private readonly sums: Float64Array;
  private readonly guide: Uint32Array;
  private readonly isLimited: boolean;

  constructor(corpus: Corpus, parameters: WalkParameters) {
    this.index = indexOf(corpus);
    this.signatures = corpus.signatures;
    this.parameters = parameters;
    this.logStay = -parameters.inertia / parameters.temperature;
    this.isLimited = parameters.neighborLimit < corpus.syllables.length;

    const eligible = new Uint32Array(corpus.syllables.length);
    let filled = 0;
    for (const { signature, members } of this.index.groups) {
      const from = filled;
      let peak = -Infinity;
      for (const position of members) {
        if (!this.isEligible(position)) continue;
        eligible[filled++] = position;
        peak = Math.max(peak, this.logWeight(position));
      }
      if (filled > from) this.spans.push({ signature, from, to: filled, peak });
    }
    this.eligible = eligible.subarray(0, filled);
    this.sums = new Float64Array(filled);
    this.guide = new Uint32Array(this.isLimited ? 0 : filled);
    for (const span of this.spans) {
      if (this.isLimited) this.sumLogarithms(span);
      else this.sumWeights(span);
    }
  }

  isEligible(position: number): boolean {
    const length = this.index.lengths[position] ?? 0;
    return length >= this.parameters.minLength && length <= this.parameters.maxLength;
  }

  /** The log of the target's share of a move's weight. */
  logWeight(position: number): number {
    const { frequencyWeight, temperature } = this.parameters;
    return (frequencyWeight / temperature) * (this.index.logFrequencies[position] ?? 0);
  }

  row(signature: number): Row {
    return this.rows[signature] ?? this.buildRow(signature);
  }

  step(position: number, random: Random): number {
    const { links, sums, guide } = this.row(this.signatures[position] as number);
    const outcome = drawGuided(sums, guide, 0, sums.length, random.fraction());
    if (outcome === 0) return position;
    const { from, to } = links[outcome - 1] as Link;
    const place = this.isLimited
      ? firstAbove(this.sums, (this.sums[to - 1] as number) + log(random.fraction()), from, to)
      : drawGuided(this.sums, this.guide, from, to, random.fraction());
    return this.eligible[place] as number;
  }

  private sumWeights({ from, to, peak }: Span): void {
    let sum = 0;
    for (let place = from; place < to; place++) {
      sum += exp(this.logWeight(this.eligible[place] ?? 0) - peak);
      this.sums[place] = sum;
    }
    fillGuide(this.sums, this.guide, from, to);
  }

  private sumLogarithms({ from, to, peak }: Span): void {
    let logSum = -Infinity;
    for (let place = from; place < to; place++) {
      const logWeight = this.logWeight(this.eligible[place] ?? 0) - peak;
      logSum = Math.max(logSum, logWeight) + log(1 + exp(-Math.abs(logSum - logWeight)));
      this.sums[place] = logSum;
    }
  }

  private buildRow(source: number): Row {
    const { maxFlips, temperature, flipCosts } = this.parameters;
    const costs = flipCostTable(flipCosts);
    const horizon = this.isLimited ? this.horizon(source) : Infinity;
    const links: Link[] = [];
    const logWeights = [this.logStay];
    for (const { signature, from, to: end, peak } of this.spans) {
      if (signature === source || countBits(signature ^ source) > maxFlips) continue;
      const to = this.isLimited
        ? from + countBelow(this.eligible.subarray(from, end), horizon)
        : end;
      if (to === from) continue;
      const logAffinity = -(costs[signature ^ source] ?? 0) / temperature;
      const sum = this.sums[to - 1] ?? 0;
      links.push({ signature, from, to, logAffinity });
      logWeights.push(logAffinity + peak + (this.isLimited ? sum : log(sum)));
    }
    const { sums, logTotal } = distribution(logWeights);
    const row = { links, sums, logTotal, guide: new Uint32Array(sums.length) };
    fillGuide(sums, row.guide, 0, sums.length);
    this.rows[source] = row;
    return row;
  }

  /** The corpus position just past the last neighbour kept. Length and flips are tested later. */
  private horizon(source: number): number {
    const { radius, neighborLimit } = this.parameters;
    const near = this.index.groups.filter(
      ({ signature }) => signature !== source && countBits(signature ^ source) <= radius,
    );
    return bisect(
      this.signatures.length,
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
