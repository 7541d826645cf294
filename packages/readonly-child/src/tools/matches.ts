// The lines that `grep` shows for the files in which it has counted matches.
import { chunksOf, scanLines } from "./lines.ts";
import { ripgrep, type Where } from "./ripgrep.ts";
import type { Located } from "./root.ts";
import type { ToolContext } from "./tool.ts";

const MAX_LINE_CHARACTERS = 500;
/** The end of what ripgrep prints, with no NUL after the path, when it gives up on a binary file. */
const BINARY_NOTICE = /^.*\(found "\\0" byte around offset \d+\)\r?\n/s;

export interface MatchLine {
  number: number;
  /** The byte, from 1, of the line's first match. A line of context has none. */
  column?: number;
  /** Absent if the line is too long to show whole. */
  text?: string;
}

export function lineArguments({ page }: ToolContext): string[] {
  const format = ["--column", "--with-filename", "--no-heading", "--no-context-separator"];
  return [...format, `--max-columns=${page.width(MAX_LINE_CHARACTERS)}`];
}

/** By printed path. `args` hold the pattern, the context and the most matches in a file. */
export async function matchLines(
  args: string[],
  where: Where,
  context: ToolContext,
): Promise<Map<string, MatchLine[]>> {
  return parseLines((await ripgrep([...args, ...lineArguments(context)], where, context)).text);
}

export function parseLines(output: string): Map<string, MatchLine[]> {
  const files = new Map<string, MatchLine[]>();
  // A path may hold a newline, so its NUL is found first.
  const lines = output.matchAll(/([^\0]*)\0(\d+)(?::(\d+):|-)([^\n]*?)\r?\n/gy);
  for (const [, printed = "", number, column, text = ""] of lines) {
    const path = printed.replace(BINARY_NOTICE, "");
    const found = files.get(path) ?? [];
    files.set(path, found);
    found.push({
      number: Number(number),
      column: column ? Number(column) : undefined,
      text: /^\[Omitted long [^\]]*\]$/.test(text) ? undefined : text,
    });
  }
  return files;
}

/** Reads the text around the match of each long line, from the file or from a document's `text`. */
export async function withLongLines(
  lines: MatchLine[],
  { file, text }: { file: Located; text?: string },
  { root, page, signal }: ToolContext,
): Promise<MatchLine[]> {
  const long = new Map(
    lines.flatMap((line) => (line.text === undefined ? [[line.number, line]] : [])),
  );
  if (long.size === 0) return lines;
  const width = page.width(MAX_LINE_CHARACTERS);
  const excerpts = new Map<number, string>();
  const { handle } = await root.open(file, "file");
  await scanLines(text === undefined ? chunksOf(handle, signal) : [Buffer.from(text)], {
    width,
    startOf: (number) =>
      long.get(number) && Math.max(0, (long.get(number)?.column ?? 0) - (width >> 1)),
    take: ({ number, text }) => excerpts.set(number, text).size < long.size,
  }).finally(() => handle.close());
  return lines.map((line) => ({ ...line, text: line.text ?? excerpts.get(line.number) }));
}

/** The first `count` matches, with their context. */
export function firstMatches(lines: MatchLine[], count: number, context: number): MatchLine[] {
  const matches = lines.filter((line) => line.column);
  const last = matches[count - 1]?.number ?? Number.POSITIVE_INFINITY;
  const next = matches[count]?.number ?? Number.POSITIVE_INFINITY;
  return lines.filter(({ number }) => number <= last + context && number < next);
}

/** How many matches each file may show, so that a busy one does not crowd out the others. */
export function shareOut(counts: readonly number[], limit: number): number[] {
  const shares = counts.map(() => 0);
  let left = Math.min(
    limit,
    counts.reduce((sum, count) => sum + count, 0),
  );
  for (let round = 1; left > 0; round++) {
    for (const [at, count] of counts.entries()) {
      if (left > 0 && count >= round) [shares[at], left] = [round, left - 1];
    }
  }
  return shares;
}
