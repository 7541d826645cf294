import { exp, log } from "./portable.ts";

/** The first place in [from, to) whose value is above `target`, or else the last place. */
export function firstAbove(
  sorted: ArrayLike<number>,
  target: number,
  from = 0,
  to = sorted.length,
): number {
  let place = from;
  for (let span = to - from; span > 1; ) {
    const half = span >> 1;
    // Arithmetic in place of a branch, which random targets would mispredict half the time.
    place += half & -Number((sorted[place + half - 1] as number) <= target);
    span -= half;
  }
  return place;
}

/** Running sums that end at 1, to be searched with a uniform fraction. */
export interface Distribution {
  readonly sums: readonly number[];
  readonly logTotal: number;
}

const CERTAIN = [1];

/** Weights come as logarithms, because a low temperature takes them out of a double's range. */
export function distribution(logWeights: readonly number[]): Distribution {
  // Most of the lists that names are drawn from hold one weight, which needs no arithmetic.
  if (logWeights.length === 1) return { sums: CERTAIN, logTotal: logWeights[0] as number };
  let peak = -Infinity;
  for (const logWeight of logWeights) peak = Math.max(peak, logWeight);
  // Not a typed array, which costs more to make than these short lists cost to fill.
  const sums: number[] = [];
  let total = 0;
  for (const logWeight of logWeights) {
    total += exp(logWeight - peak);
    sums.push(total);
  }
  for (let place = 0; place < sums.length; place++) sums[place] = (sums[place] as number) / total;
  return { sums, logTotal: peak + log(total) };
}

/**
 * Walker's alias method: each place keeps a share of an equal slot, and gives the rest to one other
 * place. Turns the weights in [from, to) into those shares, and returns their total.
 */
export function fillAliases(
  shares: Float64Array,
  aliases: Uint32Array,
  from: number,
  to: number,
): number {
  let total = 0;
  for (let place = from; place < to; place++) total += shares[place] as number;
  for (let place = from; place < to; place++) {
    shares[place] = ((shares[place] as number) * (to - from)) / total;
    aliases[place] = place;
  }
  let donor = from;
  for (let next = from; next < to; next++) {
    // A donor that runs short is topped up in turn: now, if the sweep has already passed it.
    for (let short = next; short <= next && (shares[short] as number) < 1; short = donor) {
      while (donor < to && (shares[donor] as number) < 1) donor++;
      if (donor === to) return total;
      aliases[short] = donor;
      shares[donor] = (shares[donor] as number) + (shares[short] as number) - 1;
    }
  }
  return total;
}

/** The place that a point drawn uniformly from [from, to) stands for. */
export function resolveAlias(shares: Float64Array, aliases: Uint32Array, point: number): number {
  const slot = point | 0;
  const isGiven = Number(point - slot >= (shares[slot] as number));
  return slot + (((aliases[slot] as number) - slot) & -isGiven);
}
