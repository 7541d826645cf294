import type * as z from "zod";
import { attempt } from "./errors.ts";

export function linesOf(text: string | undefined): string[] {
  return (text ?? "")
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Gives nothing for text that is not JSON of that shape. */
export const parseJson = <T>(text: string, schema: z.ZodType<T>): T | undefined =>
  attempt(() => schema.parse(JSON.parse(text)));

/** The same order in every locale. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));
