import { BUILT_IN_READERS, documentText, isPacked, readerOf } from "./documents.ts";
import { sortByPath } from "./page.ts";
import { ripgrep } from "./ripgrep.ts";
import { type Hit, LARGE_FILE_MIB, type Scope } from "./scope.ts";
import type { ToolContext } from "./tool.ts";

/** One search of a folder stops converting documents after this time, or at this much text. */
const CONVERSION_MS = 5000;
const MAX_CONVERTED_LENGTH = 128 * 2 ** 20;
/** A byte sequence that UTF-8 cannot have. */
const NOT_UTF8 = String.raw`(?-u:[\xC0-\xFF](?:[^\x80-\xBF]|$)|(?:^|[\x00-\x7F])[\x80-\xBF])`;

interface Query {
  pattern: string;
  literal?: boolean;
  ignoreCase?: boolean;
}

/** A document's matches are in its `text`, so that their line numbers are those of `read`. */
export interface Found extends Hit {
  text?: string;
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
  const converted: Required<Found>[] = [];
  const unconverted: Hit[] = [];
  const tooSlow = AbortSignal.timeout(CONVERSION_MS);
  const signal = scope.isFolder ? AbortSignal.any([context.signal, tooSlow]) : context.signal;
  let length = 0;
  for (const path of paths) {
    const reader = readerOf(path, context);
    // A host's reader may be slow, so it runs only on a file that was named.
    const isWanted =
      !scope.isFolder || Object.values(BUILT_IN_READERS).some((own) => own === reader);
    const hasRoom = !signal.aborted && length < MAX_CONVERTED_LENGTH;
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
  await scope.name(
    "Not UTF-8, so only their ASCII text can match",
    named.sort().map((path) => ({ path, count: 0 })),
  );
}

export async function countMatches(
  request: Query,
  scope: Scope,
  context: ToolContext,
): Promise<Found[]> {
  const count = ["--count", "--include-zero", "--with-filename", "--binary"];
  const isDocument = ({ path }: Hit): boolean => isPacked(path) || Boolean(readerOf(path, context));
  const { hits, ignored } = await scope.survey(
    [...patternArguments(request), ...count],
    (hit) => hit.count > 0 || isDocument(hit),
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
    .filter(isDocument)
    .map(({ path }) => path);
  const documents = await countInDocuments(paths, request, scope, context);
  await scope.name(
    "These match only in what read leaves out, such as image data, metadata or HTML; read one with raw set",
    documents.filter(({ path, count }) => count === 0 && found.has(path) && !isPacked(path)),
  );
  for (const document of documents) found.set(document.path, document);
  const matching = [...found.values()].filter((hit) => hit.count > 0);

  // This takes a second pass, so it is kept for searches that another encoding could mislead.
  const hasWildcard = !request.literal && /[.\\^]/.test(request.pattern);
  if (/[^\p{ASCII}]/u.test(request.pattern) || (hasWildcard && matching.length === 0)) {
    await nameOtherEncodings(scope, found);
  }
  return sortByPath(matching, ({ path }) => path);
}
