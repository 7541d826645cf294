import { stripAnsi } from "./text.ts";

const TRACEBACK_HEADER = "Traceback (most recent call last):";
const NAMED_ERROR = /^([A-Za-z_][A-Za-z0-9_.]*)(:(?: |$)|$)/;
const MAX_EVALUE_CODE_POINTS = 1000;

/** Finds the exception's name and message among the lines of a recorded error. */
export function summarizeError(
  traceback: readonly string[],
  fallbackName: string,
): { ename: string; evalue: string } {
  const lines = traceback.map((line) => stripAnsi(line).trimEnd());
  const header = lines.lastIndexOf(TRACEBACK_HEADER);
  const raised = header < 0 ? undefined : lines.slice(header + 1).find((line) => /^\S/.test(line));
  const headline = raised ?? lines.find(Boolean)?.trimStart() ?? "";
  const [prefix = "", name, colon] = NAMED_ERROR.exec(headline) ?? [];
  // A lone word is an exception's name only where Python would have printed one.
  return name && (colon || raised)
    ? { ename: name, evalue: cut(headline.slice(prefix.length)) }
    : { ename: fallbackName, evalue: cut(headline) };
}

function cut(text: string): string {
  return [...text.slice(0, 2 * MAX_EVALUE_CODE_POINTS)].slice(0, MAX_EVALUE_CODE_POINTS).join("");
}
