import { AtifExportError } from "../errors.ts";
import { keepSpelling, parseExact, toJsonData } from "../json/exact.ts";
import { isObject, parseOrThrow, withoutBom } from "../json/value.ts";
import { appendText, readLines, type TextSource } from "../text-source.ts";

/** One line of a log, or one item of a JSON array. `value` is `undefined` if it is not JSON. */
export interface LogRecord {
  value: unknown;
  line: number;
}

function parseLine(text: string, line: number): unknown {
  try {
    const value: unknown = JSON.parse(text);
    // Claude Code is JavaScript and Codex stores arguments as text, so only messages of the
    // vendors' APIs can hold a number that `JSON.parse` would change.
    const mayNeedExact = !isObject(value) || "role" in value || "messages" in value;
    return toJsonData(mayNeedExact ? keepSpelling(value, text) : value);
  } catch (cause) {
    if (!(cause instanceof AtifExportError)) return undefined;
    throw new AtifExportError(cause.code, `Line ${line}: ${cause.message}`, { cause });
  }
}

function toRecords(value: unknown, line: number): LogRecord[] {
  if (!Array.isArray(value)) return [{ value, line }];
  return value.map((item, index) => ({ value: item, line: index + 1 }));
}

/** How a JSON document of messages begins, as opposed to a line such as `[INFO] started`. */
const DOCUMENT_START = /^\s*(?:\[\s*(?:\{|$)|\{\s*(?:"|$))/;
/** A first line that ends like this goes on in the next; any other may be a torn record. */
const CONTINUES = /[[{:]\s*$/;

/** Reads JSON Lines as a stream, or one JSON document that spans lines as a whole. */
export async function* readRecords(source: TextSource): AsyncGenerator<LogRecord[]> {
  let line = 0;
  let filledLines = 0;
  /** Set while the input looks like one document. */
  let document: { text: string; line: number } | undefined;
  for await (const lines of readLines(source)) {
    let batch: LogRecord[] = [];
    for (const rawLine of lines) {
      line++;
      // Any line may start with a BOM, in logs that were joined end to end.
      const text = withoutBom(rawLine);
      if (!/\S/.test(text)) continue;
      filledLines++;
      const isInsideDocument = document && (filledLines > 2 || CONTINUES.test(document.text));
      const value = isInsideDocument ? undefined : parseLine(text, line);
      if (filledLines === 1) {
        if (value === undefined && DOCUMENT_START.test(text)) document = { text, line };
        else batch = toRecords(value, line);
      } else if (!document) batch.push({ value, line });
      else if (isObject(value) && document.text.startsWith("{")) {
        // A whole record on the second line: the first was torn, not the start of a document.
        batch.push({ value: undefined, line: document.line }, { value, line });
        document = undefined;
      } else document.text = appendText(document.text, `\n${text}`);
    }
    yield batch;
  }
  if (document) yield toRecords(toJsonData(parseOrThrow(document.text, parseExact)), document.line);
}
