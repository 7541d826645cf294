// Engines may round Math.exp and Math.log as they like, but + − × ÷ are exact to the bit. Built
// from those alone, these give one seed one result everywhere, to within 2 units in the last place.

// ln 2 in two parts: the first is short enough that multiplying it by an exponent is exact.
const LN2_HIGH = 2977044471 / 4294967296;
const LN2_LOW = 1.9082149292705877e-10;

const bits = new DataView(new ArrayBuffer(8));

function powerOfTwo(exponent: number): number {
  bits.setUint32(0, (exponent + 1023) << 20);
  bits.setUint32(4, 0);
  return bits.getFloat64(0);
}

/** For x up to 709. Results too small for a normal double are 0. */
export function exp(x: number): number {
  if (x < -708) return 0;
  const exponent = Math.round(x * Math.LOG2E);
  const rest = x - exponent * LN2_HIGH - exponent * LN2_LOW;
  let series = 1;
  for (let term = 14; term > 0; term--) series = 1 + series * (rest / term);
  return series * powerOfTwo(exponent);
}

/** For 0 and positive normal doubles. */
export function log(x: number): number {
  if (x === 0) return -Infinity;
  bits.setFloat64(0, x * Math.SQRT2);
  const exponent = (bits.getUint32(0) >>> 20) - 1023;
  const mantissa = x / powerOfTwo(exponent);
  // ln m = 2 atanh((m − 1) / (m + 1)), which converges fast for m near 1.
  const ratio = (mantissa - 1) / (mantissa + 1);
  const square = ratio * ratio;
  let series = 0;
  for (let odd = 21; odd > 0; odd -= 2) series = series * square + 1 / odd;
  return exponent * LN2_HIGH + (2 * ratio * series + exponent * LN2_LOW);
}

/** As Python's `round`: an exact tie goes to the even neighbour. */
export function roundHalfEven(value: number, decimals = 0): number {
  // Only an odd multiple of 2^−(decimals + 1) lies exactly between two results.
  if (Math.abs(value * (2 << decimals)) % 2 !== 1) return Number(value.toFixed(decimals));
  const scale = Number(`1e${decimals}`);
  return (2 * Math.round((value * scale) / 2)) / scale;
}
