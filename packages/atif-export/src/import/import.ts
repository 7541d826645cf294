import * as z from "zod";
import { AtifExportError } from "../errors.ts";
import { isObject, type JsonObject } from "../json/value.ts";
import { parseInput } from "../parse-input.ts";
import { isIterable, type TextSource } from "../text-source.ts";
import type { Warn } from "../warnings.ts";
import { ChatReader } from "./chat.ts";
import { ClaudeCodeReader } from "./claude-code.ts";
import { CodexReader } from "./codex.ts";
import {
  asObject,
  type Context,
  createContext,
  finish,
  type ImportResult,
  importOptionsSchema,
  LOG_FORMATS,
  type LogFormat,
  type Reader,
  warnAt,
  warnUnknown,
} from "./context.ts";
import { detectFormat } from "./detect.ts";
import { readRecords } from "./log-records.ts";

export interface SubagentLog {
  /** Names the log in warnings. */
  name: string;
  source: TextSource;
}

const logOptionsSchema = importOptionsSchema.extend({
  /** Without it, the shape of the records decides. */
  from: z.enum(LOG_FORMATS).optional(),
  /** Claude Code's `agent-*.jsonl` files. Those of other sessions are passed over. */
  subagentLogs: z
    .custom<Iterable<SubagentLog> | AsyncIterable<SubagentLog>>(isIterable, "expected an iterable")
    .optional(),
});

export type ImportLogOptions = z.input<typeof logOptionsSchema>;

/** A file is refused as no log once this many of its first records fit no format. */
const MAX_UNKNOWN_AT_START = 100;

function createReader(format: LogFormat, context: Context): Reader {
  if (format === "claude-code") return new ClaudeCodeReader(context);
  return format === "codex" ? new CodexReader(context) : new ChatReader(format, context);
}

function isRecord(value: unknown, warn: Warn): value is JsonObject {
  if (value === undefined) warn("invalid_line", "Skipped a line that is not JSON; it may be torn.");
  else if (!isObject(value)) warnUnknown(warn, "record", value);
  return isObject(value);
}

function noLog(first: JsonObject | undefined): AtifExportError {
  const message =
    first && "steps" in first && "agent" in first
      ? "The input is an ATIF document already."
      : `The input is no log of a known format (${LOG_FORMATS.join(", ")}).`;
  return new AtifExportError("unknown_format", message);
}

/** The vendors' messages overlap, so `from` may choose between those two and no further. */
function requireFit(from: LogFormat, shape: LogFormat | "chat"): LogFormat {
  const isChat = (format: string): boolean => format !== "claude-code" && format !== "codex";
  if (from === shape || (isChat(from) && isChat(shape))) return from;
  throw new AtifExportError(
    "unknown_format",
    `Expected a ${from} log, but its records are ${shape} ones.`,
  );
}

async function addSubagentLog(
  reader: ClaudeCodeReader,
  { name, source }: SubagentLog,
  context: Context,
): Promise<void> {
  const warningsBefore = context.warnings.length;
  let belongs = false;
  try {
    for await (const batch of readRecords(source)) {
      for (const { value, line } of batch) {
        const warn = warnAt(context, line, name);
        if (!isRecord(value, warn)) continue;
        if (!belongs && typeof value.sessionId === "string") {
          belongs = reader.sessionIds.has(value.sessionId);
          if (!belongs) {
            context.warnings.length = warningsBefore;
            return;
          }
        }
        reader.add(value, warn);
      }
    }
  } catch (cause) {
    if (!(cause instanceof AtifExportError)) throw cause;
    if (belongs) throw new AtifExportError(cause.code, `${name}: ${cause.message}`, { cause });
    // It may well be another session's, which must not block this one.
    warnAt(context, undefined, name)("subagent_missing", `Skipped this file. ${cause.message}`);
  }
}

/** Reads a log as a stream: JSON Lines, a JSON array of messages, or a request body. */
export async function importLog(
  source: TextSource,
  options: ImportLogOptions = {},
): Promise<ImportResult> {
  const {
    from,
    subagentLogs = [],
    ...shared
  } = parseInput(logOptionsSchema, options, "invalid_options");
  const context = createContext(shared);
  const waiting: [JsonObject, Warn][] = [];
  const start = (format: LogFormat): { format: LogFormat; reader: Reader } => {
    const reader = createReader(format, context);
    for (const [record, warn] of waiting.splice(0)) reader.add(record, warn);
    return { format, reader };
  };
  let log: ReturnType<typeof start> | undefined;
  let isChat = false;
  let unknown = 0;

  for await (const batch of readRecords(source)) {
    for (const { value, line } of batch) {
      const warn = warnAt(context, line);
      if (log) {
        if (isRecord(value, warn)) log.reader.add(value, warn);
        continue;
      }
      if (isRecord(value, warn)) waiting.push([value, warn]);
      const shape = detectFormat(asObject(value));
      if (shape === undefined) {
        if (!isChat && ++unknown === MAX_UNKNOWN_AT_START) throw noLog(waiting[0]?.[0]);
      } else if (from) log = start(requireFit(from, shape));
      else if (shape === "chat") isChat = true;
      else log = start(shape);
    }
  }
  // Plain text messages read the same in both vendors' formats.
  if (!log && isChat) log = start("openai");
  if (!log) throw noLog(waiting[0]?.[0]);

  const { reader, format } = log;
  if (reader instanceof ClaudeCodeReader) {
    for await (const subagentLog of subagentLogs)
      await addSubagentLog(reader, subagentLog, context);
  }
  return finish(reader, format, context);
}
