import * as z from "zod";
import { cutLine } from "../utf8.ts";
import { Page, showPath, sortByPath } from "./page.ts";
import { limitParameter, patternParameter, searchPathParameter } from "./parameters.ts";
import { MAX_SEARCHED_BYTES, openScope, type Scope } from "./scope.ts";
import { defineTool } from "./tool.ts";

const DEFAULT_LIMIT = 100;
const MAX_LINE_CHARACTERS = 500;
const MAX_CONTEXT = 20;
/** More output than this is cheaper to get again in order, stopping at a full page, than to finish. */
const MAX_UNSORTED_LENGTH = 1 << 18;
/** ripgrep prints this among the results, with no NUL after the path. */
const BINARY_NOTICE = /^.*\(found "\\0" byte around offset \d+\)\r?\n/s;

interface Line {
  printedPath: string;
  number: number;
  isMatch: boolean;
  text: string;
}

/** Batches of `path NUL number (: or -) text LF`. A path may hold a newline, so the NUL is found first. */
async function* parseLines(
  output: AsyncIterable<string> | Iterable<string>,
): AsyncGenerator<Line[]> {
  let buffered = "";
  for await (const text of output) {
    buffered += text;
    const lines: Line[] = [];
    for (;;) {
      const pathEnd = buffered.indexOf("\0");
      const end = pathEnd === -1 ? -1 : buffered.indexOf("\n", pathEnd);
      if (end === -1) break;
      const [, number, kind, content = ""] =
        /^(\d+)([:-])(.*?)\r?$/s.exec(buffered.slice(pathEnd + 1, end)) ?? [];
      const printedPath = buffered.slice(0, pathEnd).replace(BINARY_NOTICE, "");
      lines.push({ printedPath, number: Number(number), isMatch: kind === ":", text: content });
      buffered = buffered.slice(end + 1);
    }
    yield lines;
  }
}

/**
 * `--sort` confines ripgrep to one thread. So search in parallel and sort here, unless the matches
 * turn out to be so many that a sorted search will fill its page early.
 */
async function* sortedLines(scope: Scope, args: string[]): AsyncGenerator<Line[]> {
  let output = "";
  for await (const text of scope.search(args)) {
    output += text;
    if (output.length > MAX_UNSORTED_LENGTH) break;
  }
  if (output.length > MAX_UNSORTED_LENGTH)
    yield* parseLines(scope.search([...args, "--sort=path"]));
  else
    for await (const lines of parseLines([output]))
      yield sortByPath(lines, (line) => line.printedPath);
}

async function fillPage(
  scope: Scope,
  args: string[],
  limit: number,
  context: number,
): Promise<string> {
  const page = new Page();
  let matches = 0;
  let lastMatch: Line | undefined;
  for await (const lines of sortedLines(scope, args)) {
    scope.expect(lines.slice(0, limit + 1).map((line) => line.printedPath));
    for (const line of lines) {
      const { printedPath, number, isMatch } = line;
      const path = await scope.admit(printedPath);
      if (path === undefined) continue;
      const trailsLastMatch =
        !isMatch && lastMatch?.printedPath === printedPath && number <= lastMatch.number + context;
      if (matches === limit && !trailsLastMatch) {
        return page.text(
          `The first ${matches} matches. Raise limit, or narrow the pattern, path or glob for the rest.`,
        );
      }
      const mark = isMatch ? ":" : "-";
      if (
        !page.add(
          `${showPath(path)}${mark}${number}${mark} ${cutLine(line.text, MAX_LINE_CHARACTERS)}`,
        )
      ) {
        return page.text(
          `The first ${matches} matches fill the page. Narrow the pattern, path or glob for the rest.`,
        );
      }
      if (isMatch) {
        matches++;
        lastMatch = line;
      }
    }
  }
  return page.length > 0 ? page.text() : "No matches found.";
}

export const grep = defineTool(
  `Search file contents with a ripgrep regex (no lookaround or backreferences). Gives path:line: text, each cut at ${MAX_LINE_CHARACTERS} characters. Honours .gitignore, and skips links, binary files and files over 16 MiB.`,
  z.strictObject({
    pattern: patternParameter.describe("A regex, or plain text if literal is set"),
    path: searchPathParameter,
    glob: patternParameter.optional().describe("Search only files that match, such as *.ts"),
    ignoreCase: z.boolean().optional(),
    literal: z.boolean().optional().describe("Take the pattern as plain text"),
    context: z
      .int()
      .min(0)
      .optional()
      .describe(`Lines to show around each match (at most ${MAX_CONTEXT})`),
    limit: limitParameter("matches", DEFAULT_LIMIT),
  }),
  async (
    { pattern, path = ".", glob, ignoreCase, literal, context = 0, limit = DEFAULT_LIMIT },
    toolContext,
  ) => {
    const around = Math.min(context, MAX_CONTEXT);
    const args = [
      "--line-number",
      "--with-filename",
      "--no-heading",
      "--no-context-separator",
      "--crlf",
      `--context=${around}`,
      `--max-count=${limit + 1}`,
      `--max-filesize=${MAX_SEARCHED_BYTES}`,
      // Keeps a huge line out of the pipe. Four bytes a character leaves the cut itself to `cutLine`.
      `--max-columns=${4 * MAX_LINE_CHARACTERS + 4}`,
      "--max-columns-preview",
      ...(ignoreCase ? ["--ignore-case"] : []),
      ...(literal ? ["--fixed-strings"] : []),
      `--regexp=${pattern}`,
    ];
    return fillPage(await openScope(path, glob, toolContext), args, limit, around);
  },
);
