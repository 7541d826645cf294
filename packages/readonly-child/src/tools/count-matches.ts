import { BUILT_IN_READERS, documentText, isPacked, readerOf } from "./documents.ts";
import { lineArguments } from "./matches.ts";
import { ripgrep, TooMuchOutput } from "./ripgrep.ts";
import { type Hit, LARGE_FILE_MIB, parseHits, type Scope } from "./scope.ts";
import type { ToolContext } from "./tool.ts";

/** One search of a folder stops converting documents after this time, or at this much text. */
const CONVERSION_MS = 5000;
const MAX_CONVERTED_LENGTH = 128 * 2 ** 20;
/** About 25,000 lines. Past this, it is quicker to count first and then fetch the lines to show. */
const MAX_ONE_PASS_LENGTH = 2 ** 21;
/** Keeps the command line short enough for every system. */
export const FILES_PER_RUN = 100;
const BINARY_MATCH =
  /^(\.\/[^\0\n]*): binary file matches \(found "\\0" byte around offset \d+\)\r?\n/gm;
const LINES_OF_ONE_FILE = /([^\0]*)\0[^\n]*\n(?:\1\0[^\n]*\n)*/gy;
/** A byte sequence that UTF-8 cannot have. */
const NOT_UTF8 = String.raw`(?-u:[\xC0-\xFF](?:[^\x80-\xBF]|$)|(?:^|[\x00-\x7F])[\x80-\xBF])`;

interface Query {
  pattern: string;
  literal?: boolean;
  ignoreCase?: boolean;
  context?: number;
  filesOnly?: boolean;
}

/** A document's matches are in its `text`, so that their line numbers are those of `read`. */
export interface Found extends Hit {
  text?: string;
  /** What ripgrep printed of its matches and their context, if the search has that already. */
  printed?: string;
}

export function patternArguments({ pattern, literal, ignoreCase }: Query): string[] {
  // An accent can be stored composed or not. In a [class], the other form would mean something else.
  const forms = literal || !pattern.includes("[") ? ["NFC", "NFD"] : [];
  const patterns = new Set([pattern, ...forms.map((form) => pattern.normalize(form))]);
  return [
    "--crlf",
    ...(ignoreCase ? ["--ignore-case"] : []),
    ...(literal ? ["--fixed-strings"] : []),
    ...[...patterns].map((each) => `--regexp=${each}`),
  ];
}

/** Counts the matching lines of each text in one run, since starting ripgrep is the main cost. */
export async function countInTexts(
  texts: string[],
  args: string[],
  cwd: string,
  context: ToolContext,
): Promise<number[]> {
  if (texts.length === 0) return [];
  const ended = texts.map((text) => (text === "" || text.endsWith("\n") ? text : `${text}\n`));
  const flags = [...args, "--text", "--line-number", "--max-columns=1"];
  const output = await ripgrep(flags, { cwd, text: ended.join("") }, context);
  const numbers = output.text.match(/^\d+(?=:)/gm)?.map(Number) ?? [];
  let [lastLine, next] = [0, 0];
  return ended.map((text) => {
    const first = next;
    for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lastLine++;
    while ((numbers[next] ?? Number.POSITIVE_INFINITY) <= lastLine) next++;
    return next - first;
  });
}

/** Searches notebooks and other documents in the form that `read` shows. */
async function countInDocuments(
  paths: string[],
  request: Query,
  scope: Scope,
  context: ToolContext,
): Promise<Found[]> {
  const converted: (Hit & { text: string })[] = [];
  const unconverted: Hit[] = [];
  const tooSlow = AbortSignal.timeout(CONVERSION_MS);
  const signal = scope.isFolder ? AbortSignal.any([context.signal, tooSlow]) : context.signal;
  let length = 0;
  for (const path of paths) {
    const reader = readerOf(path, context);
    // A host's reader may be slow, so it runs only on a file that was named.
    const isWanted =
      !scope.isFolder || Object.values(BUILT_IN_READERS).some((own) => own === reader);
    const hasRoom = !tooSlow.aborted && length < MAX_CONVERTED_LENGTH;
    const file = reader && isWanted && hasRoom && (await scope.admit(path));
    const text = file
      ? await documentText(file, reader, { ...context, signal }).catch(() => undefined)
      : undefined;
    context.signal.throwIfAborted();
    length += text?.length ?? 0;
    if (text === undefined) unconverted.push({ path, count: 0 });
    else converted.push({ path, text, count: 0 });
  }
  const withReader = unconverted.filter(({ path }) => readerOf(path, context));
  await scope.name(
    "Searched as stored, not as read shows them; give one as path",
    withReader.filter(({ path }) => !isPacked(path)),
  );
  await scope.name(
    "Not searched, as they were not unpacked; give one as path",
    withReader.filter(({ path }) => isPacked(path)),
  );
  await scope.name(
    "Not searched, as no tool here can unpack them",
    unconverted.filter(({ path }) => !readerOf(path, context)),
  );
  const texts = converted.map(({ text }) => text);
  const counts = await countInTexts(texts, patternArguments(request), scope.cwd, context);
  return converted.map((document, at) => ({ ...document, count: counts[at] ?? 0 }));
}

