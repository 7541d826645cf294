import { describeValue } from "../errors.ts";
import type { Walk } from "./findings.ts";

/** Checks a value. Returns it, coerced if need be, or `undefined` after reporting why it is unfit. */
export type Check = (value: unknown, walk: Walk) => unknown;

export const LONE_SURROGATE = "the string holds a lone surrogate";

const INTEGER_TEXT = /^[+-]?\d+(?:\.0+)?$/;
const NUMBER_TEXT = /^(?:[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?|nan)$/i;
const BOOLEANS = new Map([
  ["true", true],
  ["1", true],
  ["false", false],
  ["0", false],
]);

export function mismatch(walk: Walk, expected: string, value: unknown): undefined {
  return walk.report("R10", `expected ${expected}, got ${describeValue(value)}`);
}

function coerced<T>(walk: Walk, value: unknown, result: T): T {
  walk.report("S8", `${describeValue(value)} passes only because it is read as ${result}`);
  return result;
}

export const checkString: Check = (value, walk) => {
  if (typeof value !== "string") return mismatch(walk, "a string", value);
  if (walk.strict && !value.isWellFormed()) walk.report("S6", LONE_SURROGATE);
  return value;
};

export const checkBoolean: Check = (value, walk) => {
  if (typeof value === "boolean") return value;
  const isScalar = typeof value === "string" || typeof value === "number";
  const result = isScalar ? BOOLEANS.get(String(value).toLowerCase()) : undefined;
  return result === undefined ? mismatch(walk, "a boolean", value) : coerced(walk, value, result);
};

export function numberCheck(isInteger: boolean, minimum: number): Check {
  const kind = isInteger ? "an integer" : "a number";
  const spelling = isInteger ? INTEGER_TEXT : NUMBER_TEXT;
  return (value, walk) => {
    const isNumeric =
      typeof value === "number" ||
      typeof value === "boolean" ||
      (typeof value === "string" && spelling.test(value.trim()));
    if (!isNumeric) return mismatch(walk, kind, value);
    const number = Number(value);
    // pydantic takes a float for an integer only within 64 bits.
    if (isInteger && !(Number.isInteger(number) && Math.abs(number) < 2 ** 63)) {
      return mismatch(walk, kind, value);
    }
    if (minimum >= 0 && !(number >= minimum)) return mismatch(walk, `${minimum} or more`, value);
    return typeof value === "number" ? value : coerced(walk, value, number);
  };
}

export function enumCheck(options: readonly unknown[], rename = (text: string) => text): Check {
  return (value, walk) => {
    const name = typeof value === "string" ? rename(value) : value;
    return options.includes(name) ? name : mismatch(walk, `one of ${options.join(", ")}`, value);
  };
}
