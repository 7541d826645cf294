export interface Statistics {
  min: number;
  max: number;
  sum: number;
  mean: number;
  median: number;
  /** Of a sample; 0 for one value. */
  deviation: number;
  /** Interpolates between the two nearest values. */
  quantile(fraction: number): number;
}

export function describe(values: ArrayLike<number>): Statistics {
  const sorted = Float64Array.from(values).sort();
  const sum = sorted.reduce((total, value) => total + value, 0);
  const mean = sum / sorted.length;
  const squares = sorted.reduce((total, value) => total + (value - mean) * (value - mean), 0);
  function quantile(fraction: number): number {
    const place = fraction * (sorted.length - 1);
    const below = sorted[Math.floor(place)] ?? 0;
    return below + ((sorted[Math.ceil(place)] ?? 0) - below) * (place % 1);
  }
  return {
    min: quantile(0),
    max: quantile(1),
    sum,
    mean,
    median: quantile(0.5),
    deviation: sorted.length > 1 ? Math.sqrt(squares / (sorted.length - 1)) : 0,
    quantile,
  };
}

/** The first and last `count` positions of a stable ascending sort by `key`, in one pass. */
export function extremes(
  size: number,
  count: number,
  key: (position: number) => number,
): { first: number[]; last: number[] } {
  const inOrder = (a: number, b: number): number => key(a) - key(b) || a - b;
  let first: number[] = [];
  let last: number[] = [];
  for (let position = 0; position < size; position++) {
    if (position < count || key(position) < key(first.at(-1) ?? 0)) {
      first = [...first, position].sort(inOrder).slice(0, count);
    }
    if (position < count || key(position) >= key(last[0] ?? 0)) {
      last = [...last, position].sort(inOrder).slice(-count);
    }
  }
  return { first, last };
}
