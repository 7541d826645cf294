/** Turns the contents of a step into text for people to read. */
import { type Step, stringifyTrajectory } from "@benchwork/atif-export";

/** A number that JavaScript would round or respell, such as a long integer, comes as its text. */
export function parseKeepingDigits(text: string): unknown {
  return JSON.parse(text, (_key, value, context?: { source: string }) =>
    typeof value === "number" && context && context.source !== `${value}` ? context.source : value,
  );
}

/** A field or item a line. Strings lose their quotes and escapes. */
function outline(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value);
  const isList = Array.isArray(value);
  const lines = Object.entries(value).map(([key, member]) => {
    const text = member === "" ? '""' : outline(member).trimEnd();
    const indented = text.replaceAll("\n", "\n  ");
    if (isList) return `- ${indented}`;
    const isNested = typeof member === "object" && Object.keys(member ?? {}).length > 0;
    return isNested || text.includes("\n") ? `${key}:\n  ${indented}` : `${key}: ${text}`;
  });
  return lines.join("\n") || (isList ? "[]" : "{}");
}

/** Media is named and never fetched, since a file could point anywhere. */
export function textOf(content: Step["message"] | null | undefined): string {
  if (!Array.isArray(content)) return content ?? "";
  return content
    .map((part) => (part.type === "text" ? part.text : `[${part.type}: ${part.source.path}]`))
    .join("\n");
}

export function readableOutput(content: Step["message"] | null | undefined): string {
  const text = textOf(content);
  if (!/^\s*[[{"]/.test(text)) return text;
  try {
    return outline(parseKeepingDigits(text));
  } catch {
    return text;
  }
}

export function readableArguments(extra: Record<string, unknown>): string {
  // Only the package's writer knows the digits of a long integer, and it takes whole documents.
  const document = stringifyTrajectory({ agent: { name: "", version: "" }, steps: [], extra });
  return outline((parseKeepingDigits(document) as { extra: unknown }).extra);
}
