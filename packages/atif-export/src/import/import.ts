import * as z from "zod";
import { AtifExportError, describeValue } from "../errors.ts";
import type { JsonObject } from "../json/value.ts";
import { parseInput } from "../parse-input.ts";
import { isIterable, type TextSource } from "../text-source.ts";
import type { Builder } from "./builder.ts";
import { Context, type ImportOptions, importOptionsSchema } from "./context.ts";
import { type BuildResult, finish } from "./finish.ts";
import type { Format } from "./importer.ts";
import { IMPORTERS, type LogFormat } from "./importers.ts";
import { LogReader, severalConversations } from "./log-reader.ts";
import { type LogRecord, readRecords } from "./log-records.ts";
import { type TrajectoryBuilder, toPublicBuilder } from "./public-builder.ts";
import { type Neighbours, readSubagentLog, type SubagentLog } from "./related-logs.ts";

/** Reads a format of your own. A record is a line of the log, or an item of its array. */
export interface Importer<Name extends string = string> {
  name: Name;
  /** Asked about each record until an importer says yes. That one then gets them all. */
  recognizes(record: JsonObject): boolean;
  /** Called once for each log. */
  read(builder: TrajectoryBuilder): { add(record: JsonObject): void; finish?(): void };
}

/** `Name` stands for the names of your own importers. */
export interface ImportLogOptions<Name extends string = never> extends ImportOptions {
  /** Without it, the shape of the records decides. */
  from?: LogFormat | NoInfer<Name> | undefined;
  /** Claude Code's `agent-*.jsonl` files. Those of other sessions are passed over. */
  subagentLogs?: Iterable<SubagentLog> | AsyncIterable<SubagentLog> | undefined;
  /** Tried before the built-in ones. */
  importers?: readonly Importer<Name>[] | undefined;
}

export interface ImportResult<Name extends string = never> extends BuildResult {
  format: LogFormat | Name;
}

const isImporter = (value: unknown): boolean => {
  const { name, recognizes, read } = Object(value);
  return typeof name === "string" && typeof recognizes === "function" && typeof read === "function";
};

const logOptionsSchema = importOptionsSchema.extend({
  from: z.string().optional(),
  subagentLogs: z
    .custom<Iterable<SubagentLog> | AsyncIterable<SubagentLog>>(isIterable, "expected an iterable")
    .optional(),
  importers: z
    .array(z.custom<Importer>(isImporter, "expected { name, recognizes, read }"))
    .default([]),
});

export type Settings = z.output<typeof logOptionsSchema> & { formats: Map<string, Format> };

export function readOptions(options: unknown): Settings {
  const settings = parseInput(logOptionsSchema, options, "invalid_options");
  const formats = new Map<string, Format>();
  for (const importer of settings.importers) {
    formats.set(importer.name, {
      recognizes: (record) => importer.recognizes(record),
      read: (builder) => importer.read(toPublicBuilder(builder)),
    });
  }
  for (const [name, format] of Object.entries(IMPORTERS))
    if (!formats.has(name)) formats.set(name, format);
  if (settings.from !== undefined && !formats.has(settings.from)) {
    const message = `from: expected one of ${[...formats.keys()].join(", ")}, got ${describeValue(settings.from)}`;
    throw new AtifExportError("invalid_options", message);
  }
  return { ...settings, formats };
}

export async function readLog(
  batches: AsyncIterable<LogRecord[]> | LogRecord[][],
  settings: Settings,
  neighbours: Neighbours,
): Promise<{ format: string; builder: Builder }> {
  const context = new Context(settings);
  const reader = new LogReader(context, settings.formats, settings.from);
  for await (const batch of batches) for (const record of batch) reader.add(record);
  return reader.finish({
    async readSubagents(sessionIds, add) {
      for await (const log of settings.subagentLogs ?? neighbours.subagents(sessionIds)) {
        await readSubagentLog(log, sessionIds, add, context);
      }
    },
    async readSession(id) {
      const source = await neighbours.session?.(id);
      if (source === undefined) return undefined;
      try {
        const withoutMedia = { ...settings, saveMedia: undefined };
        return (await readLog(readRecords(source), withoutMedia, NO_NEIGHBOURS)).builder;
      } catch (error) {
        // The reader warns about what it cannot tell without that log.
        if (error instanceof AtifExportError) return undefined;
        throw error;
      }
    },
  });
}

export const NO_NEIGHBOURS: Neighbours = { subagents: () => [] };

export async function importOne<Name extends string>(
  source: TextSource,
  options: ImportLogOptions<Name>,
  neighbours: Neighbours,
): Promise<ImportResult<Name>> {
  const { builder, format } = await readLog(readRecords(source), readOptions(options), neighbours);
  if (builder.others.length > 0) throw severalConversations();
  return { ...finish(builder, format), format: format as Name };
}

/** Reads one conversation as a stream: JSON Lines or one JSON document, plain or as Zstandard. */
export function importLog<Name extends string = never>(
  source: TextSource,
  options: ImportLogOptions<Name> = {},
): Promise<ImportResult<Name>> {
  return importOne(source, options, NO_NEIGHBOURS);
}
