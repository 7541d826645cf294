import * as z from "zod";
import { SyllableWalkerError, type SyllableWalkerErrorCode } from "./errors.ts";

export const wholeNumber = (min: number, max: number): z.ZodInt => z.int().min(min).max(max);

export const seedSchema = z.union([z.number(), z.string().max(1000)], {
  error: "expected a number or a string",
});

/** Parses outside data, or says where it is wrong, what was expected and what came. */
export function check<Schema extends z.ZodType>(
  schema: Schema,
  value: unknown,
  subject: string,
  code: SyllableWalkerErrorCode = "invalid_option",
): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues as [z.core.$ZodIssue];
  const where = issue.path.length > 0 ? `${subject}: ${issue.path.join(".")}` : subject;
  const input = issue.path.reduce<unknown>((parent, key) => Object(parent)[key], value);
  const came = issue.code === "unrecognized_keys" ? "" : ` (got ${preview(input)})`;
  throw new SyllableWalkerError(
    issue.code === "too_big" && code === "invalid_option" ? "limit_exceeded" : code,
    `${where}: ${expectation(issue)}${came}`,
    { cause: result.error },
  );
}

function expectation(issue: z.core.$ZodIssue): string {
  if (issue.code === "too_big") return `the limit is ${issue.maximum}`;
  if (issue.code === "invalid_value") return `expected one of ${issue.values.join(", ")}`;
  if (issue.code === "invalid_type") {
    return `expected ${issue.expected === "int" ? "a whole number" : issue.expected}`;
  }
  return issue.message.replace(/^(Invalid input|Too small): /, "");
}

export function preview(value: unknown): string {
  if (value === undefined) return "nothing";
  if (Array.isArray(value)) return `a list of ${value.length}`;
  if (typeof value === "object" && value !== null) return "an object";
  if (typeof value !== "string") return String(value);
  return JSON.stringify(value.length > 60 ? `${value.slice(0, 60)}…` : value);
}

export function checkLengthRange(min: number, max: number): void {
  if (min > max) {
    throw new SyllableWalkerError(
      "invalid_option",
      `the minimum length (${min}) is above the maximum length (${max})`,
    );
  }
}

export function checkLimit(amount: number, limit: number, what: string): void {
  if (amount > limit) {
    throw new SyllableWalkerError(
      "limit_exceeded",
      `${what}: the limit is ${limit} (got ${amount})`,
    );
  }
}
