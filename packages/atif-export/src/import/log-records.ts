import { AtifExportError } from "../errors.ts";
import { keepSpelling, parseExact, toJsonData } from "../json/exact.ts";
import { isObject, type JsonObject, MAX_DEPTH, parseOrThrow, withoutBom } from "../json/value.ts";
import { appendText, readLines, type TextSource } from "../text-source.ts";
import { unpacked } from "./zstd.ts";

/** One line of a log, or the whole of a document that spans lines. */
export interface LogRecord {
  value: unknown;
  line: number;
  /** The text of a line that is not JSON. */
  broken?: string;
  /** Whether it had `NaN` or `Infinity`, which Python writes and JSON lacks. They are `null` now. */
  hadNonFinite?: boolean;
}

/** Whether a value has no rounded integer, no lone surrogate and no deep nesting. Runs on every line. */
function isOrdinary(value: unknown, levelsLeft: number): boolean {
  if (typeof value === "string") return value.isWellFormed();
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return true;
  if (levelsLeft === 0) return false;
  if (Array.isArray(value)) return value.every((item) => isOrdinary(item, levelsLeft - 1));
  for (const key in value) {
    if (!key.isWellFormed() || !isOrdinary((value as JsonObject)[key], levelsLeft - 1))
      return false;
  }
  return true;
}

const ESCAPE_QUOTE_OR_NON_FINITE = /\\.|"|NaN|-?Infinity/g;

function withoutNonFinite(text: string): string {
  if (!/NaN|Infinity/.test(text)) return text;
  let inString = false;
  return text.replace(ESCAPE_QUOTE_OR_NON_FINITE, (token) => {
    if (token === '"') inString = !inString;
    return inString || token === '"' || token[0] === "\\" ? token : "null";
  });
}

function parseLine(text: string, line: number): LogRecord {
  try {
    const value: unknown = JSON.parse(text);
    // Keeping `1.0` and the order of keys takes a slower pass. The two largest kinds of log can do
    // without: Claude Code writes numbers as JavaScript does, and Codex holds arguments as text.
    const isSpeltPlainly = isObject(value) && ("parentUuid" in value || "payload" in value);
    const needsCare = !isSpeltPlainly || !isOrdinary(value, MAX_DEPTH);
    return { value: needsCare ? toJsonData(keepSpelling(value, text)) : value, line };
  } catch (cause) {
    if (cause instanceof AtifExportError)
      throw new AtifExportError(cause.code, `Line ${line}: ${cause.message}`, { cause });
    const mended = withoutNonFinite(text);
    if (mended === text) return { value: undefined, line, broken: text };
    const record = parseLine(mended, line);
    return { ...record, hadNonFinite: record.broken === undefined };
  }
}

/** How a JSON document of messages begins, as opposed to a line such as `[INFO] started`. */
const DOCUMENT_START = /^\s*(?:\[\s*(?:[[{]|$)|\{\s*(?:"|$))/;
/** A first line that ends like this goes on in the next; any other may be a torn record. */
const CONTINUES = /(?:[[{:]|^\s*\[.*,)\s*$/;

/** Reads JSON Lines as a stream, or one JSON document that spans lines as a whole. */
export async function* readRecords(source: TextSource): AsyncGenerator<LogRecord[]> {
  let line = 0;
  let filledLines = 0;
  /** Set while the input looks like one document. It keeps blank lines, for errors to count. */
  let document: { text: string; first: LogRecord } | undefined;
  for await (const lines of readLines(unpacked(source))) {
    const batch: LogRecord[] = [];
    for (const rawLine of lines) {
      line++;
      // Any line may start with a BOM, in logs that were joined end to end.
      const text = withoutBom(rawLine);
      if (document) document.text = appendText(document.text, `\n${text}`);
      if (!/\S/.test(text)) continue;
      filledLines++;
      if (document && (filledLines > 2 || CONTINUES.test(document.first.broken ?? ""))) continue;
      const record = parseLine(text, line);
      if (filledLines === 1 && record.broken && DOCUMENT_START.test(text)) {
        document = { text: "\n".repeat(line - 1) + text, first: record };
      } else if (!document) batch.push(record);
      else if (typeof record.value === "object" && text[0] === document.first.broken?.[0]) {
        // A whole record on the second line: the first was torn, not the start of a document.
        batch.push(document.first, record);
        document = undefined;
      }
    }
    yield batch;
  }
  if (!document) return;
  const text = withoutNonFinite(document.text);
  const value = toJsonData(parseOrThrow(text, parseExact));
  yield [{ value, line: document.first.line, hadNonFinite: text !== document.text }];
}
