import * as z from "zod";
import {
  countInTexts,
  countMatches,
  FILES_PER_RUN,
  type Found,
  patternArguments,
} from "./count-matches.ts";
import {
  firstMatches,
  type MatchLine,
  matchLines,
  parseLines,
  shareOut,
  withLongLines,
} from "./matches.ts";
import { showPath } from "./page.ts";
import {
  includeIgnoredParameter,
  limitParameter,
  patternParameter,
  searchPathParameter,
} from "./parameters.ts";
import type { Located } from "./root.ts";
import { type Hit, listHits, Scope } from "./scope.ts";
import { revisedText } from "./shown-text.ts";
import { defineTool, type ToolContext } from "./tool.ts";

const DEFAULT_LIMIT = 100;
const MAX_CONTEXT = 20;

const input = z.strictObject({
  pattern: patternParameter.describe("A regex, or plain text if literal is set"),
  path: searchPathParameter,
  glob: patternParameter.optional().describe("Search only files that match, such as *.ts"),
  ignoreCase: z.boolean().optional(),
  literal: z.boolean().optional(),
  context: z.int().min(0).optional().describe("Lines to show around each match"),
  filesOnly: z.boolean().optional().describe("Give each file's name and count, not its lines"),
  includeIgnored: includeIgnoredParameter,
  limit: limitParameter("matches", DEFAULT_LIMIT),
});
type Input = z.output<typeof input>;

interface Shown {
  /** How many of each file's matches are on the page. */
  counts: Map<Hit, number>;
  /** Files that ripgrep stopped printing at a NUL. */
  binary: Set<Hit>;
  hasForeignBytes: boolean;
}

/** Whether a line is too long to show whole, looks like a line of a key, or holds a CR. */
const needsWholeFile = ({ text }: MatchLine): boolean =>
  text === undefined || /[A-Za-z\d+/]{32}|^\W*[A-Za-z\d+/]{4,}={1,2}\W*$|\r/.test(text);

/** Gives a hit the text that `read` shows, and its count there, if that is not the stored text. */
async function revise(
  hit: Found,
  file: Located,
  request: Input,
  scope: Scope,
  context: ToolContext,
): Promise<void> {
  hit.text = (await revisedText(file, context))?.toString();
  if (hit.text === undefined) return;
  const [count = 0] = await countInTexts([hit.text], patternArguments(request), scope.cwd, context);
  hit.count = count;
}

async function showMatches(
  hits: Found[],
  request: Input,
  scope: Scope,
  context: ToolContext,
): Promise<Shown> {
  const { page } = context;
  const around = request.context ?? 0;
  const limit = Math.min(request.limit ?? DEFAULT_LIMIT, page.maxBytes >> 3);
  const share = (): number[] =>
    shareOut(
      hits.slice(0, limit).map(({ count }) => count),
      limit,
    );
  const shares = share();
  const flags = [
    ...patternArguments(request),
    `--context=${around}`,
    ...(scope.isFolder ? ["--no-mmap"] : ["--text"]),
  ];
  const args = (): string[] => [...flags, `--max-count=${Math.max(1, ...shares)}`];
  const shown: Shown = { counts: new Map(), binary: new Set(), hasForeignBytes: false };
  // Room for the names of the files that are left out.
  const reserve = hits.length > 1 ? page.maxBytes / 3 : 0;
  for (let start = 0; start < shares.length; start += FILES_PER_RUN) {
    const batch = hits.slice(start, Math.min(start + FILES_PER_RUN, shares.length));
    const files = await Promise.all(batch.map(({ path }) => scope.admit(path)));
    const paths = batch
      .filter(({ text, printed }, at) => files[at] && !text && !printed)
      .map(({ path }) => path);
    const stored =
      paths.length > 0 ? await matchLines(args(), { cwd: scope.cwd, paths }, context) : undefined;
    for (const [at, hit] of batch.entries()) {
      const file = files[at];
      if (!file) continue;
      const fetched = (hit.printed ? parseLines(hit.printed) : stored)?.get(hit.path) ?? [];
      if (firstMatches(fetched, shares[start + at] ?? 0, around).some(needsWholeFile)) {
        await revise(hit, file, request, scope, context);
        // Only this file's share changes, since the others' lines are fetched already.
        shares[start + at] = share()[start + at] ?? 0;
      }
      const { text } = hit;
      if (hit.count === 0) continue;
      const all = text
        ? (await matchLines([...args(), "--text"], { cwd: scope.cwd, text }, context)).get(
            "<stdin>",
          )
        : fetched;
      const own = shares[start + at] ?? 0;
      const lines = firstMatches(all ?? [], own, around);
      if (lines.filter(({ column }) => column).length < own) shown.binary.add(hit);
      for (const { number, column, text: line } of await withLongLines(
        lines,
        { file, text },
        context,
      )) {
        const mark = column ? ":" : "-";
        const printed = `${showPath(file.relative)}${mark}${number}${mark} ${line ?? ""}`;
        if (!page.add(printed, { paths: [file.relative], number }, reserve)) return shown;
        if (column) shown.counts.set(hit, (shown.counts.get(hit) ?? 0) + 1);
        shown.hasForeignBytes ||= Boolean(line?.includes("\uFFFD"));
      }
    }
  }
  return shown;
}

async function noteTheRest(
  hits: Hit[],
  { counts, binary, hasForeignBytes }: Shown,
  scope: Scope,
  { page }: ToolContext,
): Promise<void> {
  const cut = hits.filter((hit) => !binary.has(hit) && (counts.get(hit) ?? 0) < hit.count);
  await scope.name(
    "More matches than shown. Raise limit, or narrow the pattern or path. Each with its total",
    [...cut.filter((hit) => !counts.has(hit)), ...cut.filter((hit) => counts.has(hit))],
    page.maxBytes >> 2,
  );
  await scope.name("Binary files match too (they hold a NUL); give one as path", [...binary]);
  if (hasForeignBytes) page.note("\uFFFD marks bytes of a file that is not UTF-8.");
}

export const grep = defineTool(
  "Search file contents with a ripgrep regex (no lookaround or backreferences). Gives path:line: text, and names whatever it leaves out.",
  input,
  async (given, context) => {
    const request = { ...given, context: Math.min(given.context ?? 0, MAX_CONTEXT) };
    const { page } = context;
    const scope = await Scope.open(request, context);
    const hits = await countMatches(request, scope, context);
    if (request.filesOnly) {
      const rest = await listHits(hits, request.limit ?? hits.length, scope, context);
      if (rest > 0) page.note(`${rest} more files match. Narrow the path or glob for them.`);
    } else if (hits.length > 0) {
      await noteTheRest(hits, await showMatches(hits, request, scope, context), scope, context);
    }
    // Either slip would otherwise pass for proof that the text is absent.
    if (hits.length === 0 && (await scope.checkGlobIsUnfit()))
      page.note("No file fits the glob, so none was searched.");
    if (hits.length === 0 && !request.literal && request.pattern.includes("\\|"))
      page.note("\\| matches a bar here. For either of two texts, write a|b.");
    if (page.length === 0) page.add(page.text ? "No lines to show, but:" : "No matches found.");
  },
);
