/** Finds the format of a log from its first records, and hands the records to that format's reader. */
import { AtifExportError } from "../errors.ts";
import { locateSyntaxError } from "../json/syntax-error.ts";
import { isObject, type JsonObject } from "../json/value.ts";
import type { Warn } from "../warnings.ts";
import { Builder } from "./builder.ts";
import type { Context } from "./context.ts";
import { isAtif } from "./formats/atif.ts";
import { isPlainChat } from "./formats/chat.ts";
import type { Format, Reader, RelatedLogs } from "./importer.ts";
import { ALSO_READS, IMPORTERS } from "./importers.ts";
import type { LogRecord } from "./log-records.ts";

/** A file is refused as no log once this many of its first records fit no format. */
const MAX_UNKNOWN_AT_START = 100;

export function severalConversations(): AtifExportError {
  const message =
    "The log holds several conversations. Import one conversation at a time, or all of them with --out-dir or importLogs.";
  return new AtifExportError("unknown_format", message, { cause: SEVERAL });
}
const SEVERAL = Symbol("several conversations");
export const holdsSeveral = (error: unknown): boolean => (error as Error).cause === SEVERAL;

const BLANK = Symbol("blank input");
export const holdsNothing = ({ code, cause }: AtifExportError): boolean =>
  code === "empty_conversation" || cause === BLANK;

/** A file with two such records holds two conversations, or one twice, so they are never joined. */
export const isWholeConversation = (value: unknown): boolean =>
  Array.isArray(value) ||
  (isObject(value) &&
    (Array.isArray(value.messages) || Array.isArray(value.history) || isAtif(value)));

function warnOfNonFinite({ hadNonFinite }: LogRecord, context: Context): void {
  if (hadNonFinite) context.warn("number_replaced", "JSON has no NaN or Infinity; wrote null.");
}

/** The record as an object, or `undefined` after a warning. */
export function objectIn(record: LogRecord, context: Context): JsonObject | undefined {
  const { value, broken } = record;
  warnOfNonFinite(record, context);
  if (isObject(value)) return value;
  if (broken === undefined) context.warnUnknown("record", value);
  else {
    const { column } = locateSyntaxError(broken);
    context.warn(
      "invalid_line",
      `Skipped a line that is not JSON at column ${column}; it may be torn.`,
    );
  }
  return undefined;
}

export class LogReader {
  readonly #builder: Builder;
  readonly #formats: ReadonlyMap<string, Format>;
  readonly #from: string | undefined;
  /** The records read while the format is still open. */
  readonly #waiting: [JsonObject, Warn][] = [];
  #chosen: { name: string; reader: Reader; isBuiltIn: boolean } | undefined;
  #isPlainChat = false;
  #isBlank = true;
  #unknown = 0;
  #conversations = 0;

  constructor(context: Context, formats: ReadonlyMap<string, Format>, from: string | undefined) {
    this.#builder = new Builder(context);
    this.#formats = formats;
    this.#from = from;
  }

  add(record: LogRecord): void {
    const { value } = record;
    this.#isBlank = false;
    if (!Array.isArray(value)) this.#addItem(record);
    else {
      warnOfNonFinite(record, this.#builder.context);
      if (!value.some(isWholeConversation)) this.#conversations++;
      for (const [index, item] of value.entries()) this.#addItem({ value: item, line: index + 1 });
    }
  }

  #addItem(record: LogRecord): void {
    const { context } = this.#builder;
    context.moveTo(record.line);
    if (isWholeConversation(record.value)) this.#conversations++;
    const object = objectIn(record, context);
    if (!this.#chosen) this.#detect(object, record.value);
    else if (object) this.#chosen.reader.add(object);
    if (this.#conversations > 1 && (this.#chosen?.isBuiltIn ?? this.#isPlainChat))
      throw severalConversations();
  }

  #detect(record: JsonObject | undefined, value: unknown): void {
    if (record) this.#waiting.push([record, this.#builder.context.warn]);
    const names =
      this.#from === undefined ? [...this.#formats.keys()] : [this.#from, ...this.#formats.keys()];
    const shape = record && names.find((name) => this.#formats.get(name)?.recognizes(record));
    if (shape !== undefined) this.#start(shape);
    else if (isPlainChat(record ?? { messages: value })) this.#isPlainChat = true;
    else if (!this.#isPlainChat && ++this.#unknown === MAX_UNKNOWN_AT_START) throw this.#noLog();
  }

  #start(shape: string): { name: string; reader: Reader } {
    // Plain text messages read the same in every format that has them.
    const name = this.#from ?? (shape === "plain" ? "openai" : shape);
    if (name !== shape && !ALSO_READS[name]?.includes(shape)) {
      const message = `Expected a ${name} log, but its records are ${shape === "plain" ? "chat" : shape} ones.`;
      throw new AtifExportError("unknown_format", message);
    }
    const format = this.#formats.get(name) as Format;
    const reader = format.read(this.#builder);
    this.#chosen = { name, reader, isBuiltIn: Object.values<Format>(IMPORTERS).includes(format) };
    for (const [record, warn] of this.#waiting.splice(0)) {
      this.#builder.context.warn = warn;
      reader.add(record);
    }
    return this.#chosen;
  }

  #noLog(): AtifExportError {
    const message = `The input is no log of a known format (${[...this.#formats.keys()].join(", ")}).`;
    return new AtifExportError("unknown_format", message);
  }

  async finish(related: RelatedLogs): Promise<{ format: string; builder: Builder }> {
    if (this.#isBlank)
      throw new AtifExportError("unknown_format", "The input is empty, so it is no log.", {
        cause: BLANK,
      });
    if (!this.#chosen && !this.#isPlainChat) throw this.#noLog();
    const { name, reader } = this.#chosen ?? this.#start("plain");
    await reader.finish?.(related);
    if (this.#builder.context.sawUnknown && !hasContent(this.#builder)) throw this.#noLog();
    return { format: name, builder: this.#builder };
  }
}

/** A log that only looks like a known format leaves unknown records, and reasoning at most. */
function hasContent({ steps, subagents, document }: Builder): boolean {
  for (const { parts, calls, results, metrics } of steps) {
    if (parts.length > 0 || calls.length > 0 || results || metrics) return true;
  }
  return subagents.size > 0 || document !== undefined;
}
