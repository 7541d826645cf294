import * as z from "zod";
import { AtifExportError } from "../errors.ts";
import { toJsonData } from "../json/exact.ts";
import { isObject, type JsonObject } from "../json/value.ts";
import { parseInput } from "../parse-input.ts";
import type { TextSource } from "../text-source.ts";
import type { Warn } from "../warnings.ts";
import { type ChatFormat, ChatReader } from "./chat.ts";
import { ClaudeCodeReader } from "./claude-code.ts";
import { CodexReader } from "./codex.ts";
import {
  asObject,
  type Context,
  type ImportOptions,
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

export interface ImportLogOptions extends ImportOptions {
  /** Without it, the shape of the records decides. */
  from?: LogFormat;
  /** Claude Code's `agent-*.jsonl` files. Those of other sessions are passed over. */
  subagentLogs?: Iterable<SubagentLog> | AsyncIterable<SubagentLog>;
}

export interface ImportMessagesOptions extends ImportOptions {
  /** The `usage` of each response, as the API gave it, in the order of the assistant messages. */
  usage?: readonly (object | null | undefined)[];
  /** The request's `tools`. */
  tools?: readonly object[];
  /** The request's `system` prompt, where it is not among the messages. */
  system?: string | readonly object[];
}

/** A file is refused as no log once this many of its first records fit no format. */
const MAX_UNKNOWN_AT_START = 100;

const fromSchema = z.object({ from: z.enum(LOG_FORMATS).optional() });
const listsSchema = z.object({
  messages: z.array(z.unknown()),
  usage: z.array(z.unknown()).default([]),
});

function createContext(options: ImportOptions): Context {
  return {
    options: parseInput(importOptionsSchema, options, "invalid_options"),
    warnings: [],
    hasAudio: false,
  };
}

function createReader(format: LogFormat, context: Context): Reader {
  if (format === "claude-code") return new ClaudeCodeReader(context);
  return format === "codex" ? new CodexReader(context) : new ChatReader(format, context);
}

function finish(reader: Reader, format: LogFormat, context: Context): ImportResult {
  const trajectory = reader.finish();
  if (!trajectory) {
    throw new AtifExportError(
      "empty_conversation",
      `The ${format} log holds no message, and ATIF needs a step.`,
    );
  }
  const warnings = context.warnings.sort(
    (a, b) => (a.file ?? "").localeCompare(b.file ?? "", "en") || (a.line ?? 0) - (b.line ?? 0),
  );
  return { trajectory, warnings, format };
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
  const { from } = parseInput(fromSchema, options, "invalid_options");
  const context = createContext(options);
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
    for await (const subagentLog of options.subagentLogs ?? [])
      await addSubagentLog(reader, subagentLog, context);
  }
  return finish(reader, format, context);
}

function importMessages(
  format: ChatFormat,
  given: readonly object[],
  options: ImportMessagesOptions,
): ImportResult {
  const context = createContext(options);
  const { messages, usage } = parseInput(
    listsSchema,
    { messages: given, usage: options.usage },
    "invalid_records",
  );
  const reader = new ChatReader(format, context);
  reader.add(
    toJsonData({ system: options.system, tools: options.tools, messages: [] }),
    warnAt(context),
  );
  let responses = 0;
  messages.forEach((value, index) => {
    const message = asObject(value);
    const ownUsage = message.role === "assistant" ? usage[responses++] : undefined;
    reader.add(
      toJsonData(ownUsage ? { ...message, usage: ownUsage } : message),
      warnAt(context, index + 1),
    );
  });
  if (usage.length > responses) {
    const message = `usage has ${usage.length} entries for ${responses} assistant messages.`;
    throw new AtifExportError("invalid_options", message);
  }
  return finish(reader, format, context);
}

/** Imports the `messages` of OpenAI's Chat Completions API, or of a compatible server. */
export function importOpenAiMessages(
  messages: readonly object[],
  options: ImportMessagesOptions = {},
): ImportResult {
  return importMessages("openai", messages, options);
}

/** Imports the `messages` of Anthropic's Messages API. */
export function importAnthropicMessages(
  messages: readonly object[],
  options: ImportMessagesOptions = {},
): ImportResult {
  return importMessages("anthropic", messages, options);
}
