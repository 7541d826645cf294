import { exp, log } from "./portable.ts";

/** The first place in [from, to) whose value is above `target`, or else the last place. */
export function firstAbove(
  sorted: Float64Array,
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
  readonly sums: Float64Array;
  readonly logTotal: number;
}

/** Weights come as logarithms, because a low temperature takes them out of a double's range. */
export function distribution(logWeights: readonly number[]): Distribution {
  let peak = -Infinity;
  for (const logWeight of logWeights) peak = Math.max(peak, logWeight);
  const sums = new Float64Array(logWeights.length);
  let total = 0;
  for (let place = 0; place < sums.length; place++) {
    total += exp((logWeights[place] as number) - peak);
    sums[place] = total;
  }
  for (let place = 0; place < sums.length; place++) sums[place] = (sums[place] as number) / total;
  return { sums, logTotal: peak + log(total) };
}

/**
 * Cuts the running sums in [from, to) into as many equal slices as there are places, and notes in
 * `guide` where each slice begins. A draw then looks at under two places on average.
 */
export function fillGuide(sums: Float64Array, guide: Uint32Array, from: number, to: number): void {
  const slice = (sums[to - 1] ?? 0) / (to - from);
  let place = from;
  for (let entry = from; entry < to; entry++) {
    while (place < to - 1 && (sums[place] as number) <= slice * (entry - from)) place++;
    guide[entry] = place;
  }
}

/** The place in [from, to) that a uniform fraction of the total falls on. */
export function drawGuided(
  sums: Float64Array,
  guide: Uint32Array,
  from: number,
  to: number,
  fraction: number,
): number {
  const target = fraction * (sums[to - 1] as number);
  let place = guide[from + ((fraction * (to - from)) | 0)] as number;
  while (place < to - 1 && (sums[place] as number) <= target) place++;
  return place;
}