async function nameOtherEncodings(scope: Scope, found: ReadonlyMap<string, Found>): Promise<void> {
  const foreign = await scope.run([
    "--files-with-matches",
    `--max-filesize=${LARGE_FILE_MIB}M`,
    `--regexp=${NOT_UTF8}`,
  ]);
  const named = await scope.filter(
    foreign.map(({ path }) => path).filter((path) => !found.has(path) && !isPacked(path)),
  );
  const unpacked = [...found.values()].filter(
    ({ path, text }) => isPacked(path) && text?.includes("\uFFFD"),
  );
  await scope.name(
    "Not UTF-8, so only their ASCII text can match",
    [...named, ...unpacked.map(({ path }) => path)].sort().map((path) => ({ path, count: 0 })),
  );
}

/** Counts the matches in each file as stored. Where it can, the same pass brings their lines. */
async function search(
  request: Query,
  flags: string[],
  scope: Scope,
  context: ToolContext,
): Promise<Found[]> {
  const common = [...patternArguments(request), "--binary"];
  const count = [...common, "--count", "--with-filename"];
  const countAll = (): Promise<Hit[]> => scope.run([...count, ...flags], context.signal);
  if (request.filesOnly || !scope.isFolder) return countAll();

  const format = [...lineArguments(context), `--context=${request.context ?? 0}`, "--no-mmap"];
  let output: string;
  try {
    output = await scope.output(
      [...common, ...format, ...flags],
      context.signal,
      MAX_ONE_PASS_LENGTH,
    );
  } catch (error) {
    if (error instanceof TooMuchOutput) return countAll();
    throw error;
  }
  // Of a file with a NUL, ripgrep prints only that it matches.
  const notices = output.split(": binary file matches (").length - 1;
  const paths =
    notices > 0 ? Array.from(output.matchAll(BINARY_MATCH), ([, path = ""]) => path) : [];
  if (paths.length !== notices || notices > FILES_PER_RUN) return countAll();
  const counted =
    notices > 0 ? (await ripgrep(count, { cwd: scope.cwd, paths }, context)).text : "";
  const lines = notices > 0 ? output.replace(BINARY_MATCH, "") : output;
  const texts = Array.from(lines.matchAll(LINES_OF_ONE_FILE), ([printed, path = ""]) => ({
    path,
    printed,
    count: printed.match(/\0\d+:/g)?.length ?? 0,
  }));
  return [...texts.filter(({ path }) => !paths.includes(path)), ...parseHits(counted)].filter(
    ({ path }) => !scope.isHidden(path),
  );
}

export async function countMatches(
  request: Query,
  scope: Scope,
  context: ToolContext,
): Promise<Found[]> {
  const isDocument = (path: string): boolean => isPacked(path) || Boolean(readerOf(path, context));
  const { hits, ignored } = await scope.survey(
    (flags, signal) => search(request, flags, scope, { ...context, signal }),
    isDocument,
  );
  await scope.nameIgnored(ignored.filter((hit) => hit.count > 0));
  await scope.nameIgnored(
    ignored.filter((hit) => hit.count === 0 && isPacked(hit.path)),
    "Not searched, as they are packed and .gitignore excludes them",
  );
  const found = new Map<string, Found>(
    hits.filter((hit) => hit.count > 0).map((hit) => [hit.path, hit]),
  );
  // Those that match as stored come first, in case not all can be converted.
  const paths = [...new Set([...found.values(), ...hits])]
    .map(({ path }) => path)
    .filter(isDocument);
  const documents = await countInDocuments(paths, request, scope, context);
  await scope.name(
    "These match only in what read leaves out, such as image data, metadata or HTML; read one with raw set",
    documents.filter(({ path, count }) => count === 0 && found.has(path) && !isPacked(path)),
  );
  for (const document of documents) found.set(document.path, document);
  const matching = hits.map((hit) => found.get(hit.path) ?? hit).filter((hit) => hit.count > 0);

  // This takes a second pass, so it is kept for searches that another encoding could mislead.
  const hasWildcard = !request.literal && /[.\\^]/.test(request.pattern);
  if (/[^\p{ASCII}]/u.test(request.pattern) || (hasWildcard && matching.length === 0)) {
    await nameOtherEncodings(scope, found);
  }
  return matching;
}
