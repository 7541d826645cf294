import { stringifyExact } from "../json/exact.ts";
import { MAX_DEPTH } from "../json/value.ts";
import type { ToolStep } from "./records.ts";

export const compareAscii = (a: string, b: string): number => (a < b ? -1 : a > b ? 1 : 0);

/** `<` compares UTF-16 units, which puts an emoji before U+FFFD; databases do not. */
export function compareCodePoints(a: string, b: string): number {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return (a.codePointAt(index) ?? -1) - (b.codePointAt(index) ?? -1);
}

export function compareToolSteps(a: ToolStep, b: ToolStep): number {
  return (
    (a.generation ?? 0) - (b.generation ?? 0) ||
    a.sequence - b.sequence ||
    compareCodePoints(a.callId, b.callId) ||
    // Input order carries no meaning, so even a full tie is settled by content.
    compareCodePoints(stringifyExact(a, "", MAX_DEPTH + 1), stringifyExact(b, "", MAX_DEPTH + 1))
  );
}
