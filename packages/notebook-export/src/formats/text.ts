import ansiRegex from "ansi-regex";

const ANSI = ansiRegex();

// Python's `str.splitlines`, which Jupyter uses when it saves, ends a line at each of these.
const BREAKS = "\\n\\r\\v\\f\\x1c-\\x1e\\x85\\u2028\\u2029";
const LINE_END = new RegExp(`\\r\\n|[${BREAKS}]`, "g");

export function stripAnsi(text: string): string {
  return text.replace(ANSI, "");
}

/** Visits each line with its terminator. */
export function forEachLine(text: string, visit: (line: string) => void): void {
  let start = 0;
  while (start < text.length) {
    LINE_END.lastIndex = start;
    const end = LINE_END.test(text) ? LINE_END.lastIndex : text.length;
    visit(text.slice(start, end));
    start = end;
  }
}

export function linesWithoutTerminators(text: string): string[] {
  const lines = text.split(LINE_END);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}

/** Leaves what a terminal would show: no escapes, and only the last state of a progress bar. */
export function cleanTerminalText(text: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: controls are what it looks for
  if (!/[\0-\x08\x0b-\x1f\x80-\x9f]/.test(text)) return trimFinalNewlines(text);
  const shown = stripAnsi(text)
    .split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "")
    .join("\n");
  // biome-ignore lint/suspicious/noControlCharactersInRegex: controls are what it removes
  return trimFinalNewlines(shown.replace(/[\0-\x08\x0b-\x1f]/g, ""));
}

export function cleanCode(code: string): string {
  return trimFinalNewlines(code.replace(/\r\n?/g, "\n"));
}

// A loop, because /\n+$/ is quadratic on a long run of blank lines inside the text.
function trimFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}
